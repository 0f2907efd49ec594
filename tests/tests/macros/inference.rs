//! Inference without a platform, and with unknown dims.

use tiling_core::prelude::*;
use tiling_core::{Call, PartialDims, Shape, TensorDesc, UNKNOWN_DIM};

use crate::{Seen, call, report};

fn inferred(call: &Call) -> Result<Vec<String>> {
    let outputs = call.with_operands(|inputs, _| call.operator.infer(&call.setup.attrs, inputs))?;
    Ok(outputs.iter().flat_map(|output| &output.tensors).map(TensorDesc::to_string).collect())
}

fn shapes(call: &Call) -> Result<Vec<Vec<i64>>> {
    let shapes =
        call.with_operands(|inputs, _| call.operator.infer_shapes(&call.setup.attrs, inputs))?;
    Ok(shapes.concat())
}

fn transposed(x: Tensor) -> [i64; 2] {
    [x.dim(-1), x.dim(-2)]
}

fn halved(x: Tensor<'_>) -> PartialDims<(&[i64], [i64; 1])> {
    let last = x.dim(-1);
    PartialDims((x.leading(1), [if last == UNKNOWN_DIM { last } else { last / 2 }]))
}

#[op_tiling(Shapes)]
fn every_kind_of_rule(
    platform: &Platform,
    #[input(rank = 2..)] x: Tensor,
    #[output(shape = x)] copy: Tensor,
    #[output(shape = (x.leading(1), [x.dim(-1).ceil_div(8), 2]))] blocks: Tensor,
    #[output(shape = [x.rows(), x.elements(), x.rank() as i64])] products: Tensor,
    #[output(shape = [x.dim(axis).min(4), checked!(x.dim(0) * x.dim(x.rank() - 1))?])]
    bounded: Tensor,
    #[output(shape = if axis == 0 { x.trailing(1) } else { &x.shape()[..x.rank() - 1] })]
    by_attr: Tensor,
    #[output(shape = match x.dim(0) { 1 => Shape::new([1])?, _ => Shape::new((copy, [1]))? })]
    by_dim: Tensor,
    #[output(shape = transposed(x))] opaque: Tensor,
    #[output(shape = halved(x))] partial: Tensor,
    #[output(shape = [platform.aiv_cores, (0..2).map(|axis| x.dim(axis)).sum()])] by_core: Tensor,
    #[output] free: Tensor,
    #[attr(default = 1)] axis: i64,
) -> Result<Plan<Seen>> {
    report([])
}

#[test]
fn unknown_dims_go_as_far_as_each_rule_allows() -> Result<()> {
    let of = |shape: &[i64]| {
        Ok::<_, tiling_core::Error>(format!(
            "{:?}",
            shapes(&call("Shapes").tensor("x", F16, shape)?)?
        ))
    };
    assert_eq!(
        of(&[3, 5, 96])?,
        "[[3, 5, 96], [3, 5, 12, 2], [15, 1440, 3], [4, 288], [3, 5], [3, 5, 96, 1], [96, 5], [3, 5, 48], [-1, 8], [-2]]"
    );
    assert_eq!(
        of(&[3, -1, 96])?,
        "[[3, -1, 96], [3, -1, 12, 2], [-1, -1, 3], [-1, 288], [3, -1], [3, -1, 96, 1], [-2], [3, -1, 48], [-1, -1], [-2]]"
    );
    assert_eq!(
        of(&[-1, 5, -1])?,
        "[[-1, 5, -1], [-1, 5, -1, 2], [-1, -1, 3], [4, -1], [-1, 5], [-2], [-2], [-1, 5, -1], [-1, -1], [-2]]"
    );
    assert_eq!(of(&[3, 5, -1])?.split("], [").nth(2), Some("15, -1, 3"));
    assert_eq!(
        of(&[-2])?,
        "[[-2], [-2], [-1, -1, -1], [-1, -1], [-2], [-2], [-2], [-2], [-1, -1], [-2]]"
    );
    Ok(())
}

#[test]
fn what_is_no_shape_is_refused() -> Result<()> {
    for (shape, expected) in [
        (&[4][..], "x: rank of [4] is 1, but must be at least 2"),
        (&[4, -2], "x: shape is [4, -2], but an unknown dim must be -1, and an unknown rank [-2]"),
        (
            &[1 << 62, -1, 4],
            "x: shape is [4611686018427387904, -1, 4], but its size as float16 must be under 2^63 bytes",
        ),
    ] {
        assert_eq!(
            shapes(&call("Shapes").tensor("x", F16, shape)?).unwrap_err().to_string(),
            expected
        );
    }
    assert_eq!(shapes(&call("Shapes")).unwrap_err().to_string(), "x: is required, but missing");
    Ok(())
}

