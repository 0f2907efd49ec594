//! Tensors with strides.

use tiling_core::op::Setup;
use tiling_core::prelude::*;
use tiling_core::runtime::Node;
use tiling_core::{Call, TensorDesc, TensorRef};

#[tiling_data]
struct GatherData {
    rows: i64,
    stride: i64,
}

#[op_tiling(FirstColumn, kernel = kernel)]
fn first_column(
    #[input(dtype = F32, rank = 2, nonempty)] x: StridedTensor,
    #[output(dtype = x, shape = [x.dim(0)])] y: Tensor,
) -> Result<Plan<GatherData>> {
    let stride = x.strides().map_or(x.dim(1), |strides| strides[0]);
    Ok(Plan::new(1, GatherData { rows: y.elements(), stride }))
}

fn kernel(core: &mut Core, data: &GatherData, _: ()) -> Result<()> {
    let last = (data.rows - 1) * data.stride;
    core.read("x", last..last + 1)?;
    core.write("y", 0..data.rows)
}

fn call(op: &str, shape: &[i64], strides: &[i64]) -> Result<Call> {
    let mut x = TensorDesc::new(F32, shape);
    x.strides = Some(strides.into());
    Call::new(op, "Ascend910B3")?.operand("x", x)
}

#[test]
fn an_operator_that_does_not_ask_for_views_refuses_them() -> Result<()> {
    use tiling_ops as _;
    let plan = |shape: &[i64], strides: &[i64]| call("OnesLike", shape, strides)?.plan();
    let error = plan(&[4, 8], &[1, 4]).unwrap_err().to_string();
    assert_eq!(error, "x: is a view of [4, 8] with strides [1, 4], but must be contiguous");
    for strides in [&[8, 77, 1][..], &[]] {
        assert_eq!(plan(&[4, 1, 8], strides)?.data, plan(&[32], &[1])?.data);
    }
    Ok(())
}

#[test]
fn strides_are_checked() {
    for (strides, fault) in [
        (&[1][..], "needs one for each dim"),
        (&[-8, 1], "none may be negative"),
        (&[1 << 60, 1], "must then span under 2^63 bytes"),
        (&[i64::MAX, i64::MAX], "must then span under 2^63 bytes"),
    ] {
        let error = call("FirstColumn", &[4, 8], strides).unwrap().plan().unwrap_err();
        assert!(error.culprits() == ["x"] && error.message().ends_with(fault), "{error}");
    }
}

#[test]
fn the_cache_tells_views_apart() -> Result<()> {
    let mut node = Node::new("FirstColumn", &Setup::new(Platform::named("Ascend910B3")?))?;
    let x = TensorRef::new(F32, &[4, 8]);
    let views = [(x, 8), (x.with_strides(&[1, 4]), 1), (x.with_strides(&[99, 1]), 99)];
    for (x, stride) in views.repeat(2) {
        assert_eq!(node.tile(&[x.into()], &[])?.data()[8], stride);
    }
    Ok(())
}

#[test]
fn sweeps_draw_views_and_a_kernel_may_read_all_that_they_span() -> Result<()> {
    tiling_core::sweep::Sweep::new("FirstColumn")?.calls(2000).run().check()
}
