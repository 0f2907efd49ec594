//! Structs with type and const parameters.

use tiling_core::layout::TypeArgument;
use tiling_core::prelude::*;
use tiling_core::{bytemuck, cpp};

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

#[tiling_data(layout = "c")]
struct Run<T, const N: usize> {
    count: u16,
    #[tiling(offset = align_of::<T>().next_multiple_of(2))]
    values: [T; N],
}

#[tiling_data(layout = "c")]
struct Framed<T, const BIAS: i32 = -1> {
    first: u8,
    run: Run<T, 1>,
    last: u8,
}

#[tiling_data(layout = "c")]
#[repr(align(64))]
struct Line {
    #[tiling(default = 9)]
    value: u8,
}

#[tiling_data(size = 8, dense, matches = "tests/macros/generic.h")]
type Halves = Run<u16, 3>;

#[tiling_data(dense)]
type Sides = Run<Side, 2>;

fn framed<T: TypeArgument>() -> (&'static str, Vec<u8>) {
    let framed = Framed::<T> { first: 1, last: 2, ..Default::default() };
    (Framed::<T>::LAYOUT.name, framed.to_bytes().to_vec())
}

#[test]
fn a_type_argument_decides_the_layout_and_the_name() {
    assert_eq!(framed::<Side>(), ("Framed_Side_m1", vec![1, 0, 0, 0, 0, 0, 2, 0]));
    assert_eq!(framed::<[f32; 2]>().0, "Framed_f32x2_m1");
    let mut expected = vec![0; 256];
    (expected[0], expected[128], expected[192]) = (1, 9, 2);
    assert_eq!(framed::<Line>().1, expected);
}

#[test]
fn a_dense_instance_has_the_casts_that_its_fields_allow() {
    assert_eq!(bytemuck::cast::<_, Halves>([3u16, 4, 5, 6]).values, [4, 5, 6]);
    let sides = |last: u8| bytemuck::checked::try_cast::<_, Sides>([2, 0, 0, last]);
    assert_eq!(sides(1).unwrap().values, [Side::Left, Side::Right]);
    assert!(sides(2).is_err());
}
