//! `#[input]` and `#[output]`.

use tiling_core::op::Arity;
use tiling_core::prelude::*;
use tiling_core::{Call, ErrorKind, TensorDesc};

use crate::{Seen, call, refusal, report, seen};

/// Takes every kind of input.
#[op_tiling(Inputs)]
fn inputs(
    /// The required one.
    #[input]
    x: Tensor,
    #[input] bias: Option<Tensor>,
    #[input(dtype = x)] parts: TensorList,
    #[input(dtype = [I32, I64])] axes: Option<HostTensor>,
    #[input] scales: TensorList<HostTensor>,
) -> Result<Plan<Seen>> {
    let mut scale = 0.0;
    for tensor in scales.iter() {
        scale += tensor.floats()?.sum::<f64>();
    }
    report([
        x.elements(),
        bias.map_or(-1, Tensor::elements),
        parts.iter().map(Tensor::elements).sum(),
        axes.map_or(Ok(-1), |axes| axes.ints().map(Iterator::sum))?,
        scale as i64,
    ])
}

#[test]
fn inputs_are_declared_in_order() {
    let signature = call("Inputs").operator.signature();
    let declared = signature.inputs.iter().map(|it| (it.name, it.arity, it.value_dependent));
    let expected = [
        ("x", Arity::Required, false),
        ("bias", Arity::Optional, false),
        ("parts", Arity::Dynamic, false),
        ("axes", Arity::Optional, true),
        ("scales", Arity::Dynamic, true),
    ];
    assert_eq!(Vec::from_iter(declared), expected);
    assert_eq!(signature.doc, " Takes every kind of input.");
    assert_eq!(signature.inputs[0].doc, " The required one.");
}

#[test]
fn every_kind_of_input_is_bound() -> Result<()> {
    assert_eq!(refusal(&call("Inputs")), "x: is required, but missing");
    let least = call("Inputs").tensor("x", F16, [2, 3])?;
    assert_eq!(seen(&least), [6, -1, 0, -1, 0]);

    let all = (least.clone().tensor("bias", F32, [7])?)
        .tensor("parts", F16, [10])?
        .tensor("parts", F16, [20])?
        .operand("axes", TensorDesc::new(I32, [2]).with_ints([-5, 9])?)?
        .operand("scales", TensorDesc::new(F16, [2]).with_floats([0.5, 1.5])?)?
        .operand("scales", TensorDesc::new(F64, []).with_floats([3.0])?)?;
    assert_eq!(seen(&all), [6, 7, 30, 4, 5]);

    assert_eq!(
        refusal(&all.tensor("parts", I8, [1])?),
        "parts, x: tensor 2: dtype is int8, but must be float16 to agree with x"
    );
    assert_eq!(
        refusal(&least.clone().tensor("axes", I64, [1])?),
        "axes: has no values in host memory, but the tiling reads them"
    );
    assert_eq!(refusal(&least.tensor("x", F16, [1])?), "x: is a list of 2, but must be one tensor");
    Ok(())
}

#[op_tiling(Rules)]
fn rules(
    #[input(dtype = [F16, F32], rank = 2..5, format = [ND, FRACTAL_NZ], nonempty)] x: Tensor,
    #[input(rank = 1, shape = [x.dim(-1)])] _gamma: Option<Tensor>,
) -> Result<Plan<Seen>> {
    let [format, origin_format] = [x.format(), x.origin_format()].map(|it| it.code().into());
    report([x.rank() as i64, format, x.origin_shape().len() as i64, origin_format])
}

#[test]
fn storage_and_origin_are_both_seen() -> Result<()> {
    let mut x = TensorDesc::new(F16, [1, 2, 16, 16]);
    (x.format, x.origin_shape) = (Format::FRACTAL_NZ, Some(vec![32, 16]));
    assert_eq!(seen(&call("Rules").operand("x", x)?), [4, 29, 2, 2]);
    Ok(())
}

#[test]
fn each_rule_refuses_with_its_culprit() -> Result<()> {
    let of = |dtype, shape: &[i64]| call("Rules").tensor("x", dtype, shape).unwrap();
    for (call, expected) in [
        (of(I8, &[2, 2]), "x: dtype is int8, but must be float32 or float16"),
        (of(F16, &[2]), "x: rank of [2] is 1, but must be from 2 to 4"),
        (of(F16, &[1; 5]), "x: rank of [1, 1, 1, 1, 1] is 5, but must be from 2 to 4"),
        (of(F16, &[2, 0]), "x: shape is [2, 0], but no dim may be 0"),
        (of(F16, &[2, -1]), "x: shape is [2, -1], but every dim must be known and not negative"),
        (
            of(F16, &[2, 3]).tensor("gamma", F32, [2])?,
            "gamma, x: shape is [2], but must be [3] to agree with x",
        ),
    ] {
        assert_eq!(refusal(&call), expected);
    }
    let mut call = of(F16, &[2, 2]);
    call.inputs[0][0].format = Format::NCHW;
    assert_eq!(refusal(&call), "x: format is NCHW, but must be ND or FRACTAL_NZ");
    Ok(())
}

