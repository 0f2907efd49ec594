//! A Rust operator, whose struct the kernel does not define, and whose description is checked.

use std::sync::LazyLock;

use tiling_core::prelude::*;
use tiling_core::split::Buffer;
use tiling_core::verify::{Core, FindingKind, Report};
use tiling_core::{Call, verify};
use tiling_trace::Kernel;

use crate::rig::kernel;

static FILL: LazyLock<Kernel> = LazyLock::new(|| kernel("fill.cpp"));

#[tiling_data]
struct FillTilingData {
    buffers: u8,
    per_core: i64,
    /// Which mistake the description makes.
    mistake: u8,
}

fn plan(x: Tensor, y: Tensor, mistake: i64) -> Result<Plan<FillTilingData>> {
    let data = FillTilingData {
        buffers: 2,
        per_core: x.elements().min(y.elements()) / 2,
        mistake: mistake.fit()?,
    };
    Ok(Plan::new(2, data))
}

#[op_tiling(Fill)]
fn undescribed(
    #[input] x: Tensor,
    #[output(shape = x, dtype = x)] y: Tensor,
) -> Result<Plan<FillTilingData>> {
    plan(x, y, 0)
}

#[op_tiling(DescribedFill, kernel = describe)]
fn described(
    #[input] x: Tensor,
    #[output(shape = x, dtype = x)] y: Tensor,
    #[attr] mistake: i64,
) -> Result<Plan<FillTilingData>> {
    plan(x, y, mistake)
}

fn describe(core: &mut Core<'_>, data: &FillTilingData, (): ()) -> Result<()> {
    let run = if data.mistake == 1 { 1 - core.index() } else { core.index() };
    let copies = if data.mistake == 2 { 1 } else { data.buffers.into() };
    core.hold([Buffer::new("out", data.per_core * 4).times(copies)]);
    core.write("y", run * data.per_core..(run + 1) * data.per_core)
}

fn call(operator: &str, elements: i64) -> Call {
    Call::new(operator, "Ascend910B3").unwrap().tensor("x", F32, [elements]).unwrap()
}

fn kinds(report: &Report) -> Vec<FindingKind> {
    report.findings.iter().map(|finding| finding.kind).collect()
}

#[test]
fn a_real_kernel_needs_no_description() {
    assert_eq!(FILL.verify(&call("Fill", 128)).unwrap().to_string(), "ok");
    assert_eq!(kinds(&FILL.verify(&call("Fill", 129)).unwrap()), [FindingKind::Gap]);
}

#[test]
fn the_trace_checks_the_description() {
    let with = |mistake: i64| call("DescribedFill", 128).attr("mistake", mistake);
    assert_eq!(FILL.verify(&with(0)).unwrap().to_string(), "ok");
    for (mistake, words) in [(1, "elements"), (2, "holds 256 bytes of UB, but the kernel 512")] {
        assert!(with(mistake).verify().unwrap().is_ok());
        let report = FILL.verify(&with(mistake)).unwrap();
        assert_eq!(report.findings[0].kind, FindingKind::Description);
        assert!(report.findings[0].message.contains(words), "{report}");
    }
}

#[test]
fn data_that_is_shorter_than_the_kernels_struct() {
    let call = call("Fill", 128);
    let plan = call.plan().unwrap();
    assert!(!verify::verify(&call, &plan.launch, &plan.data[..16]).unwrap().is_ok());
    let report = FILL.verify_plan(&call, &plan.launch, &plan.data[..16]).unwrap();
    assert!(
        report.to_string().contains("takes 24 bytes of tiling data, but the plan has 16"),
        "{report}"
    );
}
