//! The engines' descriptions notice a spoiled plan, in every struct.

use tiling_core::Call;
use tiling_core::DType::F4E2M1;
use tiling_core::prelude::*;
use tiling_core::verify::{FindingKind, verify};

use crate::{call, tensor, view};

/// The report for the call's plan with `change` added to the first four bytes of `field`.
fn spoiled(call: &Call, field: &str, change: i32) -> Vec<FindingKind> {
    let mut plan = call.plan().unwrap();
    let fields = plan.strategy.data().fields;
    let offset = fields.iter().find(|it| it.rust_name == field).expect(field).offset;
    let bytes: &mut [u8; 4] = plan.data[offset..].first_chunk_mut().unwrap();
    *bytes = (i32::from_le_bytes(*bytes) + change).to_le_bytes();
    let report = verify(call, &plan.launch, &plan.data).unwrap();
    report.findings.iter().map(|finding| finding.kind).collect()
}

#[test]
fn each_field_that_the_split_depends_on_is_checked() {
    let (matrix, cube) = (|| tensor(F32, &[1000, 3000]), || tensor(F32, &[50, 100, 3000]));
    let tiled = "shape_len ub_split_axis ub_former ub_tail ub_outer block_former block_tail \
                 dim_product_before_ub_inner output_dims output_strides input_brc_strides";
    for (call, size, fields) in [
        (call("Gelu", [matrix()]), 16, "dim0"),
        (
            call("AbsGrad", [matrix(), matrix()]),
            80,
            "ub_former block_former block_num ub_loop_of_former_block ub_loop_of_tail_block \
             ub_tail_of_former_block ub_tail_of_tail_block",
        ),
        (call("Add", [matrix(), matrix()]), 16, "dim_len block_num"),
        (
            call("Axpy", [matrix(), matrix()]).attr("alpha", 2.0f32),
            56,
            "ub_former ub_tail block_num block_former block_tail",
        ),
        (call("Add", [cube(), tensor(F32, &[100, 1])]), 632, tiled),
        (call("Add", [view(F32, &[50, 100, 3000], &[400_000, 4000, 1]), cube()]), 448, tiled),
        (
            call("Add", [view(F32, &[50, 100, 3000], &[300_000, 1, 100]), cube()]),
            456,
            &format!("{tiled} ub_former_last_axis ub_tail_last_axis ub_outer_last_axis"),
        ),
    ] {
        assert_eq!(call.plan().unwrap().data.len(), size, "{call}");
        assert!(call.verify().unwrap().is_ok(), "{call}");
        for field in fields.split_whitespace() {
            assert_ne!(spoiled(&call, field, 1), [], "{field} of {call}");
        }
    }
}

#[test]
fn buffers_and_extras_must_fit_ub() {
    let x = || tensor(I32, &[1000, 3000]);
    let ub = [FindingKind::Ub];
    assert_eq!(spoiled(&call("Sin", [tensor(F32, &[1 << 20])]), "ub_former", 64), ub);
    assert_eq!(spoiled(&call("FloorMod", [x(), x()]), "tile_num", 128)[..1], ub);
    let add = call("Add", [x(), tensor(I32, &[1000, 1])]);
    assert_eq!(spoiled(&add, "elem_num", 64), ub);
    assert_eq!(spoiled(&add, "elem_num", -2000), [FindingKind::Kernel]);
}

#[test]
fn the_last_byte_of_four_bit_elements_may_be_half_used() {
    let zeros = call("ZerosLike", [tensor(F4E2M1, &[7])]);
    assert!(zeros.verify().unwrap().is_ok());
    assert_eq!(spoiled(&zeros, "ub_tail_of_tail_block", 1)[0], FindingKind::Bounds);
    assert_eq!(spoiled(&zeros, "ub_tail_of_tail_block", -1), [FindingKind::Gap]);
}
