//! What the recorded cases do not show of the quant operators: inference, and the edges of mends.

use tiling_core::cpp::Project;
use tiling_core::prelude::*;
use tiling_core::{Call, DType::F4E2M1, TensorDesc};
use tiling_header::Reader;
use tiling_ops::quant_ops::dynamic_quant::{ClassicKey, DynamicQuantTilingData};

const A2: &str = "Ascend910B3";
const A5: &str = "Ascend950PR_9589";

fn inferred(call: Call, x: &[i64]) -> Result<String> {
    let call = call.operand("x", TensorDesc::new(F16, x))?;
    let outputs = call.with_operands(|inputs, _| call.operator.infer(&call.setup.attrs, inputs))?;
    Ok(outputs[1].tensors[0].to_string())
}

fn culprits(call: Result<Call>) -> Vec<String> {
    call.unwrap().plan().unwrap_err().culprits().to_vec()
}

#[test]
fn scales_carry_unknown_dims() -> Result<()> {
    let v2 = |mode| Call::new("DynamicQuantV2", A5).unwrap().attr("quant_mode", mode);
    let mx = |axis| Call::new("DynamicMxQuant", A5).unwrap().attr("axis", axis);
    for (call, x, expected) in [
        (Call::new("DynamicQuant", A2)?, &[3, -1, 96][..], "float32[3, -1]"),
        (v2("pertoken"), &[3, 5, -1], "float32[3, 5]"),
        (v2("pertoken"), &[-2], "float32[-2]"),
        (v2("perchannel"), &[3, -1, 96], "float32[3, 96]"),
        (v2("pertensor"), &[-2], "float32[1]"),
        (mx(-1), &[-1, 65], "float8_e8m0[-1, 2, 2]"),
        (mx(0), &[-1, 65], "float8_e8m0[-1, 65, 2]"),
    ] {
        assert_eq!(inferred(call, x)?, expected);
    }
    Ok(())
}

/// The counts are those of CANN's `OpDef`s.
#[test]
fn each_family_has_canns_columns() -> Result<()> {
    use Family::{Ascend310P, Ascend910B, Ascend950};
    for (operator, counts) in [
        ("DynamicQuant", &[(Ascend910B, 4), (Ascend310P, 1), (Ascend950, 10)][..]),
        ("DynamicQuantV2", &[(Ascend910B, 4), (Ascend310P, 1), (Ascend950, 10)]),
        ("AscendQuantV2", &[(Ascend910B, 6), (Ascend310P, 2), (Ascend950, 15)]),
        ("DynamicMxQuant", &[(Ascend950, 12)]),
    ] {
        for &(family, count) in counts {
            let columns = Call::new(operator, A5)?.operator.columns(family)?;
            assert_eq!(columns.len(), count, "{operator} on {family}");
        }
    }
    Ok(())
}

#[test]
fn a_row_is_sliced_where_its_maximum_would_lose_a_run() -> Result<()> {
    let key = |op, length| Call::new(op, A2)?.tensor("x", Bf16, [1, length])?.plan()?.key();
    assert_eq!(key("DynamicQuant", 16447).ok(), Some(ClassicKey::SingleBf16));
    assert_eq!(key("DynamicQuant", 16448).ok(), Some(ClassicKey::Sliced));
    // The asymmetric kernel finds its maximum in another way.
    assert_eq!(key("DynamicQuantV2", 16448).ok(), Some(ClassicKey::SingleBf16));
    Ok(())
}

#[test]
fn the_count_of_tail_cores_does_not_wrap() -> Result<()> {
    let plan = Call::new("DynamicQuant", "Ascend910B")?.tensor("x", F16, [239, 32])?.plan()?;
    assert_eq!(plan.read::<DynamicQuantTilingData>()?.num_tail_core, 0);
    Ok(())
}

#[test]
fn an_empty_x_has_no_data() -> Result<()> {
    for operator in ["DynamicQuant", "DynamicQuantV2"] {
        let call = Call::new(operator, A5)?.tensor("x", F16, [0, 7168])?;
        let plan = call.plan()?;
        assert_eq!((plan.launch.tiling_key, plan.data.len()), (12, 0));
        assert!(call.verify()?.is_ok());
    }
    Ok(())
}

