//! Addresses that depend on values, and tensor lists.

use std::sync::LazyLock;

use tiling_core::op::Arity;
use tiling_core::verify::FindingKind::*;
use tiling_core::{DType, TensorDesc};
use tiling_trace::{Argument, Kernel};

use crate::rig::{Case, Expect, floats, kernel, one};

static PICK: LazyLock<Kernel> = LazyLock::new(|| kernel("gather.cpp"));

/// Four rows of 8 on two cores.
fn pick(key: u64, indices: Option<[i32; 4]>) -> Case {
    let mut tensor = TensorDesc::new(DType::I32, [4]);
    tensor.value = indices.map(|all| all.map(i32::to_le_bytes).concat());
    let inputs = vec![one("x", floats(32)), one("indices", tensor)];
    Case { inputs, per_core: 2, ..Case::new(key, 32, 2, 8) }
}

#[test]
fn given_values_are_followed() {
    pick(0, Some([3, 3, 0, 1])).on(&PICK).is_clean();
    pick(0, Some([3, 3, 0, 4])).on(&PICK).finds(Bounds, 1, "load", "elements 32..40 of x");
    pick(1, Some([3, 2, 0, 1])).on(&PICK).is_clean();
    pick(1, Some([3, 2, 0, 2])).on(&PICK).finds(Overlap, 1, "store", "elements 16..24 of y");
}

#[test]
fn without_values_it_says_that_it_followed_one_path() {
    for case in [pick(0, None), pick(1, None), pick(2, Some([3, 2, 0, 1]))] {
        let report = case.on(&PICK);
        assert!(report.finds(Warning, 0, "index", "followed one path").is_ok(), "{report}");
    }
}

#[test]
fn a_fault_that_no_value_changes_stays_one() {
    Case { blocks: 1, ..pick(0, None) }.on(&PICK).finds(Gap, 0, "store", "elements 16..32 of y");
}

#[test]
fn an_output_may_be_written_in_part() {
    let case = Case { outputs: vec![one("y", floats(80))], ..pick(1, Some([9, 2, 0, 1])) };
    assert_eq!(case.on(&PICK).faults().next().unwrap().kind, Gap);
    case.on(&kernel("gather.cpp").partial("y")).is_clean();
    let mistyped = case.try_on(&kernel("gather.cpp").partial("z")).unwrap_err().to_string();
    assert!(mistyped.contains("`z`") && mistyped.contains("`y`"), "{mistyped}");
}

#[test]
fn a_scatter_in_place_may_leave_gaps() {
    let mut case = pick(1, Some([9, 2, 0, 1]));
    (case.inputs[0], case.outputs[0]) = (one("x", floats(80)), one("x", floats(80)));
    let report = case.on(&PICK);
    assert!(report.finds(Warning, 0, "store", "elements 24..72 of x").is_ok(), "{report}");
}

#[test]
fn each_tensor_of_a_list_is_covered() {
    let shapes: [&[i64]; 4] = [&[3, 5], &[], &[0], &[2, 2, 4]];
    let list = |name| {
        vec![Argument::new(
            name,
            Arity::Dynamic,
            shapes.map(|it| TensorDesc::new(DType::F32, it)).into(),
        )]
    };
    let (case, lists) = (
        Case { inputs: list("x"), outputs: list("y"), ..Case::new(0, 4, 3, 16) },
        kernel("lists.cpp"),
    );
    case.on(&lists).is_clean();
    assert_eq!(
        Case { total: 3, ..case.clone() }.on(&lists).to_string(),
        "gap: no core writes elements 0..16 of y[3]"
    );
    Case { total: 5, ..case }.on(&lists).finds(Bounds, 1, "list", "tensor 4 of a list of 4");
}
