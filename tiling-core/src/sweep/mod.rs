//! Tests an operator on random calls that are made up from its signature.
//!
//! Each plan is [verified](crate::verify). A call that fails is made as simple as possible, and is
//! printed as a `tiling plan` command that repeats it. In an operator's crate, the test is one
//! line:
//!
//! ```
//! # use tiling_core::prelude::*;
//! # #[tiling_data] struct FillTilingData { length: i64 }
//! # #[op_tiling(Fill, kernel = kernel)]
//! # fn fill(#[input] x: Tensor, #[output(shape = x, dtype = x)] y: Tensor) -> Result<Plan<FillTilingData>> {
//! #     Ok(Plan::new(1, FillTilingData { length: x.elements() }))
//! # }
//! # fn kernel(core: &mut Core, data: &FillTilingData, _: ()) -> Result<()> { core.write("y", 0..data.length) }
//! # fn main() -> Result<()> {
//! tiling_core::sweep::check("Fill")
//! # }
//! ```

#[cfg(unix)]
mod abort;
mod agreement;
mod attrs;
mod draw;
mod numbers;
mod run;
mod shrink;
mod summary;
mod tally;
mod trial;
mod watch;

/// Without signals, nothing sees an abort.
#[cfg(not(unix))]
mod abort {
    pub(super) fn exit_if_held(_: usize, _: impl FnOnce() -> String) {}

    pub(super) fn holding(_: usize, work: impl FnOnce()) {
        work();
    }
}

use std::num::NonZero;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, thread};

pub use summary::{Cause, Failure, Imbalance, Reach, Summary, Warning};

use crate::op::{Operator, Planned, Registry};
use crate::verify::Report;
use crate::{Call, Platform, Result};

/// Sweeps a linked operator with the defaults of [`Sweep`]. A test can return the result.
///
/// # Errors
///
/// If there is no such operator, or the sweep does not [pass](Summary::passed). The message is the
/// whole summary.
pub fn check(operator: &str) -> Result<()> {
    Sweep::new(operator)?.run().check()
}

/// The settings of a sweep. The same settings give the same summary on any number of threads.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sweep {
    operator: &'static Operator,
    calls: u64,
    seed: u64,
    threads: NonZero<usize>,
    socs: Vec<Platform>,
    /// The file that the one SoC was read from.
    ini: Option<String>,
    real_socs: bool,
    max_elements: Option<i64>,
    skips: Vec<Hook<Skip>>,
    timeout: Duration,
    verifier: Option<Hook<Verifier>>,
    compile_info: String,
}

type Skip = dyn Fn(&Call) -> bool + Send + Sync;
type Verifier = dyn Fn(&Call, &Planned) -> Result<Report> + Send + Sync;

/// A function of the user's.
struct Hook<F: ?Sized>(Arc<F>);

impl<F: ?Sized> Clone for Hook<F> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<F: ?Sized> fmt::Debug for Hook<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

// A sweep only calls its hooks, so a panic leaves nothing of its own half-changed.
impl<F: ?Sized> UnwindSafe for Hook<F> {}
impl<F: ?Sized> RefUnwindSafe for Hook<F> {}

impl Sweep {
    /// The number of calls unless [`calls`](Self::calls) says otherwise.
    pub const DEFAULT_CALLS: u64 = 10_000;

    /// The time for one call unless [`timeout`](Self::timeout) says otherwise.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

    /// A sweep of a linked operator: with seed 0, on every built-in SoC, on all of the host's cores.
    ///
    /// # Errors
    ///
    /// If there is no such operator.
    pub fn new(operator: &str) -> Result<Self> {
        Ok(Self {
            operator: Registry::linked()?.find(operator)?,
            calls: Self::DEFAULT_CALLS,
            seed: 0,
            threads: thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN),
            socs: Vec::new(),
            ini: None,
            real_socs: false,
            max_elements: None,
            skips: Vec::new(),
            timeout: Self::DEFAULT_TIMEOUT,
            verifier: None,
            compile_info: String::new(),
        })
    }

    /// Sets the number of calls.
    pub fn calls(self, calls: u64) -> Self {
        Self { calls, ..self }
    }

    /// Chooses other calls.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the most threads to use.
    pub fn threads(self, threads: NonZero<usize>) -> Self {
        Self { threads, ..self }
    }

    /// Sweeps this SoC in place of the built-in ones; each use adds one. Some calls still override
    /// its core counts or UB size, unless the sweep keeps to [`real_socs`](Self::real_socs).
    pub fn soc(mut self, platform: Platform) -> Self {
        self.socs.push(platform);
        self
    }

    /// Sweeps only `platform`, which was [read](Platform::from_ini) from the file `path`. The
    /// summary's commands then name that file.
    pub fn ini(self, platform: Platform, path: impl Into<String>) -> Self {
        Self { socs: vec![platform], ini: Some(path.into()), ..self }
    }

    /// Keeps to the SoCs as they are: no call gets other core counts or another UB.
    pub fn real_socs(self) -> Self {
        Self { real_socs: true, ..self }
    }

    /// Draws no tensor of more than `elements`, and skips a call whose rules make one.
    pub fn max_elements(self, elements: u64) -> Self {
        Self { max_elements: Some(elements.try_into().unwrap_or(i64::MAX)), ..self }
    }

    /// Leaves out the calls that `is_skipped`, before the operator sees them; each use adds a rule.
    /// The function also gets calls that break the operator's declaration.
    pub fn skip(mut self, is_skipped: impl Fn(&Call) -> bool + Send + Sync + 'static) -> Self {
        self.skips.push(Hook(Arc::new(is_skipped)));
        self
    }

    /// Sets the time in which one call must be planned and verified.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Has `verify` judge each plan, in place of the kernel's description. An error is a failure.
    pub fn verify_with(
        self,
        verify: impl Fn(&Call, &Planned) -> Result<Report> + Send + Sync + 'static,
    ) -> Self {
        Self { verifier: Some(Hook(Arc::new(verify))), ..self }
    }

    /// Gives every call this JSON, for an operator whose [`CompileInfo`](crate::CompileInfo) needs it.
    pub fn compile_info(self, json: impl Into<String>) -> Self {
        Self { compile_info: json.into(), ..self }
    }

    fn platforms(&self) -> &[Platform] {
        if self.socs.is_empty() { Platform::all() } else { &self.socs }
    }

    /// The command that repeats `call`.
    fn command(&self, call: &Call) -> String {
        let ini = self.ini.as_deref().zip(self.socs.first());
        format!(
            "tiling plan {}",
            call.arguments(ini.filter(|it| it.1.soc == call.setup.platform.soc))
        )
    }
}
