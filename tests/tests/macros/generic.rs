//! Structs whose array lengths are const parameters.

use tiling_core::cpp;
use tiling_core::prelude::*;

#[tiling_enum]
#[repr(u8)]
enum Side {
    Left = 0,
    Right = 1,
}

#[tiling_data(layout = "c", size = 8 + 16 * ROWS + (COLS + 1).next_multiple_of(8))]
struct Table<const ROWS: usize, const COLS: usize = 3> {
    count: u16,
    #[tiling(offset = 8)]
    spans: [[i64; 2]; ROWS],
    sides: [Side; COLS],
    is_full: bool,
}

#[tiling_data(layout = "c")]
struct Both {
    small: Table<1>,
    large: Table<2, 9>,
}

fn round_trip<const ROWS: usize>() -> Result<Vec<u8>> {
    let table = Table::<ROWS> { count: 7, sides: [Side::Right; 3], ..Default::default() };
    let bytes = table.to_bytes();
    assert_eq!(Table::<ROWS>::read_from_bytes(bytes.as_ref())?.count, 7);
    Ok(bytes.to_vec())
}

#[test]
fn each_instance_has_its_own_layout_and_zeroed_padding() -> Result<()> {
    assert_eq!(round_trip::<1>()?, [&[7][..], &[0; 23], &[1, 1, 1], &[0; 5]].concat());
    assert_eq!(round_trip::<3>()?.len(), 64);
    assert!(Table::<1>::read_from_bytes(&[2; 32]).is_err());
    assert!(format!("{:?}", Table::<1>::default()).contains("is_full: false"));
    Ok(())
}

#[test]
fn a_header_names_each_instance() -> Result<()> {
    let header = cpp::header(Both::LAYOUT)?;
    assert!(header.contains("    Table_1_3 small;\n    Table_2_9 large;\n"), "{header}");
    assert!(header.contains("static_assert(sizeof(Table_2_9) == 56,"), "{header}");
    Ok(())
}
