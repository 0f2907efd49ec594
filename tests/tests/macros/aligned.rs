//! `repr(align)` and `repr(packed)`.

use tiling_core::cpp;
use tiling_core::prelude::*;

#[tiling_data(layout = "c")]
#[repr(align(32))]
struct Block {
    count: u32,
}

#[tiling_data(size = 96)]
struct Blocks {
    tag: u8,
    #[tiling(offset = 32)]
    block: Block,
    last: u8,
}

#[tiling_data(layout = "c")]
struct Step {
    #[tiling(default = 5)]
    length: u16,
}

#[tiling_data(layout = "c", size = 11, matches = "tests/macros/aligned.h")]
#[repr(packed)]
struct Wire {
    flag: bool,
    address: u64,
    step: Step,
}

#[tiling_data(layout = "c", matches = "tests/macros/aligned.h")]
#[repr(C, packed(4))]
struct List {
    tag: u8,
    address: u64,
}

#[tiling_data(matches = "tests/macros/aligned.h")]
#[repr(align(64))]
struct Line {
    count: u32,
}

#[test]
fn an_aligned_struct_moves_and_pads_its_holder() -> Result<()> {
    assert_eq!((Block::SIZE, align_of::<Block>(), align_of::<Blocks>()), (32, 32, 32));
    let bytes = Blocks { tag: 1, block: Block { count: 2 }, last: 3 }.to_bytes();
    assert_eq!(bytes[..], [1, 2, 3].map(|first| [&[first][..], &[0; 31]].concat()).concat());
    assert_eq!(Blocks::read_from_bytes(&bytes)?.block.count, 2);
    assert_eq!(Line::SIZE, 64);
    Ok(())
}

#[test]
fn a_packed_struct_keeps_defaults_and_checks() {
    let wire = Wire { flag: true, address: 7, ..Default::default() };
    assert_eq!(wire.to_bytes(), [1, 7, 0, 0, 0, 0, 0, 0, 0, 5, 0]);
    assert!(Wire::read_from_bytes(&[2; 11]).is_err());
    assert_eq!(List { tag: 1, address: 2 }.to_bytes(), [1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn canns_macros_refuse_what_they_would_change() {
    for (layout, cause) in [
        (Block::LAYOUT, "would end a struct of 8 bytes, not 32; remove `repr(align)`"),
        (List::LAYOUT, "would move from offset 4 to 8; remove `repr(packed)`"),
    ] {
        let refusal = cpp::registration(layout).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
