//! Tries an operator on calls that are made up from its own declaration.
//!
//! Each plan is [verified](crate::verify), and a failure is shrunk to a minimal call that
//! `tiling plan` repeats. In an operator's crate it takes one line:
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

mod attrs;
mod draw;
mod numbers;
mod shrink;
mod summary;
mod tally;
mod trial;

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{panic, thread};

pub use summary::{Cause, Failure, Reach, Summary};

use crate::op::{Operator, Registry};
use crate::unwind::quietly;
use crate::{Call, Platform, Result};
use draw::Source;
use shrink::Shrinker;
use tally::Tally;

/// A thread takes this many calls at a time.
const BATCH: u64 = 256;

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
    compile_info: String,
}

impl Sweep {
    /// The number of calls unless [`calls`](Self::calls) says otherwise.
    pub const DEFAULT_CALLS: u64 = 10_000;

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
    /// its core counts or UB size.
    pub fn soc(mut self, platform: Platform) -> Self {
        self.socs.push(platform);
        self
    }

    /// Gives every call this JSON, for an operator whose [`CompileInfo`](crate::CompileInfo) needs it.
    pub fn compile_info(self, json: impl Into<String>) -> Self {
        Self { compile_info: json.into(), ..self }
    }

    /// Makes the calls, and shrinks the failures.
    pub fn run(&self) -> Summary {
        self.run_with(|_| {})
    }

    /// As [`run`](Self::run). Each thread tells `progress` how many more calls it has made.
    pub fn run_with(&self, progress: impl Fn(u64) + Sync) -> Summary {
        let socs = self.platforms();
        let source = Source::new(self, socs);
        let (batches, next) = (self.calls.div_ceil(BATCH), AtomicU64::new(0));
        let work = || {
            let mut tally = Tally::default();
            let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&it| it < batches);
            while let Some(first) = claim().map(|batch| batch * BATCH) {
                let count = BATCH.min(self.calls - first);
                for index in first..first + count {
                    let (call, outcome) = source.try_call(index);
                    tally.record(index, call, outcome);
                }
                progress(count);
            }
            tally
        };
        let tally = thread::scope(|scope| {
            // This thread works too, so a host that grants no more threads only takes longer.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, || quietly(work)).ok();
            let others: Vec<_> =
                (1..batches.min(self.threads.get() as u64)).map_while(spawn).collect();
            others.into_iter().fold(quietly(work), |tally, other| {
                tally.merge(other.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
            })
        });
        quietly(|| tally.summarize(self, socs))
    }

    /// The calls that [`run`](Self::run) makes, in order, for a check of your own.
    pub fn draw(&self) -> impl Iterator<Item = Call> + '_ {
        let source = Source::new(self, self.platforms());
        (0..self.calls).map(move |index| quietly(|| source.try_call(index).0))
    }

    /// Makes `call` as simple as it can be while it `still_fails` a check of your own. The result
    /// is the last call for which that function returned `true`, or else `call` itself.
    pub fn shrink(&self, call: Call, mut still_fails: impl FnMut(&Call) -> bool) -> Call {
        let mut still_fails = |call: &Call, _| still_fails(call);
        Shrinker::new(call, self.platforms(), &mut still_fails).finish()
    }

    fn platforms(&self) -> &[Platform] {
        if self.socs.is_empty() { Platform::all() } else { &self.socs }
    }
}
