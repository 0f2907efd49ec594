//! The traits of bytemuck and zerocopy.

use tiling_core::bytemuck::{self, checked};
use tiling_core::prelude::*;
use tiling_core::zerocopy::{
    FromBytes, FromZeros, IntoBytes, KnownLayout, TryFromBytes, Unaligned,
};

#[tiling_enum(zerocopy)]
#[repr(u16)]
enum Mode {
    Off = 0,
    On = 3,
}

#[tiling_data(dense, zerocopy)]
struct Span {
    start: u32,
    scale: f16,
    name: [CChar; 2],
}

#[tiling_data(dense, zerocopy)]
struct Switches {
    modes: [Mode; 3],
    flags: [bool; 2],
    span: Span,
}

#[tiling_data(dense, zerocopy)]
#[derive(FromBytes)]
struct Spans {
    all: [Span; 2],
}

#[tiling_data(zerocopy)]
struct Padded {
    small: u8,
    large: u64,
}

#[tiling_data(layout = "c", zerocopy)]
#[repr(packed)]
struct Pair<T> {
    tag: u8,
    value: T,
}

const SWITCHES: [u8; 16] = [0, 0, 3, 0, 0, 0, 1, 0, 9, 0, 0, 0, 0, 0, 0, 0];

fn with(index: usize, byte: u8) -> [u8; 16] {
    let mut bytes = SWITCHES;
    bytes[index] = byte;
    bytes
}

#[test]
fn bytemuck_checks_the_enums_and_bools_of_a_dense_struct() {
    let read = |bytes: [u8; 16]| checked::try_pod_read_unaligned::<Switches>(&bytes);
    let switches = read(SWITCHES).unwrap();
    assert_eq!((switches.modes[1], switches.span.start), (Mode::On, 9));
    assert_eq!(bytemuck::bytes_of(&switches), SWITCHES);
    assert!(read(with(2, 1)).is_err() && read(with(7, 2)).is_err());

    let words = [0u64; 3];
    let bytes: &[u8] = bytemuck::bytes_of(&words);
    assert!(checked::try_from_bytes::<Switches>(&bytes[..16]).is_ok());
    assert!(checked::try_from_bytes::<Switches>(&bytes[1..17]).is_err());
    assert_eq!(bytemuck::cast::<_, Spans>([1u32, 0, 2, 0]).all[1].start, 2);
}

#[test]
fn zerocopy_goes_as_far_as_fields_and_padding_allow() {
    let switches = Switches::try_read_from_bytes(&SWITCHES).unwrap();
    assert_eq!(switches.as_bytes(), SWITCHES);
    assert!(Switches::try_read_from_bytes(&with(2, 1)).is_err());
    assert_eq!(Switches::new_zeroed().modes, [Mode::Off; 3]);
    assert_eq!(Spans::read_from_prefix(&[1; 20]).unwrap().1.len(), 4);
    assert_eq!(Padded::read_from_prefix(&[1; 16]).unwrap().0.small, 1);

    fn anywhere<T: FromBytes + KnownLayout + Unaligned>(bytes: &mut [u8]) -> T {
        T::read_from_suffix(bytes).unwrap().1
    }
    assert_eq!({ anywhere::<Pair<u16>>(&mut [0, 1, 2, 0]).value }, 2);
    assert!(Pair::<bool>::try_read_from_bytes(&[0, 2]).is_err());
}

#[test]
fn names_that_both_traits_have_are_not_ambiguous() -> Result<()> {
    let span = Span { start: 4, ..Default::default() };
    assert_eq!(Span::ref_from_bytes(span.as_bytes())?.start, 4);
    let error = Span::read_from_bytes(&[0; 3]).unwrap_err();
    assert_eq!(error.to_string(), "`Span` has 8 bytes, but 3 were given");
    let names = [Span::LAYOUT.name, Mode::LAYOUT.name, Pair::<u8>::LAYOUT.name];
    assert_eq!(names, ["Span", "Mode", "Pair_u8"]);
    Ok(())
}
