//! Compares made-up calls, and shrinks one of each kind that differs.

use std::collections::BTreeMap;
use std::io::Write;

use serde::Serialize;
use tiling_core::Call;
use tiling_core::sweep::Sweep;

use super::outcome::{Comparison, Verdict};
use super::{Args, Counts};
use crate::error::{Error, Outcome, Result};
use crate::library::{Library, LibraryArgs};
use crate::output::Stdout;
use crate::{lookup, reply};

const DEFAULT_CALLS: u64 = 2000;

/// A verdict, with the first result or field that differs. Others tend to follow from that one.
type Kind = (Verdict, String);

fn kind(comparison: &Comparison) -> Kind {
    let name = comparison.differences.first().map_or("", |difference| &difference.name);
    // The items of an array, and the words of unknown data, count as one.
    (comparison.verdict, name.split(['[', ' ']).next().unwrap_or(name).to_owned())
}

/// The calls of one kind, and the one that is shown.
#[derive(Serialize)]
struct Example {
    #[serde(serialize_with = "reply::as_text")]
    call: Call,
    count: u64,
    #[serde(flatten)]
    comparison: Comparison,
}

pub(super) fn run(operator: &str, args: &Args, out: &mut Stdout) -> Result<Outcome> {
    let unknown = |error: tiling_core::Error| {
        Error::invalid(format_args!("{} (no file has this name either)", error.message()))
    };
    let sweep = Sweep::new(operator)
        .map_err(unknown)?
        .calls(args.sweep.calls.map_or(DEFAULT_CALLS, u64::from))
        .seed(args.sweep.seed.unwrap_or(0))
        .compile_info(args.sweep.compile_info.as_deref().unwrap_or(""));
    let sweep = args.cases.platform.resolve()?.into_iter().fold(sweep, Sweep::soc);
    let sweep = args.sweep.steering.apply(sweep, lookup::operator(operator)?)?;
    let mut library = args.library.open(LibraryArgs::SWEEP_TIMEOUT, args.cases.platform.ini())?;

    let (mut counts, mut examples) = (Counts::default(), BTreeMap::<Kind, Example>::new());
    for call in sweep.draw().filter(is_declared) {
        let comparison = Comparison::of(&call, &mut library)?;
        if comparison.verdict == Verdict::NotAsked {
            return Err(Error::invalid(comparison.message));
        }
        counts.add(comparison.verdict);
        if !comparison.ok {
            let example = examples.entry(kind(&comparison));
            example.or_insert(Example { call, count: 0, comparison }).count += 1;
        }
    }

    let differs = !examples.is_empty();
    for example in examples.into_values() {
        let example = shrink(&sweep, example, &mut library)?;
        if args.json {
            reply::write_line(out, &example)?;
        } else {
            write!(out, "tiling plan {}\n  like {} of the calls: ", example.call, example.count)?;
            example.comparison.print(out)?;
        }
        out.flush()?;
    }
    if !differs && !counts.0.contains_key(&Verdict::Same) {
        return Err(Error::Refused(format!(
            "no call was planned, so nothing is compared; `tiling sweep {operator}` says why"
        )));
    }
    if !args.json {
        counts.print(!differs, out)?;
    }
    Ok(Outcome::success_if(!differs))
}

/// Whether the call keeps to the operator's declaration. In CANN the `OpDef` and the shape
/// inference turn the others away, so a C++ tiling need not.
fn is_declared(call: &Call) -> bool {
    let tiler = call.operator.prepare(&call.setup);
    tiler.is_ok_and(|it| call.with_operands(|inputs, outputs| it.infer(inputs, outputs)).is_ok())
}

fn shrink(sweep: &Sweep, example: Example, library: &mut Library) -> Result<Example> {
    let Example { call, count, mut comparison } = example;
    let (wanted, mut failure) = (kind(&comparison), None);
    let call = sweep.shrink(call, |call| {
        if failure.is_some() || !is_declared(call) {
            return false;
        }
        match Comparison::of(call, library) {
            Ok(simpler) if kind(&simpler) == wanted => comparison = simpler,
            other => {
                failure = other.err();
                return false;
            }
        }
        true
    });
    failure.map_or(Ok(Example { call, count, comparison }), Err)
}
