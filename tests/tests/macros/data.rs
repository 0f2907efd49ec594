//! `#[tiling_data]`, and `#[tiling_enum]` as a field.

use std::mem::offset_of;

use tiling_core::bytemuck;
use tiling_core::layout::{ReadError, Rule};
use tiling_core::prelude::*;

/// The offsets and the size, which must be the same to the metadata and to the compiler.
macro_rules! layout_of {
    ($ty:ty: $($field:ident)*) => {{
        let listed = <$ty>::LAYOUT.fields.iter().map(|field| field.offset);
        let real = [$(offset_of!($ty, $field),)* size_of::<$ty>()];
        assert_eq!(Vec::from_iter(listed.chain([<$ty>::LAYOUT.size])), real);
        real
    }};
}

#[tiling_enum]
#[repr(i8)]
enum Mode {
    Back = -1,
    Off = 0,
    #[tiling(name = "ON")]
    On = 5,
}

#[tiling_data]
#[derive(PartialEq)]
struct Word {
    value: u32,
}

#[tiling_data(layout = "c")]
struct CWord {
    value: u32,
}

type Pair = [u16; 2];
const RANK: usize = 2;

/// Has every kind
/// of field.
#[tiling_data(name = "AllKinds", size = 104, max_size = 104)]
#[derive(PartialEq)]
struct Kinds {
    /// The first.
    tiny: i8,
    byte: u8,
    small: i16,
    unsigned_short: u16,
    medium: i32,
    count: u32,
    #[tiling(offset = 16, name = "kL1Size")]
    large: i64,
    unsigned_long: u64,
    single: f32,
    wide: f64,
    half: f16,
    brain: bf16,
    flag: bool,
    r#type: Mode,
    letters: [CChar; Self::LETTERS],
    grid: [Pair; RANK + 1],
    #[tiling(offset = 9 * 8)]
    word: Word,
    words: [Word; RANK],
    flags: [bool; 2],
}

impl Kinds {
    const LETTERS: usize = 2;

    fn sample() -> Self {
        Self {
            tiny: -1,
            byte: 2,
            small: -3,
            unsigned_short: 4,
            medium: -5,
            count: 6,
            large: i64::MIN,
            unsigned_long: u64::MAX,
            single: 0.5,
            wide: -0.25,
            half: f16::ONE,
            brain: bf16::NEG_ONE,
            flag: true,
            r#type: Mode::Back,
            letters: [CChar(b'o'), CChar(b'k')],
            grid: [[1, 2], [3, 4], [5, 6]],
            word: Word { value: 7 },
            words: [Word { value: 8 }, Word { value: 9 }],
            flags: [false, true],
        }
    }
}

