//! Plans without data, and plans that need no launch.

use tiling_core::prelude::*;
use tiling_core::verify::FindingKind;

use crate::call;

#[op_tiling(Touch, kernel = kernel)]
fn touch(
    #[input] x: Tensor,
    #[output(shape = x, dtype = x)] _y: Tensor,
    #[attr(default = false)] always_skip: bool,
) -> Result<Plan<NoData>> {
    Ok(Plan::new(1, NoData).skip_launch(always_skip || x.elements() == 0))
}

fn kernel(_: &mut Core, _: &NoData, _: ()) -> Result<()> {
    Ok(())
}

#[op_tiling(Mark, kernel = marking)]
fn mark(#[input] _x: Tensor) -> Result<Plan<NoData>> {
    Ok(Plan::new(1, NoData).skip_launch(true))
}

fn marking(core: &mut Core, _: &NoData, _: ()) -> Result<()> {
    core.write("x", 0..2)
}

#[test]
fn an_empty_call_has_no_data_and_needs_no_launch() -> Result<()> {
    let call = call("Touch").tensor("x", F16, [0, 4])?;
    let plan = call.plan()?;
    assert_eq!((plan.data.len(), plan.launch.skip_launch), (0, Some(true)));
    assert_eq!(plan.read::<NoData>()?, NoData);
    assert!(call.verify()?.findings.is_empty());
    Ok(())
}

#[test]
fn skipping_a_launch_that_has_work_is_a_finding() -> Result<()> {
    let due = call("Touch").tensor("x", F16, [4])?.attr("always_skip", true);
    let written = call("Mark").tensor("x", F16, [2])?;
    for (call, message) in [
        (due, "the plan skips the launch, but y is not empty"),
        (written, "writes 2 elements, but the plan skips the launch"),
    ] {
        let finding = call.verify()?.findings.remove(0);
        assert_eq!((finding.kind, &*finding.message), (FindingKind::Gap, message));
    }
    Ok(())
}
