//! Arch35 and template keys.

use std::sync::LazyLock;

use tiling_core::verify::FindingKind::*;
use tiling_core::{DType, TensorDesc};
use tiling_trace::Kernel;

use crate::rig::{Case, Expect, floats, kernel, one};

static TWICE: LazyLock<Kernel> = LazyLock::new(|| kernel("registers.cpp"));

fn on_950(key: u64, total: i64, blocks: u32, tile: i64) -> Case {
    Case { soc: "Ascend950PR_9589", ..Case::new(key, total, blocks, tile) }
}

#[test]
fn the_key_chooses_the_template_arguments() {
    on_950(0, 1000, 3, 100).on(&TWICE).is_clean();
    let halves = || TensorDesc::new(DType::F16, [1000]);
    let (inputs, outputs) = (vec![one("x", halves())], vec![one("y", halves())]);
    Case { inputs, outputs, ..on_950(1 << 8, 1000, 3, 100) }.on(&TWICE).is_clean();
    // The sixth way is declared, but not selected.
    let report = on_950(5, 1000, 3, 100).on(&TWICE);
    assert_eq!(report.to_string(), "key: no ASCENDC_TPL_SEL of the kernel selects the key 5");
}

#[test]
fn a_store_of_a_whole_vector_past_the_end_of_ub() {
    // The two buffers fill UB but for 64 bytes, and are no multiple of a vector.
    let tile = 253_952 / 8 - 8;
    let roomy = |key| Case { buffer_bytes: 4 * tile, ..on_950(key, tile, 1, tile) };
    roomy(0).on(&TWICE).is_clean();
    roomy(1).on(&TWICE).finds(Warning, 0, "vector", "of the buffer of 126944 bytes");
    let full = |key| Case {
        buffer_bytes: 4 * tile + 32,
        total: tile + 9,
        per_core: tile + 9,
        tile: tile + 9,
        ..roomy(key)
    };
    full(1).on(&TWICE).finds(Buffer, 0, "vector", "outside UB");
}

#[test]
fn a_loop_mode_repeats_a_copy() {
    let right = Case { per_core: 10, ..on_950(2, 640, 1, 64) };
    right.on(&TWICE).is_clean();
    Case { per_core: 9, ..right }.on(&TWICE).finds(Gap, 0, "store", "elements 576..640");
}

#[test]
fn a_copy_of_several_axes() {
    let right = Case { per_core: 8, buffer_bytes: 544, ..on_950(3, 128, 1, 16) };
    right.on(&TWICE).is_clean();
    Case { inputs: vec![one("x", floats(127))], ..right }.on(&TWICE).finds(
        Bounds,
        0,
        "axes",
        "elements 0..128 of x",
    );
}

#[test]
fn a_view_reaches_as_far_as_its_strides() {
    let with_pitch = |pitch| {
        let mut view = TensorDesc::new(DType::F32, [2, 4]);
        view.strides = Some(vec![pitch, 1]);
        Case {
            inputs: vec![one("x", view)],
            per_core: 8,
            buffer_bytes: 544,
            ..on_950(3, 128, 1, 16)
        }
    };
    with_pitch(124).on(&TWICE).is_clean();
    with_pitch(123).on(&TWICE).finds(Bounds, 0, "axes", "which has 127");
}

#[test]
fn simt_is_unsupported() {
    on_950(4, 32, 1, 32).on(&TWICE).finds(Unsupported, 0, "threads", "SIMT");
}
