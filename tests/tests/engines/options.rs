//! Each option of the engines, and each way to misuse one.

use tiling_core::prelude::*;
use tiling_core::sweep::Sweep;
use tiling_engines::*;

use crate::operators::{BlendKey, StepTilingData};
use crate::{call, refusal, tensor, view};

fn blend(start: &[i64], end: &[i64]) -> tiling_core::Call {
    call("Blend", [start, end, &[1]].map(|shape| tensor(F32, shape)))
}

#[test]
fn rows_follow_the_order_of_loads_and_other_inputs_keep_their_own() -> Result<()> {
    let data: BroadcastBaseTilingData<3, 2> = blend(&[6, 1], &[5]).plan()?.read()?;
    assert_eq!(data.input_brc_dims.map(|dims| [dims[0], dims[1]]), [[1, 5], [6, 1]]);
    assert_eq!(data.input_brc_strides.map(|strides| [strides[0], strides[1]]), [[0, 1], [1, 0]]);
    assert_eq!(data.input_dims, [[0, 0], [0, 0], [1, 1]]);
    Ok(())
}

#[test]
fn scalars_are_packed_without_padding() -> Result<()> {
    let data: BroadcastOneDimTilingData = blend(&[100], &[100]).plan()?.read()?;
    assert_eq!(data.scalar_data.map(|byte| byte.0)[..6], [1, 0, 0, 0, 0x40, 0]);
    assert_eq!(data.scalar_flag, 0b100);
    Ok(())
}

#[test]
fn a_forced_expansion_has_its_own_buffers_and_the_key_its_own_parts() -> Result<()> {
    let plan = blend(&[1 << 20, 1], &[1000]).attr("in_ub", true).plan()?;
    assert_eq!(plan.key::<BlendKey>()?, BlendKey { sch_mode: Mode::Ub2, in_ub: true });
    assert_eq!(plan.launch.tiling_key, 3 | 1 << 16);
    let elements = plan.read::<BroadcastBaseTilingData<3, 2>>()?.elem_num;
    assert_eq!(elements, (253_952 / (9 * 4)).align_down(64));
    Ok(())
}

#[test]
fn a_reshaped_input_must_be_contiguous() -> Result<()> {
    let scale_rows = |scales| {
        let mut call = call("ScaleRows", [tensor(F16, &[1]), tensor(F16, &[16, 16]), scales]);
        call.inputs[0].clear();
        call
    };
    let plan = scale_rows(tensor(F16, &[16])).plan()?;
    assert_eq!(plan.read::<BroadcastBaseTilingData<2>>()?.input_brc_strides[1][..2], [1, 0]);
    assert_eq!(
        (plan.key::<NddmaKey>()?.sch_mode, plan.launch.workspaces()),
        (Mode::Nddma, &[0][..])
    );
    let refused = refusal(&scale_rows(view(F16, &[16], &[2])));
    assert!(refused.starts_with("scales: ") && refused.ends_with("a dense [16, 1]"), "{refused}");
    Ok(())
}

#[test]
fn an_elementwise_kernel_takes_dense_inputs_of_the_outputs_size() -> Result<()> {
    let step =
        |weights, gradient| call("Step", [weights, tensor(F32, &[1]), tensor(F32, gradient)]);
    let data: StepTilingData = step(tensor(F32, &[50, 100]), &[5000]).plan()?.read()?;
    assert_eq!((data.decay, data.base_tiling.ub_former), (0.5, 253_952 / (8 * 4)));
    assert!(refusal(&step(tensor(F32, &[5000]), &[1])).starts_with("gradient, updated: "));
    assert!(refusal(&step(view(F32, &[5000], &[2]), &[5000])).starts_with("weights: "));
    Ok(())
}

#[test]
fn an_authors_mistakes_are_named() {
    for (mistake, message) in [
        ("scalars", "the call has 0 scalars, but its `Dag` has 1"),
        ("loads", "the DAG loads input 1, but the engine has 1"),
        ("widths", "unlike 3..=4"),
        ("key", "the first part of `MistakenKey` must be the mode"),
    ] {
        let said = refusal(&call("Mistaken", [tensor(F32, &[8])]).attr("mistake", mistake));
        assert!(said.contains(message), "{said}");
    }
}

#[test]
fn nine_axes_are_one_too_many() {
    let alternating = |rank, first| {
        tensor(F32, &Vec::from_iter((0..rank).map(|axis: i64| 1 + (axis + first) % 2)))
    };
    let add = |rank| call("Add", [alternating(rank, 0), alternating(rank, 1)]);
    assert!(add(8).verify().unwrap().is_ok());
    assert!(refusal(&add(9)).starts_with("x1, y: broadcasting to [2, 2, "));
}

#[test]
fn an_infinite_attr_of_exp_is_not_taken_for_its_default() -> Result<()> {
    for attr in ["base", "scale", "shift"] {
        let plan = call("Exp", [tensor(F32, &[8])]).attr(attr, f32::INFINITY).plan()?;
        assert_eq!(plan.launch.tiling_key, 4, "{attr}");
    }
    Ok(())
}

#[test]
fn operators_with_these_options_pass_a_sweep() -> Result<()> {
    for operator in ["Blend", "ScaleRows", "Step"] {
        let summary = Sweep::new(operator)?.calls(500).run();
        assert!(summary.passed(), "{summary}");
    }
    Ok(())
}
