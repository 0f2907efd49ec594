//! `tiling sweep`.

mod steering;

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tiling_core::Platform;
use tiling_core::sweep::Sweep;
use tiling_trace::Kernel;

use crate::error::{Error, Outcome, Result};
use crate::headers::ReadOptions;
use crate::kernel::KernelArgs;
use crate::number::whole;
use crate::output::{self, Stdout};
use crate::{lookup, platform};
pub(crate) use steering::Steering;

const EXAMPLES: &str = "\
Examples:
  tiling sweep GeluQuant
  tiling sweep HcPre --calls 10000000 --seed 7
  tiling sweep DynamicBlockQuant --soc Ascend910B3 --soc Ascend950PR_9589
  tiling sweep GeluQuant --real-socs --max-elements 1000000 --skip 'x=bfloat16 quant_mode=static'
  tiling sweep GeluQuant --soc Ascend910B3 --kernel op_kernel/gelu_quant.cpp

A call that fails is simplified, and printed as a `tiling plan` command. The exit status is 1 if a
call fails, hangs, overflows the stack or aborts. It is also 1 if no call could be planned, or if a
strategy has no description of its kernel and --kernel is not given.";

/// Unless --max-elements says otherwise.
const MOST_TRACED_ELEMENTS: u64 = 1 << 22;

/// Make up many random calls from an operator's signature, and verify each plan
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The operator, such as GeluQuant
    op: String,
    /// The number of calls [default: 100000, or 500 with --kernel]
    #[arg(long, value_name = "N", value_parser = whole::<NonZero<u64>>)]
    calls: Option<NonZero<u64>>,
    /// The random seed; a seed gives the same result on any number of threads
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = whole::<u64>)]
    seed: u64,
    /// The most threads to use [default: one for each of this machine's cores]
    #[arg(long, value_name = "N", value_parser = whole::<NonZero<usize>>)]
    threads: Option<NonZero<usize>>,
    /// Use only this built-in SoC; may be repeated [default: all]
    #[arg(long)]
    soc: Vec<String>,
    /// Use only the SoC of this CANN platform file
    #[arg(long, value_name = "FILE", conflicts_with = "soc")]
    ini: Option<PathBuf>,
    #[command(flatten)]
    steering: Steering,
    /// A call that takes longer counts as a hang [default: 10, or 600 with --kernel]
    #[arg(long, value_name = "SECONDS", value_parser = whole::<NonZero<u64>>)]
    timeout: Option<NonZero<u64>>,
    /// The compile info of every call
    #[arg(long, value_name = "JSON", allow_hyphen_values = true)]
    compile_info: Option<String>,
    #[command(flatten)]
    kernel: KernelArgs,
    #[command(flatten)]
    reading: ReadOptions,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let kernel = args.kernel.open(&args.reading)?;
    let is_traced = kernel.is_some();
    // A trace costs by the tile, may have to wait for a build, and tells an endless loop itself.
    let (calls, timeout) = if is_traced { (500, 600) } else { (100_000, 10) };
    let calls = args.calls.map_or(calls, NonZero::get);
    let mut sweep = Sweep::new(&args.op)
        .map_err(Error::mistyped)?
        .calls(calls)
        .seed(args.seed)
        .timeout(Duration::from_secs(args.timeout.map_or(timeout, NonZero::get)))
        .compile_info(args.compile_info.unwrap_or_default());
    if let Some(threads) = args.threads {
        sweep = sweep.threads(threads);
    }
    for soc in &args.soc {
        sweep = sweep.soc(Platform::named(soc).map_err(Error::mistyped)?);
    }
    if let Some(path) = &args.ini {
        sweep = sweep.ini(platform::read_ini(path)?, path.to_string_lossy());
    }
    let unusable = Arc::new(OnceLock::new());
    if let Some(kernel) = kernel {
        if args.soc.is_empty() && args.ini.is_none() {
            sweep = Platform::all()
                .iter()
                .filter(|soc| Kernel::traces(soc))
                .cloned()
                .fold(sweep, Sweep::soc);
        }
        sweep = traced(sweep.max_elements(MOST_TRACED_ELEMENTS), kernel, unusable.clone());
    }
    let sweep = args.steering.apply(sweep, lookup::operator(&args.op)?)?;

    // It draws on standard error, and only if that is a terminal.
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} calls, {eta} left");
    let bar = ProgressBar::new(calls).with_style(style.expect("the template is valid"));
    let summary = sweep.run_with(|calls| bar.inc(calls));
    bar.finish_and_clear();
    if let Some(error) = unusable.get() {
        return Err(error.clone().into());
    }
    if args.steering.has_skips() && summary.skipped == 0 {
        output::warn("--skip matches no call; write the arguments as the summary's commands do");
    }
    writeln!(out, "{summary}")?;
    if is_traced && !summary.failures.is_empty() {
        writeln!(out, "To repeat a call, add this sweep's --kernel, -I and -D to its command.")?;
    }
    Ok(Outcome::success_if(summary.passed()))
}

/// What keeps the kernel from being traced at all goes to `unusable`, and is no call's failure.
fn traced(sweep: Sweep, kernel: Kernel, unusable: Arc<OnceLock<tiling_trace::Error>>) -> Sweep {
    let stopped = unusable.clone();
    sweep.skip(move |_| stopped.get().is_some()).verify_with(move |call, _| {
        match kernel.verify(call) {
            Ok(report) => Ok(report),
            Err(tiling_trace::Error::Refused(refusal)) => Err(refusal),
            Err(error) => {
                unusable.get_or_init(|| error);
                Ok(Default::default())
            }
        }
    })
}