#[op_tiling(Pairwise)]
fn pairwise(
    #[input(dtype = [F16, F32])] a: Tensor,
    #[input(dtype = a)] b: Tensor,
    #[input(shape = [a.dim_or_one(-1)])] gamma: Option<Tensor>,
    #[output(dtype = a, shape = broadcast([a, b])?)] y: Tensor,
    #[output(dtype = if y.rank() > 2 { I64 } else { I32 }, shape = [y.dim_or_one(0) - 1])]
    gaps: Tensor,
) -> Result<Plan<Seen>> {
    report([])
}

fn pair(a: &[i64], b: &[i64]) -> Call {
    call("Pairwise").tensor("a", F16, a).unwrap().tensor("b", F16, b).unwrap()
}

#[test]
fn broadcasting_settles_an_unknown_dim_by_a_known_one() -> Result<()> {
    assert_eq!(
        shapes(&pair(&[-1, -1, 1, 7, -1], &[6, 1, -1, -1, -1]))?,
        [&[6, -1, -1, 7, -1][..], &[5]]
    );
    assert_eq!(shapes(&pair(&[4], &[-2]))?, [[-2], [-1]]);
    assert!(shapes(&pair(&[-1, 2], &[3])).unwrap_err().to_string().starts_with("a, b: "));
    let negative = shapes(&pair(&[0], &[0])).unwrap_err().to_string();
    assert_eq!(negative, "gaps, y: its rule gives a dim of -1, but none may be negative");
    Ok(())
}

#[test]
fn inputs_need_to_agree_for_people_but_not_for_a_graphs_ranges() -> Result<()> {
    let with_gamma = |a: &[i64]| pair(a, &[1]).tensor("gamma", F32, [8]);
    assert_eq!(inferred(&with_gamma(&[2, -1])?)?, ["float16[2, -1]", "undefined[1]"]);
    let refusal = inferred(&with_gamma(&[2, 4])?).unwrap_err();
    assert_eq!(refusal.to_string(), "gamma, a: shape is [8], but must be [4] to agree with a");
    assert_eq!(shapes(&with_gamma(&[2, 4])?)?[0], [2, 4]);
    Ok(())
}

#[test]
fn dtypes_need_no_shapes_and_a_rule_that_reads_one_is_undefined() -> Result<()> {
    let operator = call("Pairwise").operator;
    assert_eq!(operator.infer_dtypes(&[], &[vec![F32], vec![F32]])?, [[F32], [DType::Undefined]]);
    let refusal = operator.infer_dtypes(&[], &[vec![F32], vec![F16]]).unwrap_err();
    assert_eq!(refusal.to_string(), "b, a: dtype is float16, but must be float32 to agree with a");
    Ok(())
}

#[op_tiling(Filled)]
fn filled(
    platform: &Platform,
    #[input(dtype = I64, shape = [2])] dims: HostTensor,
    #[input] xs: TensorList,
    #[output(dtype = if platform.is_regbase() { F32 } else { F16 }, shape = [dims.ints()?.sum(), dims.dim(0)])]
    y: Tensor,
    #[output(dtype = xs, shape = xs)] ys: TensorList,
) -> Result<Plan<Seen>> {
    report([])
}

#[test]
fn values_lists_and_socs_count_where_they_are_known() -> Result<()> {
    let lists = call("Filled").tensor("xs", I8, [-1, 4])?.tensor("xs", U8, [-2])?;
    let without_values = lists.clone().tensor("dims", I64, [2])?;
    assert_eq!(inferred(&without_values)?, ["undefined[-1, 2]", "int8[-1, 4]", "uint8[-2]"]);
    let with_values = lists.operand("dims", TensorDesc::new(I64, [2]).with_ints([3, 4])?)?;
    assert_eq!(shapes(&with_values)?[0], [7, 2]);
    Ok(())
}

/// Returns `PartialDims`, and yet adds to an unknown dim.
fn careless(x: Tensor) -> PartialDims<[i64; 1]> {
    PartialDims([x.dim(0) + 1])
}

#[op_tiling(Careless)]
fn careless_rule(
    #[input(dtype = I8, rank = 1, nonempty, shape = [x.dim(0).min(64)])] x: Tensor,
    #[output(dtype = x, shape = careless(x))] y: Tensor,
) -> Result<Plan<Seen>> {
    report([])
}

#[test]
fn a_sweep_finds_inference_that_disagrees_with_the_call() -> Result<()> {
    let summary = tiling_core::sweep::Sweep::new("Careless")?.calls(50).run();
    assert!(summary.to_string().contains("but a graph would infer int8[0]"), "{summary}");
    Ok(())
}
