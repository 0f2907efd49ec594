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
    /// From one core's start to the next's.
    step: u16,
    buffer_bytes: u32,
}

fn halves(x: Tensor, y: Tensor, mistake: i64) -> Result<FillTilingData> {
    let per_core = x.elements().min(y.elements()) / 2;
    Ok(FillTilingData {
        buffers: 2,
        per_core,
        mistake: mistake.fit()?,
        step: per_core.fit()?,
        buffer_bytes: (4 * per_core).fit()?,
    })
}

#[op_tiling(Fill)]
fn undescribed(
    #[input] x: Tensor,
    #[output(shape = x, dtype = x)] y: Tensor,
) -> Result<Plan<FillTilingData>> {
    Ok(Plan::new(2, halves(x, y, 0)?))
}

#[op_tiling(DescribedFill, kernel = describe)]
fn described(
    #[input] x: Tensor,
    #[output(shape = x, dtype = x)] y: Tensor,
    #[attr] mistake: i64,
) -> Result<Plan<FillTilingData>> {
    Ok(Plan::new(2, halves(x, y, mistake)?))
}

/// Its kernel takes all of UB as one buffer or, with no `buffers`, places its tensor itself.
#[op_tiling(GreedyFill, kernel = describe)]
fn greedy(
    platform: &Platform,
    #[input] x: Tensor,
    #[output(shape = x, dtype = x)] y: Tensor,
    #[attr] buffers: i64,
    #[attr] mistake: i64,
) -> Result<Plan<FillTilingData>> {
    let (buffers, buffer_bytes) = (buffers.fit()?, platform.ub_size.fit()?);
    Ok(Plan::new(2, FillTilingData { buffers, buffer_bytes, ..halves(x, y, mistake)? }))
}

/// Both cores write all of `y`.
#[op_tiling(TwiceFill, kernel = describe_twice)]
fn twice(
    #[input] x: Tensor,
    #[output(shape = x, dtype = x)] y: Tensor,
    #[attr] mistake: i64,
) -> Result<Plan<FillTilingData>> {
    let half = halves(x, y, mistake)?;
    let (per_core, buffer_bytes) = (2 * half.per_core, 2 * half.buffer_bytes);
    Ok(Plan::new(2, FillTilingData { per_core, buffer_bytes, step: 0, ..half }))
}

fn describe_twice(core: &mut Core<'_>, data: &FillTilingData, (): ()) -> Result<()> {
    core.hold([Buffer::new("out", data.buffer_bytes.into()).double()]);
    match (core.index(), data.mistake) {
        (0, _) => core.write("y", 0..data.per_core),
        (_, 0) => core.rewrite("y", 0..data.per_core),
        (_, 1) => core.rewrite("y", 0..8),
        _ => Ok(()),
    }
}

#[tiling_enum]
enum LazyKey {
    Idle,
    Busy,
}

#[op_args(LazyFill)]
struct LazyFill<'a> {
    #[input]
    x: Tensor<'a>,
    #[output(shape = x, dtype = x)]
    y: Tensor<'a>,
}

/// It is right only for an empty `x`.
#[op_tiling(LazyFill, keys = LazyKey::Idle)]
fn idle(op: &LazyFill) -> Result<Plan<NoData, LazyKey>> {
    if op.x.elements() > 128 {
        decline!("takes only short tensors");
    }
    Ok(Plan::new(1, NoData).key(LazyKey::Idle))
}

#[op_tiling(LazyFill, priority = 10, keys = LazyKey::Busy)]
fn busy(op: &LazyFill) -> Result<Plan<FillTilingData, LazyKey>> {
    Ok(Plan::new(2, halves(op.x, op.y, 0)?).key(LazyKey::Busy))
}

fn describe(core: &mut Core<'_>, data: &FillTilingData, (): ()) -> Result<()> {
    let run = if data.mistake == 1 { 1 - core.index() } else { core.index() };
    let copies = if data.mistake == 2 { 1 } else { data.buffers.max(1).into() };
    let bytes = data.per_core * if data.mistake == 3 { 2 } else { 4 };
    core.hold([Buffer::new("out", bytes).times(copies)]);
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
fn a_kernel_that_takes_all_of_ub_is_judged_by_the_part_that_it_uses() {
    for (buffers, ub_size) in [(1, 65_536), (0, 65_536), (0, 65_537), (0, 65_567)] {
        let traced = |mistake: i64| {
            let mut call =
                call("GreedyFill", 128).attr("buffers", buffers).attr("mistake", mistake);
            call.setup.platform.ub_size = ub_size;
            FILL.verify(&call).unwrap()
        };
        let right = traced(0);
        assert!(right.is_ok(), "{ub_size}: {right}");
        assert_eq!(right.cores[0].stages[0].bytes(), 256);

        let words = "holds 128 bytes of UB, but the kernel 256";
        assert!(traced(3).faults().any(|fault| fault.message.contains(words)), "{ub_size}");
    }
}

#[test]
fn cores_may_overlap_only_as_far_as_the_description_rewrites() {
    let findings = |mistake: i64| {
        kinds(&FILL.verify(&call("TwiceFill", 128).attr("mistake", mistake)).unwrap())
    };
    assert_eq!(findings(0), []);
    assert_eq!(findings(1), [FindingKind::Description]);
    assert_eq!(findings(2), [FindingKind::Overlap]);
}

#[test]
fn a_plan_without_data_is_a_fault_only_if_the_kernel_needs_some() {
    let findings = |elements| kinds(&FILL.verify(&call("LazyFill", elements)).unwrap());
    assert_eq!(findings(256), []);
    assert_eq!(findings(0), [FindingKind::Warning]);
    assert_eq!(findings(128), [FindingKind::Gap, FindingKind::Data]);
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
