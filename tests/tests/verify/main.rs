//! Verification fails each kind of wrong plan, and passes its mended twin.

mod cover;
mod descriptions;
mod stock;

use tiling_core::verify::{FindingKind, Report};
use tiling_tests as _;

#[track_caller]
fn assert_ok(report: &Report) {
    assert!(report.findings.is_empty(), "{report}");
}

/// Asserts that the first finding is a fault of this kind that says `text`.
#[track_caller]
fn assert_fault(report: &Report, kind: FindingKind, text: &str) {
    let first = report.faults().next().unwrap_or_else(|| panic!("no fault: {report}"));
    assert!(first.kind == kind && first.to_string().contains(text), "{report}");
}
