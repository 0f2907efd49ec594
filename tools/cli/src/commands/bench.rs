//! `tiling bench`.

use std::hint::black_box;
use std::io::Write;
use std::num::NonZero;
use std::time::{Duration, Instant};

use tiling_core::op::{Launch, Tiler};
use tiling_core::{Call, Operand};

use crate::cases::CaseFiles;
use crate::error::{Outcome, Result};
use crate::number::whole;
use crate::output::Stdout;

const EXAMPLES: &str = "\
Examples:
  tiling bench cases.jsonl --calls 1000000
  valgrind --tool=callgrind tiling bench one-case.jsonl --calls 10000

Each call is uncached, makes every check and writes the struct's bytes. Use a release build.";

/// Time each case of a file, in nanoseconds a call
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The calls for each case
    #[arg(long, value_name = "N", default_value = "100000", value_parser = whole::<NonZero<u64>>)]
    calls: NonZero<u64>,
    #[command(flatten)]
    cases: CaseFiles,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let (calls, mut all_planned) = (args.calls.get(), true);
    args.cases.for_each(out, |case, out| {
        let label = case.label();
        match case.call.and_then(|call| Ok((time(&call, calls)?, call.operator.name()))) {
            Ok((elapsed, operator)) => {
                let nanoseconds = elapsed.as_secs_f64() * 1e9 / calls as f64;
                writeln!(out, "{label:<16} {operator:<20} {nanoseconds:>8.1} ns")?;
            }
            Err(error) => {
                all_planned = false;
                writeln!(out, "{label:<16} refused: {error}")?;
            }
        }
        Ok(out.flush()?)
    })?;
    Ok(Outcome::success_if(all_planned))
}

fn time(call: &Call, calls: u64) -> tiling_core::Result<Duration> {
    let tiler = call.operator.prepare(&call.setup)?;
    let (mut data, mut launch) = (vec![0; call.operator.max_data_size()], Launch::default());
    call.with_operands(|inputs, outputs| {
        let start = Instant::now();
        repeat(calls, &tiler, inputs, outputs, &mut data, &mut launch)?;
        Ok(start.elapsed())
    })
}

/// Every argument passes through `black_box` for each call, so that nothing can be hoisted out of
/// the loop and no result can go unwritten.
#[inline(never)]
fn repeat(
    calls: u64,
    tiler: &Tiler,
    inputs: &[Operand<'_>],
    outputs: &[Operand<'_>],
    data: &mut [u8],
    launch: &mut Launch,
) -> tiling_core::Result<()> {
    let mut arguments = (tiler, inputs, outputs, data, launch);
    for _ in 0..calls {
        let (tiler, inputs, outputs, data, launch) = black_box(&mut arguments);
        tiler.tile(inputs, outputs, data, launch)?;
    }
    Ok(())
}
