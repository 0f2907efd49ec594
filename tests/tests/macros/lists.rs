//! Rules that name a list or an optional input.

use tiling_core::prelude::*;
use tiling_core::{Call, TensorDesc};

use crate::{Seen, call, refusal, report, seen};

#[op_tiling(Foreach)]
fn foreach(
    #[input] xs: TensorList,
    #[input(dtype = others.get(0), shape = xs)] others: TensorList,
    #[input] scale: Option<Tensor>,
    #[input(dtype = scale, shape = scale)] offset: Option<Tensor>,
    #[output(dtype = I64, shape = xs)] counts: TensorList,
    #[output(dtype = xs, shape = counts)] ys: TensorList,
) -> Result<Plan<Seen>> {
    report([counts, ys].map(|list| list.iter().map(Tensor::bytes).sum()))
}

fn with(call: Call, name: &str, tensors: &[(DType, &[i64])]) -> Call {
    tensors.iter().try_fold(call, |call, &(dtype, shape)| call.tensor(name, dtype, shape)).unwrap()
}

fn two() -> Call {
    with(call("Foreach"), "xs", &[(F16, &[2, 3]), (F32, &[5])])
}

fn paired() -> Call {
    with(two(), "others", &[(I8, &[2, 3]), (I8, &[5])])
}

#[test]
fn a_list_that_is_left_out_is_inferred_from_another() -> Result<()> {
    let call = paired();
    assert_eq!(seen(&call), [88, 32]);
    let tiler = call.operator.prepare(&call.setup)?;
    let outputs = call.with_operands(|inputs, outputs| tiler.infer(inputs, outputs))?;
    let tensors = outputs.iter().flat_map(|output| &output.tensors).map(TensorDesc::to_string);
    assert_eq!(Vec::from_iter(tensors), ["int64[2, 3]", "int64[5]", "float16[2, 3]", "float32[5]"]);

    let mut given = call;
    given.inputs.resize(4, Vec::new());
    given.outputs = outputs.into_iter().map(|output| output.tensors).collect();
    assert_eq!(seen(&given), [88, 32]);
    given.outputs[1].swap(0, 1);
    assert!(refusal(&given).starts_with("ys, xs: tensor 0: dtype is float32, but must be float16"));
    assert_eq!(seen(&crate::call("Foreach")), [0, 0]);
    Ok(())
}

#[test]
fn lists_pair_up_by_position() {
    let huge: &[(DType, &[i64])] = &[(I8, &[1 << 60])];
    for (call, expected) in [
        (two(), "others, xs: is a list of 0, but must be one of 2 to agree with xs"),
        (
            with(two(), "others", &[(I8, &[2, 3]), (I8, &[6])]),
            "others, xs: tensor 1: shape is [6], but must be [5] to agree with xs",
        ),
        (
            with(two(), "others", &[(I8, &[2, 3]), (U8, &[5])]),
            "others: tensor 1: dtype is uint8, but must be int8",
        ),
        (
            with(paired(), "counts", &[(I64, &[2, 3])]),
            "counts, xs: is a list of 1, but must be one of 2 to agree with xs",
        ),
        (
            with(with(call("Foreach"), "xs", huge), "others", huge),
            "counts: tensor 0: shape is [1152921504606846976], but its size as int64 must be under \
             2^63 bytes",
        ),
    ] {
        assert_eq!(refusal(&call), expected);
    }
}

#[test]
fn an_absent_input_asks_nothing_of_another() {
    let offset = with(paired(), "offset", &[(F16, &[7])]);
    assert_eq!(seen(&offset), [88, 32]);
    assert_eq!(seen(&with(offset.clone(), "scale", &[(F16, &[7])])), [88, 32]);
    assert_eq!(
        refusal(&with(offset, "scale", &[(F16, &[1])])),
        "offset, scale: shape is [7], but must be [1] to agree with scale"
    );
}
