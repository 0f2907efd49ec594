//! Aligned, packed and generic structs, and data of no bytes.

use tiling_core::cpp::header;
use tiling_core::prelude::*;

use crate::compiler::{Folder, STANDARDS};

#[tiling_data(layout = "c")]
#[repr(align(32))]
struct Block {
    count: u32,
}

#[tiling_data(layout = "c")]
#[repr(packed(2))]
struct Packed<T> {
    tag: u8,
    value: T,
}

#[tiling_data(layout = "c")]
#[repr(align(2))]
struct Holder {
    wide: u64,
    tag: u8,
    packed: Packed<f64>,
    others: [Packed<[u8; 2]>; 2],
    blocks: [Block; 2],
}

/// The header asserts each size, offset and stated alignment itself.
#[test]
fn compilers_lay_them_out_as_rust_does() {
    let text = header(Holder::LAYOUT).unwrap() + &header(NoData::LAYOUT).unwrap();
    for part in ["alignas(32) uint32_t count;", "alignof(Packed_f64) == 2", "struct NoData {};"] {
        assert!(text.contains(part), "{text}");
    }
    let folder = Folder::new(&[("all.h", &text), ("main", "#include \"all.h\"\n")]);
    STANDARDS.iter().for_each(|standard| folder.accepts(standard, &["-fsyntax-only"]));
}
