//! `tiling sweep`.

mod steering;

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tiling_core::Platform;
use tiling_core::sweep::Sweep;

use crate::error::{Error, Outcome, Result};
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

Each failure is shrunk, and printed as a `tiling plan` command. The exit status is 1 for a failure,
which a hang, a stack overflow or an abort is too, and also if no call was planned or a strategy
does not describe its kernel.";

/// Verify the plans of many calls that are made up from an operator's declaration
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The operator, such as GeluQuant
    op: String,
    /// The number of calls
    #[arg(long, value_name = "N", default_value = "100000", value_parser = whole::<NonZero<u64>>)]
    calls: NonZero<u64>,
    /// Chooses the calls; a seed gives the same result on any number of threads
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = whole::<u64>)]
    seed: u64,
    /// The most threads to use [default: one for each of this machine's cores]
    #[arg(long, value_name = "N", value_parser = whole::<NonZero<usize>>)]
    threads: Option<NonZero<usize>>,
    /// Keep to this built-in SoC; may be repeated [default: all]
    #[arg(long)]
    soc: Vec<String>,
    /// Keep to the SoC of this CANN platform file
    #[arg(long, value_name = "FILE", conflicts_with = "soc")]
    ini: Option<PathBuf>,
    #[command(flatten)]
    steering: Steering,
    /// A call that takes longer counts as a hang
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = whole::<NonZero<u64>>)]
    timeout: NonZero<u64>,
    /// The compile info of every call
    #[arg(long, value_name = "JSON", allow_hyphen_values = true)]
    compile_info: Option<String>,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let mut sweep = Sweep::new(&args.op)
        .map_err(Error::mistyped)?
        .calls(args.calls.get())
        .seed(args.seed)
        .timeout(Duration::from_secs(args.timeout.get()))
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
    let sweep = args.steering.apply(sweep, lookup::operator(&args.op)?)?;

    // It draws on standard error, and only if that is a terminal.
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} calls, {eta} left");
    let bar = ProgressBar::new(args.calls.get()).with_style(style.expect("the template is valid"));
    let summary = sweep.run_with(|calls| bar.inc(calls));
    bar.finish_and_clear();
    if args.steering.has_skips() && summary.skipped == 0 {
        output::warn("--skip matches no call; write the arguments as the summary's commands do");
    }
    writeln!(out, "{summary}")?;
    Ok(Outcome::success_if(summary.passed()))
}
