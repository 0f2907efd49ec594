//! Copies, buffers and integers on one classic core at a time.

use std::sync::LazyLock;

use tiling_core::verify::FindingKind::*;
use tiling_core::{DType, TensorDesc};
use tiling_trace::Kernel;

use crate::rig::{Case, Expect, floats, kernel, line, one};

static DOUBLE: LazyLock<Kernel> = LazyLock::new(|| kernel("double.cpp"));

#[test]
fn a_gap() {
    let right = Case::new(0, 1000, 8, 64);
    right.on(&DOUBLE).is_clean();
    Case { per_core: 124, ..right.clone() }.on(&DOUBLE).finds(
        Gap,
        7,
        "store",
        "no core writes elements 992..1000 of y",
    );
    let nothing = Case { total: 0, ..right }.on(&DOUBLE);
    assert_eq!(nothing.to_string(), "gap: no core writes elements 0..1000 of y");
}

#[test]
fn an_overlap() {
    let right = Case::new(2, 256, 4, 64);
    right.on(&DOUBLE).is_clean();
    let words = format!("elements 60..64 of y, which core 0 writes too, at {}", line("store"));
    Case { per_core: 60, ..right }.on(&DOUBLE).finds(Overlap, 1, "store", &words);
}

#[test]
fn strided_writes() {
    let right = Case { per_core: 10, buffer_bytes: 4096, ..Case::new(12, 40 * 50, 4, 40) };
    right.on(&DOUBLE).is_clean();
    Case { per_core: 9, ..right }.on(&DOUBLE).finds(Gap, 3, "columns", "elements 36..40 of y");
}

#[test]
fn reads_and_writes_outside_a_tensor() {
    let report = Case { total: 1001, per_core: 126, ..Case::new(0, 1000, 8, 64) }.on(&DOUBLE);
    report.finds(Bounds, 7, "load", "reads elements 946..1001 of x, which has 1000");
    report.finds(Bounds, 7, "store", "writes elements 946..1001 of y, which has 1000");
    assert_eq!(report.findings.len(), 2, "{report}");
}

#[test]
fn an_absent_input_that_is_read() {
    let mut case = Case::new(0, 64, 1, 64);
    case.inputs[0].tensors.clear();
    case.on(&DOUBLE).finds(Bounds, 0, "load", "in no tensor");
}

#[test]
fn a_workspace_that_is_too_small() {
    let right = Case { workspace: (16 << 20) + 4000, ..Case::new(10, 1000, 2, 512) };
    right.on(&DOUBLE).is_clean();
    Case { workspace: right.workspace - 1, ..right.clone() }.on(&DOUBLE).finds(
        Workspace,
        1,
        "store",
        "which has 16781215",
    );
    Case { workspace: 4000, ..right }.on(&DOUBLE).finds(
        Workspace,
        0,
        "store",
        "take the first 16777216",
    );
}

#[test]
fn buffers_that_do_not_fit_ub() {
    // UB has 196,352 bytes, and each of the four buffers is rounded up to 32.
    let right = Case { buffer_bytes: 49_088, ..Case::new(0, 1000, 8, 64) };
    let report = right.on(&DOUBLE);
    report.is_clean();
    assert_eq!(report.cores[0].stages[0].bytes(), 196_352);
    Case { buffer_bytes: 49_089, ..right.clone() }.on(&DOUBLE).finds(
        Warning,
        0,
        "out",
        "from 196352 on for Matmul",
    );
    Case { buffer_bytes: 49_153, ..right }.on(&DOUBLE).finds(
        Ub,
        0,
        "out",
        "makes 196736, but UB has 196352",
    );
}

#[test]
fn a_buffer_that_does_not_fit_its_pool() {
    let right = Case::new(16, 1000, 2, 64);
    right.on(&DOUBLE).is_clean();
    Case { buffer_bytes: 224, ..right }.on(&DOUBLE).finds(Ub, 0, "pool", "its pool has 224");
}

#[test]
fn a_copy_that_loses_part_of_a_block() {
    Case::new(1, 1280, 40, 32).on(&DOUBLE).is_clean();
    Case::new(1, 1000, 40, 32).on(&DOUBLE).finds(
        Alignment,
        0,
        "blocks",
        "loses the last 4 of 100 bytes",
    );
}

#[test]
fn a_misaligned_address() {
    let case = |tile| Case { buffer_bytes: 1024, ..Case::new(3, 1000, 2, tile) };
    case(24).on(&DOUBLE).is_clean();
    case(25).on(&DOUBLE).finds(Alignment, 0, "behind", "uses byte 100 of the buffer");
}

#[test]
fn a_copy_past_a_buffer_into_a_queue() {
    Case { buffer_bytes: 224, ..Case::new(0, 1000, 8, 64) }.on(&DOUBLE).finds(
        Buffer,
        0,
        "load",
        "into a queue that is in use",
    );
}

#[test]
fn an_overrun_that_spoils_a_neighbour() {
    Case::new(4, 1000, 2, 64).on(&DOUBLE).is_clean();
    Case::new(4, 1000, 2, 40).on(&DOUBLE).finds(
        Buffer,
        0,
        "repeats",
        "over 96 bytes of the next that are then read",
    );
}