#[test]
fn only_the_kernel_of_910b_cannot_take_zero_rows() -> Result<()> {
    let call = |soc, shape: [i64; 2]| Call::new("DynamicQuant", soc)?.tensor("x", F16, shape);
    let idle = call("Ascend310P3", [0, 32])?;
    let data = idle.plan()?.read::<DynamicQuantTilingData>()?;
    assert_eq!((data.num_copy_row, data.num_head_core, data.num_tail_times), (8, 0, 0));
    assert!(idle.verify()?.is_ok());
    assert_eq!(culprits(call("Ascend310P3", [0, 0])), ["x"]);
    assert_eq!(culprits(call(A2, [0, 32])), ["x"]);
    Ok(())
}

#[test]
fn only_groups_limit_the_rows_to_31_bits() -> Result<()> {
    let call = |rows: i64| Call::new("DynamicQuant", A2)?.tensor("x", F16, [rows, 8]);
    assert!(call((1 << 32) - 1)?.verify()?.is_ok());
    assert_eq!(culprits(call(1 << 32)), ["x"]);
    let grouped = call(1 << 31)?.tensor("smooth_scales", F16, [2, 8])?;
    assert_eq!(culprits(grouped.tensor("group_index", I32, [2])), ["x"]);
    Ok(())
}

#[test]
fn cores_that_meet_to_pair_scales_run_at_the_same_time() -> Result<()> {
    let call = Call::new("DynamicMxQuant", A5)?.tensor("x", F16, [64, 1024, 8])?;
    let mut plan = call.clone().attr("axis", 1).attr("blocksize", 256).plan()?;
    assert_eq!((plan.launch.tiling_key, plan.launch.schedule_mode), (4099, Some(1)));
    plan.launch.schedule_mode = None;
    let call = call.attr("axis", 1).attr("blocksize", 256);
    assert!(!tiling_core::verify::verify(&call, &plan.launch, &plan.data)?.is_ok());
    Ok(())
}

#[test]
fn short_rows_and_short_pieces_stay_out_of_their_neighbours() -> Result<()> {
    for (rows, cols) in (1..=70).flat_map(|n| [(16, n), (100_003, n), (3, 128 * 300 + n)]) {
        let call = Call::new("AscendQuantV2", "Ascend310P3")?.tensor("x", F16, [rows, cols])?;
        let report = call.tensor("scale", F16, [cols])?.verify()?;
        assert!(report.is_ok(), "{rows} × {cols}: {report}");
    }
    Ok(())
}

#[test]
fn arguments_that_disagree_are_both_blamed() {
    let v2 = |soc| Call::new("DynamicQuantV2", soc)?.tensor("x", F16, [4, 8]);
    let grouped =
        |soc| v2(soc)?.tensor("smooth_scales", F16, [2, 4])?.tensor("group_index", I32, [2]);
    let per_channel = |call: Call| call.attr("quant_mode", "perchannel");
    assert_eq!(culprits(grouped(A5).map(per_channel)), ["group_index", "quant_mode"]);
    assert_eq!(culprits(v2(A2).map(per_channel)), ["quant_mode"]);

    let mx = Call::new("DynamicMxQuant", A5).and_then(|call| call.tensor("x", F16, [4, 7]));
    assert_eq!(culprits(mx.map(|call| call.attr("dst_type", F4E2M1))), ["x", "dst_type"]);

    let per_head = Call::new("AscendQuantV2", "Ascend310P3").and_then(|call| {
        call.attr("axis", -2).tensor("x", F16, [4, 64])?.tensor("scale", F16, [4])
    });
    assert_eq!(culprits(per_head), ["axis", "scale"]);
}

#[test]
fn the_key_without_data_selects_no_struct_of_its_own() -> Result<()> {
    let (operator, folder) =
        (Call::new("DynamicQuantV2", A5)?.operator, tempfile::tempdir().unwrap());
    Project::new(operator, &[Family::Ascend950])?.write(&folder)?;
    let keys = folder.path().join("op_kernel/dynamic_quant_v2_tiling_key.h");
    let keys = Reader::new().read_key(keys).unwrap().unwrap();
    assert_eq!(keys.decode(12).unwrap().tiling_struct, None);
    Ok(())
}

#[test]
fn only_the_older_struct_is_registered_with_cann() -> Result<()> {
    let classes = tiling_core::cpp::registered_classes(Call::new("DynamicQuantV2", A2)?.operator)?;
    let names = Vec::from_iter(classes.iter().map(|(name, layout)| (name.as_str(), layout.name)));
    assert_eq!(names, [("DynamicQuantV2", "DynamicQuantTilingData")]);
    Ok(())
}
