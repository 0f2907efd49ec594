//! What follows from the signatures of the stock operators: inference, and an `OpDef`'s columns.

use tiling_core::prelude::*;
use tiling_core::{Call, TensorDesc};
use tiling_ops as _;

fn inferred(operator: &str, inputs: &[(DType, &[i64])]) -> Result<String> {
    let mut call = Call::new(operator, "Ascend910B3")?;
    call.inputs =
        inputs.iter().map(|&(dtype, shape)| vec![TensorDesc::new(dtype, shape)]).collect();
    let outputs = call.with_operands(|inputs, _| call.operator.infer(&[], inputs))?;
    Ok(Vec::from_iter(outputs.iter().map(|output| output.tensors[0].to_string())).join(" "))
}

#[test]
fn unknown_dims_are_carried_through_exactly() -> Result<()> {
    for (operator, x, expected) in [
        ("OnesLike", &[-1, 7][..], "float16[-1, 7]"),
        ("OnesLike", &[-2], "float16[-2]"),
        ("GeluQuant", &[3, -1, 96], "int8[3, -1, 96] float32[3, -1]"),
        ("GeluQuant", &[3, -1], "int8[3, -1] float32[3]"),
        ("GeluQuant", &[-2], "int8[-2] float32[-2]"),
        ("DynamicBlockQuant", &[-1, 5, 300], "float8_e5m2[-1, 5, 300] float32[-1, 5, 3]"),
        ("DynamicBlockQuant", &[5, -1], "float8_e5m2[5, -1] float32[5, -1]"),
    ] {
        assert_eq!(inferred(operator, &[(F16, x)])?, expected);
    }
    let hc_pre = |x| inferred("HcPre", &[(Bf16, x), (F32, &[24, -1]), (F32, &[3]), (F32, &[-2])]);
    assert_eq!(
        hc_pre(&[2, -1, 4, 64])?,
        "bfloat16[2, -1, 64] float32[2, -1, 4] float32[2, -1, 4, 4]"
    );
    assert_eq!(hc_pre(&[9, -1, -1])?, "bfloat16[9, -1] float32[9, 4] float32[9, 4, 4]");
    Ok(())
}

/// The counts are those of CANN's `OpDef`s, but for the two columns with a float32 scale that CANN's
/// tiling of `GeluQuant` takes on Ascend910B, and its `OpDef` does not list.
#[test]
fn each_column_is_a_call_that_is_planned() -> Result<()> {
    for (operator, soc, count) in [
        ("OnesLike", "Ascend910B3", 7),
        ("GeluQuant", "Ascend910B3", 3 + 2),
        ("GeluQuant", "Ascend950PR_9589", 20),
        ("GeluQuant", "KirinX90", 2),
        ("DynamicBlockQuant", "Ascend910B3", 2),
        ("DynamicBlockQuant", "Ascend950PR_9589", 12),
    ] {
        let empty = Call::new(operator, soc)?;
        let columns = empty.operator.columns(empty.setup.platform.family)?;
        assert_eq!(columns.len(), count, "{operator} on {soc}");
        for column in columns {
            let mut call = empty.clone();
            let (inputs, outputs) = column.dtypes.split_at(call.operator.signature().inputs.len());
            let shapes = [vec![4, 128], vec![128], vec![128]];
            call.inputs = inputs
                .iter()
                .zip(shapes)
                .map(|(&dtype, shape)| vec![TensorDesc::new(dtype, shape)])
                .collect();
            if operator != "OnesLike" {
                let rounding = if outputs[0] == HiF8 { "round" } else { "rint" };
                call = call.attr("dst_type", outputs[0]).attr("round_mode", rounding);
            }
            call.plan()?;
        }
    }
    assert_eq!(Call::new("HcPre", "Ascend910B3")?.operator.columns(Family::Ascend950)?.len(), 1);
    Ok(())
}