#[test]
fn an_overrun_into_an_idle_neighbour_is_a_warning() {
    let report = Case::new(5, 1000, 2, 40).on(&DOUBLE);
    report.finds(
        Warning,
        0,
        "idle",
        &format!("writes bytes 0..256 of the buffer of 160 bytes from {}", line("scratch")),
    );
    assert!(report.is_ok(), "{report}");
}

#[test]
fn an_overrun_past_the_end_of_ub() {
    let case = |tile| Case { buffer_bytes: 190_000, ..Case::new(3, 100_000, 1, tile) };
    case(23_744).on(&DOUBLE).is_clean();
    case(24_584).on(&DOUBLE).finds(Buffer, 0, "behind", "outside UB");
}

#[test]
fn a_tensor_that_the_kernel_places_itself() {
    let case = |tile| Case { buffer_bytes: 190_000 / 32 * 32, ..Case::new(17, 4000, 1, tile) };
    case(1656).on(&DOUBLE).is_clean();
    case(1657).on(&DOUBLE).finds(Buffer, 0, "store", "outside UB");
}

#[test]
fn a_length_that_does_not_fit_its_parameter() {
    Case::new(6, 16_383, 1, 16_383).on(&DOUBLE).is_clean();
    Case::new(6, 16_385, 1, 16_385).on(&DOUBLE).finds(
        Wrap,
        0,
        "length",
        "passes 65540 for a parameter of 16 bits",
    );
}

#[test]
fn a_signed_offset_that_wraps() {
    Case::new(7, 32 << 26, 32, 1 << 15).on(&DOUBLE).is_clean();
    Case::new(7, 33 << 26, 33, 1 << 15).on(&DOUBLE).finds(
        Wrap,
        32,
        "signed",
        "32 * 67108864 does not fit int32_t",
    );
}

/// Any compiler shows what comes of it.
#[test]
fn an_unsigned_offset_that_wraps() {
    Case::new(8, 32 << 27, 32, 1 << 15).on(&DOUBLE).is_clean();
    Case::new(8, 33 << 27, 33, 1 << 15).on(&DOUBLE).finds(
        Overlap,
        32,
        "store",
        "which core 0 writes too",
    );
}

#[test]
#[ignore = "needs clang"]
fn clang_names_the_unsigned_product_that_wraps() {
    let report = Case::new(8, 33 << 27, 33, 1 << 15).on(&kernel("double.cpp").compiler("clang++"));
    report.finds(Wrap, 32, "unsigned", "32 * 134217728 does not fit uint32_t");
}

#[test]
fn a_key_without_a_kernel() {
    Case::new(99, 1000, 8, 64).on(&DOUBLE).finds(Key, 0, "keys", "the key 99");
}

#[test]
fn a_division_by_zero() {
    let right = Case::new(9, 1024, 2, 64);
    right.on(&DOUBLE).is_clean();
    Case { tile: 0, ..right }.on(&DOUBLE).finds(Crash, 0, "divide", "divides by zero");
}

#[test]
fn an_endless_loop() {
    let report = Case { tile: 0, ..Case::new(3, 1000, 2, 8) }.on(&DOUBLE);
    let hang = report.faults().next().unwrap();
    // It is stopped on any line of the loop.
    assert_eq!((hang.kind, hang.core), (Hang, Some(0)), "{report}");
    assert!(
        ["split.h:", "double.cpp:"].iter().any(|file| hang.message.starts_with(file)),
        "{report}"
    );
}

#[test]
fn a_queue_whose_buffers_are_never_freed() {
    Case::new(13, 128, 2, 64).on(&DOUBLE).is_clean();
    Case::new(13, 130, 2, 64).on(&DOUBLE).finds(
        Hang,
        0,
        "unfreed",
        "all 1 of the queue are in use",
    );
}

#[test]
fn what_is_not_modelled_is_not_ok() {
    Case::new(14, 8, 8, 8).on(&DOUBLE).finds(Unsupported, 0, "pointer", "a plain pointer");
    Case::new(15, 8, 8, 8).on(&DOUBLE).finds(Unsupported, 0, "unmodelled", "IBSet");
    let report = Case { soc: "Ascend310P3", ..Case::new(0, 8, 1, 8) }.on(&DOUBLE);
    assert!(report.to_string().starts_with("unsupported: Ascend310P3"), "{report}");
}

#[test]
fn each_dtype_has_its_build() {
    let halves = TensorDesc::new(DType::F16, [1000]);
    let case = Case { inputs: vec![one("x", halves.clone())], ..Case::new(0, 1000, 8, 64) };
    Case { outputs: vec![one("y", halves)], ..case.clone() }.on(&DOUBLE).is_clean();
    case.on(&DOUBLE).finds(Gap, 7, "store", "elements 500..1000 of y");
}

#[test]
fn a_huge_tensor_leaves_one_region_a_core() {
    for key in [0, 11] {
        let report = Case::new(key, 1 << 28, 8, 1 << 13).on(&DOUBLE);
        report.is_clean();
        assert!(report.cores.iter().all(|core| core.touches.len() == 1));
    }
}

#[test]
fn more_blocks_than_cores_are_all_traced() {
    let right = Case::new(0, 8000, 1000, 8);
    assert!(right.on(&DOUBLE).is_ok());
    Case { outputs: vec![one("y", floats(8001))], ..right }.on(&DOUBLE).finds(
        Gap,
        999,
        "store",
        "8000..8001",
    );
}
