//! Runs a build on one plan, and judges what it did.

mod cover;
mod events;
mod judge;
mod process;
mod tensors;

use tiling_core::verify::{FindingKind, Report};

use crate::build::Build;
use crate::{Invocation, Result};
pub(crate) use judge::ALL_OF_UB;
use judge::{Judge, Verdict};
use tensors::Tensors;

/// The outputs that a kernel is meant to write otherwise than whole and once.
pub(crate) struct Allowed<'a> {
    pub(crate) gaps: Vec<&'a str>,
    pub(crate) overlaps: Vec<&'a str>,
}

pub(crate) fn trace(
    build: &Build,
    invocation: &Invocation<'_>,
    allowed: &Allowed<'_>,
) -> Result<Report> {
    let mut report = Report::default();
    report.check_blocks(invocation.platform, invocation.launch, build.cores.core_type());
    if !report.is_ok() {
        return Ok(report);
    }
    let tensors = Tensors::new(invocation, allowed)?;
    let run = |guess| {
        let events = process::run(build, invocation, &tensors, guess)?;
        Judge::new(build, invocation, &tensors).judge(events)
    };
    let first = run(0)?;
    let Some(guess) = &first.guess else { return Ok(first.report) };
    let (core, place, is_integer) = (Some(guess.core), guess.place.clone(), guess.is_integer);

    let (mut report, depends) = reconcile(first, run(1)?);
    if is_integer || depends {
        let message = format!(
            "{place}reads a value that only a device knows, so the trace followed one path, on \
             made-up values; an input's `const_value` gives real ones"
        );
        report.add(FindingKind::Warning, core, message);
    }
    Ok(report)
}

/// Keeps the faults that do not change with the values that were made up. Says whether any fault
/// or write does.
fn reconcile(zeros: Verdict, ones: Verdict) -> (Report, bool) {
    let moves = zeros.report.cores.iter().map(|it| &it.touches).ne(ones
        .report
        .cores
        .iter()
        .map(|it| &it.touches));
    let neither_ends = !zeros.complete && !ones.complete;
    let (Verdict { mut report, .. }, other) =
        if zeros.complete || neither_ends { (zeros, ones) } else { (ones, zeros) };
    let (kept, doubtful): (Vec<_>, Vec<_>) = std::mem::take(&mut report.findings)
        .into_iter()
        .partition(|it| it.kind == FindingKind::Warning || other.report.findings.contains(it));
    let depends =
        moves || !doubtful.is_empty() || other.report.faults().any(|fault| !kept.contains(fault));
    report.findings = kept;
    for finding in doubtful {
        // A run that never ends has shown nothing.
        let kind = if neither_ends { FindingKind::Unsupported } else { FindingKind::Warning };
        report.add(kind, finding.core, format_args!("{}, on made-up values", finding.message));
    }
    (report, depends)
}