#[test]
fn every_kind_of_field_is_placed_and_written() {
    let offsets = layout_of!(Kinds: tiny byte small unsigned_short medium count large unsigned_long
        single wide half brain flag r#type letters grid word words flags);
    assert_eq!(
        offsets,
        [0, 1, 2, 4, 8, 12, 16, 24, 32, 40, 48, 50, 52, 53, 54, 56, 72, 80, 96, 104]
    );
    let expected = "ff02fdff04000000 fbffffff06000000 0000000000000080 ffffffffffffffff \
                    0000003f00000000 000000000000d0bf 003c80bf01ff6f6b 0100020003000400 \
                    0500060000000000 0700000000000000 0800000000000000 0900000000000000 \
                    0001000000000000";
    assert_eq!(Kinds::sample().to_bytes()[..], tiling_tests::unhex(&expected.replace(' ', "")));
}

#[test]
fn metadata_prints_a_blob_by_field() {
    let layout = Kinds::LAYOUT;
    assert_eq!((layout.name, layout.rule), ("AllKinds", Rule::Cann));
    assert_eq!((layout.doc, layout.fields[0].doc), (" Has every kind\n of field.", " The first."));
    assert_eq!(layout.fields[15].ty.to_string(), "[[u16; 2]; 3]");
    assert_eq!(
        layout.view(&Kinds::sample().to_bytes()).unwrap().to_string(),
        "{ tiny: -1, byte: 2, small: -3, unsignedShort: 4, medium: -5, count: 6, \
         kL1Size: -9223372036854775808, unsignedLong: 18446744073709551615, single: 0.5, \
         wide: -0.25, half: 1.0, brain: -1.0, flag: true, type: -1 (back), letters: [111, 107], \
         grid: [[1, 2], [3, 4], [5, 6]], word: { value: 7 }, words: [{ value: 8 }, { value: 9 }], \
         flags: [false, true] }"
    );
    assert_eq!(format!("{:?}", CWord { value: 3 }), "CWord { value: 3 }");
}

#[test]
fn the_default_is_all_zero() {
    assert_eq!(Kinds::default().to_bytes(), [0; 104]);
    assert_eq!(Kinds::default().r#type, Mode::Off);
}

#[test]
fn the_two_rules_differ_for_nested_structs_and_sizes() {
    #[tiling_data]
    struct Cann {
        first: u32,
        inner: Word,
        last: u32,
    }
    #[tiling_data(layout = "c")]
    struct C {
        first: u32,
        inner: CWord,
        last: u8,
    }
    assert_eq!(layout_of!(Cann: first inner last), [0, 8, 16, 24]);
    assert_eq!(layout_of!(C: first inner last), [0, 4, 8, 12]);
}

#[test]
fn one_rule_nests_in_the_other_where_they_agree() {
    #[tiling_data(layout = "c")]
    struct CannInC {
        first: u64,
        inner: Word,
        last: u8,
    }
    #[tiling_data]
    struct CInCann {
        first: u8,
        inner: [CannInC; 2],
    }
    assert_eq!(layout_of!(CannInC: first inner last), [0, 8, 16, 24]);
    assert_eq!(layout_of!(CInCann: first inner), [0, 8, 56]);
}

#[test]
fn padding_is_zero_whatever_the_memory_held() {
    #[tiling_data]
    struct Gappy {
        small: u8,
        large: u32,
        tail: u8,
    }
    /// Has more gaps than are cleared without a loop.
    #[tiling_data]
    struct Many {
        first: u8,
        rows: [[Gappy; 3]; 4],
        last: u8,
    }
    fn rewritten<T: TilingData>() -> Vec<u8> {
        let dirty = vec![u64::MAX; T::SIZE / 8];
        T::ref_from_bytes(bytemuck::cast_slice(&dirty)).unwrap().to_bytes().as_ref().to_vec()
    }
    let byte = [255, 0, 0, 0, 0, 0, 0, 0];
    let gappy = [[255, 0, 0, 0, 255, 255, 255, 255], byte].concat();
    assert_eq!(rewritten::<Gappy>(), gappy);
    assert_eq!(rewritten::<Many>(), [&byte[..], &gappy.repeat(12), &byte].concat());
}

#[test]
fn reads_check_alignment_and_size() {
    let mut words = [0u64; 14];
    let buffer: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
    buffer[..104].copy_from_slice(&Kinds::sample().to_bytes());
    let in_place = Kinds::ref_from_bytes(&buffer[..104]).unwrap();
    assert_eq!(*in_place, Kinds::sample());
    assert!(std::ptr::addr_eq(in_place, buffer.as_ptr()));

    buffer.copy_within(..104, 1);
    assert_eq!(Kinds::read_from_bytes(&buffer[1..105]), Ok(Kinds::sample()));
    let misaligned = Kinds::ref_from_bytes(&buffer[1..105]);
    assert!(matches!(misaligned, Err(ReadError::Alignment { align: 8, .. })));
    for len in [0, 103, 105] {
        let expected = format!("`AllKinds` has 104 bytes, but {len} were given");
        assert_eq!(Kinds::ref_from_bytes(&buffer[..len]).unwrap_err().to_string(), expected);
        assert_eq!(Kinds::read_from_bytes(&buffer[..len]).unwrap_err().to_string(), expected);
    }
}

#[test]
fn reads_check_every_bool_and_enum_at_any_depth() {
    #[tiling_data]
    struct Outer {
        all: [Kinds; 2],
    }
    for (at, expected) in [
        (52, "`AllKinds.flag` is 2, but `bool` allows only 0, 1"),
        (104 + 97, "`AllKinds.flags` is 2, but `bool` allows only 0, 1"),
        (104 + 53, "`AllKinds.type` is 2, but `Mode` allows only -1, 0, 5"),
    ] {
        let mut words = [0u64; 26];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
        bytes[at] = 2;
        assert_eq!(Outer::ref_from_bytes(bytes).unwrap_err().to_string(), expected);
        assert_eq!(Outer::read_from_bytes(bytes).unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_dense_struct_of_numbers_is_pod() {
    #[tiling_data(dense)]
    struct Dense {
        pair: Pair,
        rest: u32,
    }
    /// Is dense, though not every byte is a `bool`.
    #[tiling_data(dense)]
    struct Flags {
        flags: [bool; 8],
    }
    let dense: Dense = bytemuck::cast(0x0000_0003_0002_0001u64);
    assert_eq!((dense.pair, dense.rest), ([1, 2], 3));
    assert_eq!(Flags { flags: [true; 8] }.to_bytes(), [1; 8]);
}

#[test]
fn derives_and_a_repr_that_agrees_are_kept() {
    macro_rules! declare {
        ($field:ident: $ty:ty) => {
            #[tiling_data]
            #[derive(Clone, Copy, Debug, Default, PartialEq)]
            #[repr(C, align(8))]
            struct Derived {
                $field: $ty,
            }
        };
    }
    declare!(modes: [u8; 1]);
    assert_eq!(format!("{:?}", Derived::default()), "Derived { modes: [0] }");
    assert_eq!([Mode::Back, Mode::On].map(Mode::name), ["back", "ON"]);
    assert_eq!([5, 1].map(Mode::from_value), [Some(Mode::On), None]);
}