#[op_tiling(Outputs)]
fn outputs(
    #[input] x: Tensor,
    #[output(shape = x, dtype = dst_type)] y: Tensor,
    #[output(shape = (y.leading(1), [2]), dtype = F32, written = with_stats)] stats: Tensor,
    #[output(shape = x, dtype = Bool)] mask: Option<Tensor>,
    #[output(dtype = x)] pieces: TensorList,
    #[attr(default = I8)] dst_type: DType,
    #[attr(default = true)] with_stats: bool,
) -> Result<Plan<Seen>> {
    report([y.bytes(), stats.elements(), mask.is_some().into(), pieces.len() as i64])
}

fn inferred(call: &Call) -> Result<Vec<String>> {
    let tiler = call.operator.prepare(&call.setup)?;
    let outputs = call.with_operands(|inputs, outputs| tiler.infer(inputs, outputs))?;
    let tensors = outputs.iter().filter(|output| output.written).flat_map(|it| &it.tensors);
    Ok(tensors.map(TensorDesc::to_string).collect())
}

#[test]
fn absent_outputs_are_inferred() -> Result<()> {
    let call = call("Outputs").tensor("x", F16, [3, 5])?;
    assert_eq!(seen(&call), [15, 6, 0, 0]);
    assert_eq!(inferred(&call)?, ["int8[3, 5]", "float32[3, 2]"]);
    assert_eq!(inferred(&call.attr("dst_type", I32).attr("with_stats", false))?, ["int32[3, 5]"]);
    Ok(())
}

#[test]
fn given_outputs_are_checked_if_written() -> Result<()> {
    let base = call("Outputs").tensor("x", F16, [3, 5])?;
    let with = |name, dtype, shape: &[i64]| base.clone().tensor(name, dtype, shape).unwrap();
    let all = with("y", I8, &[3, 5]).tensor("mask", Bool, [3, 5])?.tensor("pieces", F16, [1])?;
    assert_eq!(seen(&all), [15, 6, 1, 1]);
    for (call, expected) in [
        (with("y", I8, &[5, 3]), "y, x: shape is [5, 3], but must be [3, 5] to agree with x"),
        (
            with("y", U8, &[3, 5]),
            "y, dst_type: dtype is uint8, but must be int8 to agree with dst_type",
        ),
        (with("stats", F16, &[3, 2]), "stats: dtype is float16, but must be float32"),
        (with("mask", Bool, &[3]), "mask, x: shape is [3], but must be [3, 5] to agree with x"),
    ] {
        assert_eq!(refusal(&call), expected);
    }
    assert_eq!(seen(&with("stats", F16, &[9]).attr("with_stats", false)), [15, 9]);
    Ok(())
}

#[op_tiling(Axes)]
fn axes(
    #[input(rank = 1.., shape = (x.leading(1), [x.dim(x.rank() - 1)]))] x: Tensor,
    #[attr] axis: i64,
) -> Result<Plan<Seen>> {
    report([x.dim_or_one(axis), x.trailing(2).iter().product(), x.dim(axis), x.dtype().size()])
}

#[test]
fn a_missing_axis_or_a_size_under_a_byte_is_the_operators_bug() -> Result<()> {
    let on =
        |dtype, shape: &[i64], axis: i64| call("Axes").attr("axis", axis).tensor("x", dtype, shape);
    assert_eq!(seen(&on(F32, &[2, 3, 5], -3)?), [2, 15, 2, 4]);
    assert_eq!(refusal(&on(F32, &[], 0)?), "x: rank of [] is 0, but must be at least 1");
    for (call, expected) in [
        (on(F32, &[4, 8], 2)?, "`x` has the shape [4, 8], so it has no axis 2"),
        (on(F32, &[4, 8], i64::MIN)?, "so it has no axis -9223372036854775808"),
        (on(I4, &[4, 8], 0)?, "int4 has 4 bits, so no `size()` in bytes"),
    ] {
        let error = call.plan().unwrap_err();
        assert!(error.kind() == ErrorKind::Bug && error.message().contains(expected), "{error}");
    }
    assert_eq!([I4.bytes(3), DType::F6E2M3.bytes(9), F32.bytes(i64::MAX)], [2, 7, i64::MAX]);
    Ok(())
}

#[op_tiling(Unwritten, kernel = writes_anyway)]
fn unwritten(#[output(shape = [4], dtype = F32, written = false)] y: Tensor) -> Result<Plan<Seen>> {
    report([])
}

fn writes_anyway(core: &mut Core, _: &Seen, (): ()) -> Result<()> {
    core.write("y", 0..4)
}

#[test]
fn a_kernel_may_not_write_an_output_that_is_not_checked() -> Result<()> {
    assert_eq!(
        call("Unwritten").verify()?.to_string(),
        "bounds: core 0: writes elements 0..4 of y: declared not `written` in this call"
    );
    Ok(())
}
