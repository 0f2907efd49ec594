//! Barriers, flags and atomic writes.

use std::sync::LazyLock;

use tiling_core::verify::FindingKind::*;
use tiling_trace::Kernel;

use crate::rig::{Case, Expect, floats, kernel, one};

static SUM: LazyLock<Kernel> = LazyLock::new(|| kernel("sum.cpp"));

fn sum(key: u64, rows: i64, blocks: u32) -> Case {
    let outputs = vec![one("y", floats(64))];
    Case { outputs, schedule_mode: Some(1), ..Case::new(key, rows * 64, blocks, 64) }
}

#[test]
fn cores_may_write_the_same_elements_only_atomically() {
    sum(0, 8, 8).on(&SUM).is_clean();
    sum(2, 8, 8).on(&SUM).finds(Overlap, 1, "store", "elements 0..64 of y");
}

#[test]
fn a_barrier_orders_writes() {
    sum(2, 1, 4).on(&SUM).is_clean();
}

#[test]
fn a_barrier_that_a_core_never_reaches() {
    sum(0, 7, 8).on(&SUM).is_clean();
    sum(1, 7, 8).on(&SUM).finds(Barrier, 0, "barrier", "that core 7 never reaches");
}

#[test]
fn a_barrier_without_its_schedule_mode() {
    Case { schedule_mode: None, ..sum(0, 8, 8) }.on(&SUM).finds(
        Barrier,
        0,
        "barrier",
        "schedule mode",
    );
}

#[test]
fn a_barrier_of_more_blocks_than_cores() {
    sum(0, 40, 40).on(&SUM).is_clean();
    sum(0, 41, 41).on(&SUM).finds(Barrier, 0, "barrier", "41 blocks");
}

#[test]
fn a_mixed_kernel_has_a_cube_core_and_two_vector_cores_a_block() {
    let report = sum(3, 8, 4).on(&SUM);
    report.is_clean();
    assert_eq!(report.cores.len(), 8);
    sum(3, 7, 4).on(&SUM).finds(
        Barrier,
        6,
        "flag",
        "on its cube core: waits for ever for a flag that core 7 never",
    );
}
