//! The appendices, byte for byte.

use std::sync::Arc;

use tiling_core::DType::{F16, I4, Str};
use tiling_core::Operand::{Absent, List};
use tiling_core::TensorRef;
use tiling_core::runtime::{Argument, Node, Options};
use tiling_tests::unhex;

use crate::probe::{Records, half, node, refusal, setup};

/// Its 34 bytes take 64 and the padding; the 68 of the output take 96 and the padding.
const SHAPE: [i64; 2] = [1, 17];
const STRUCT: &str = "11000000 01000000 00000000";

fn memcheck() -> Options {
    Options::default().memcheck(true)
}

/// Checks a miss and then a hit.
#[track_caller]
fn assert_appends(mut node: Node, appendices: [&str; 2]) {
    for appendix in appendices {
        let expected = unhex(&format!("{STRUCT}{appendix}").replace(' ', ""));
        assert_eq!(node.tile(&[half(&SHAPE)], &[]).unwrap().data(), expected);
    }
}

#[test]
fn memcheck_appends_the_sizes_of_arguments_and_final_workspaces() {
    let sizes = "00000000 6000000000000000 8000000000000000 0002000000000000 0700000000000000";
    assert_appends(node(&[100], memcheck().known_workspaces([0, 7])), [sizes; 2]);
}

#[test]
fn memcheck_starts_at_the_original_size() {
    let sizes = "0000 6000000000000000 8000000000000000";
    assert_appends(node(&[], memcheck().original_size(14)), [sizes; 2]);
    let mut short = node(&[], memcheck().original_size(11));
    let error = refusal(short.tile(&[half(&SHAPE)], &[]));
    assert_eq!(error, "original_size: is 11 bytes, but the struct has 12");
}

#[test]
fn the_dump_index_is_not_aligned_and_a_hit_records_no_shapes() {
    let records = Arc::new(Records::default());
    let options = Options::default().exception_dump(records.clone());
    assert_appends(node(&[100], options), ["a000000000000000", "a100000000000000"]);
    assert_eq!(*records.0.lock().unwrap(), [&[96, 128, 512, 2, 1, 17, 0][..], &[96, 128, 512]]);
}

#[test]
fn the_dump_index_follows_the_memcheck_part() {
    let options = memcheck().exception_dump(Arc::new(Records::default())).capacity(40);
    let [miss, hit] = ["a0", "a1"]
        .map(|index| format!("00000000 6000000000000000 8000000000000000 {index}00000000000000"));
    assert_appends(node(&[], options), [&miss, &hit]);
}

#[test]
fn an_appendix_past_the_capacity_fails_and_records_nothing() {
    let records = Arc::new(Records::default());
    let dump = Options::default().exception_dump(records.clone());
    for (options, message) in [
        (memcheck().capacity(24), "capacity: is 24 bytes, but the appendices end at 32"),
        (dump.capacity(16), "capacity: is 16 bytes, but the appendices end at 20"),
    ] {
        assert_eq!(refusal(node(&[], options).tile(&[half(&SHAPE)], &[])), message);
    }
    assert!(records.0.lock().unwrap().is_empty());
}

#[test]
fn without_arguments_nothing_is_appended() {
    let records = Arc::new(Records::default());
    let options = memcheck().exception_dump(records.clone()).arguments([]);
    assert_appends(node(&[100], options), [""; 2]);
    assert!(records.0.lock().unwrap().is_empty());
}

#[test]
fn an_argument_format_orders_the_sizes() {
    use Argument::{Bytes, Input, Output};
    let records = Arc::new(Records::default());
    let options = Options::default()
        .exception_dump(records.clone())
        .arguments([Output(0), Input(1), Input(3), Bytes(40), Input(0)])
        .late_output_shapes(true);
    let rest = [TensorRef::new(F16, &[]), TensorRef::new(F16, &[64])];
    node(&[], options).tile(&[half(&SHAPE), Absent, Absent, List(&rest)], &[]).unwrap();
    let (sizes, shapes) = ([128, 0, 64, 160, 40, 96, 72], [0, 0, 1, 64, 2, 1, 17]);
    assert_eq!(*records.0.lock().unwrap(), [[sizes, shapes].concat()]);
}

#[test]
fn a_size_follows_the_dtype_and_the_padding_of_the_soc() {
    let size = |soc, dtype, shape: &[i64]| {
        let mut node = Node::with_options("Unknown", &setup(soc, &[]), memcheck()).unwrap();
        let tiled = node.tile(&[], &[TensorRef::new(dtype, shape).into()]);
        tiled.map(|it| u64::from_le_bytes(*it.data().last_chunk().unwrap()))
    };
    assert_eq!(size("Ascend950PR_9589", I4, &[64]).unwrap(), 32);
    assert_eq!(size("Ascend950PR_9589", I4, &[65]).unwrap(), 64);
    assert_eq!(size("Ascend950PR_9589", F16, &[0]).unwrap(), 32);
    assert_eq!(size("Ascend910B3", F16, &[0]).unwrap(), 32);
    assert_eq!(size("Ascend035", Str, &[3]).unwrap(), 80);
    for shape in [&[-1][..], &[1 << 62], &[(1 << 62) - 1], &[i64::MAX; 3]] {
        assert!(refusal(size("Ascend910B3", F16, shape)).contains("under 2^63 bytes"));
    }
}
