//! `#[tiling_key]`, and `#[tiling_enum]` as a key.

use tiling_core::prelude::*;

#[tiling_enum]
enum Template {
    Flat,
    Rows = 3,
}

#[tiling_key(base = 10_000)]
struct Digits {
    #[key(digit = 3)]
    template: Template,
    #[key(digit = 1, values = [1, 4..=6])]
    depth: u8,
    #[key(digit = 0)]
    aligned: bool,
}

#[tiling_key(template, only = Self { dtype: F32, .. } | Self { tile: 2 | 4, padded: false, .. })]
struct Packed {
    #[key(bits = 2, values = [8, 2, 4])]
    tile: u32,
    padded: bool,
    #[key(values = [F32, Bf16])]
    dtype: DType,
    #[key(values = [Format::ND, Format::FRACTAL_NZ])]
    format: Format,
}

/// The numbers below `end` that decode. Each must encode as itself again.
fn declared<K: TilingKey>(end: u64) -> Vec<u64> {
    let keys = (0..end).filter_map(|number| Some((number, K::decode(number).ok()?)));
    keys.inspect(|&(number, key)| assert_eq!(key.encode().unwrap(), number))
        .map(|it| it.0)
        .collect()
}

#[test]
fn digits_decode_only_as_declared() {
    let key = Digits { template: Template::Rows, depth: 5, aligned: true };
    assert_eq!(key.encode().unwrap(), 13_051);
    assert_eq!(Digits::decode(13_051).unwrap(), key);
    assert_eq!(Digits::LAYOUT.meaning(13_051).to_string(), "template=rows, depth=5, aligned=1");

    let low = [10, 11, 40, 41, 50, 51, 60, 61];
    let expected = [low.map(|key| key + 10_000), low.map(|key| key + 13_000)].concat();
    assert_eq!(declared::<Digits>(30_000), expected);
    assert!(Digits::decode(u64::MAX).is_err());
}

#[test]
fn a_part_may_span_digits() {
    #[tiling_key]
    struct Wide {
        #[key(digit = 2, width = 17)]
        high: u64,
        #[key(digit = 0, width = 2)]
        dtype: DType,
    }
    let most = 10u64.pow(17) - 1;
    assert_eq!(Wide { high: most, dtype: Bf16 }.encode().unwrap(), 9_999_999_999_999_999_927);
    assert!(Wide { high: most + 1, dtype: Bf16 }.encode().is_err());
}

#[test]
fn a_template_key_stores_positions_for_uints_and_values_for_the_rest() {
    let key = Packed { tile: 4, padded: true, dtype: F32, format: Format::FRACTAL_NZ };
    assert_eq!(key.encode().unwrap(), 2 | 1 << 2 | 29 << 11);
    let bf16 = 27 << 3;
    let with_nd = [0, 1, 2, 4, 5, 6, bf16 | 1, bf16 | 2].map(|key| key | 2 << 11);
    assert_eq!(declared::<Packed>(29 << 11), with_nd);
}

#[test]
fn an_undeclared_value_or_combination_is_named() {
    let key = Packed { tile: 8, padded: false, dtype: Bf16, format: Format::ND };
    let fault = |key: Packed| key.encode().unwrap_err().to_string();
    assert_eq!(
        fault(key),
        "key 4312 (tile=8, padded=0, dtype=bfloat16, format=2) is not declared by `Packed`"
    );
    assert_eq!(fault(Packed { tile: 3, ..key }), "key part `tile` is 3, but must be 8, 2 or 4");
    assert_eq!(
        fault(Packed { dtype: I8, ..key }),
        "key part `dtype` is int8, but must be float32 or bfloat16"
    );
}

#[test]
fn a_template_key_may_take_all_64_bits() {
    #[tiling_key(template)]
    struct Full {
        #[key(bits = 63)]
        low: u64,
        top: bool,
    }
    let key = Full { low: u64::MAX >> 1, top: true };
    assert_eq!((key.encode().unwrap(), Full::decode(u64::MAX).unwrap()), (u64::MAX, key));
}

#[test]
fn an_enum_a_unit_and_a_number_are_keys_too() {
    assert_eq!(declared::<Template>(100), [0, 3]);
    assert_eq!(declared::<()>(100), [0]);
    assert_eq!(declared::<u64>(3), [0, 1, 2]);
}

#[test]
fn a_part_that_does_not_matter_is_none() {
    #[tiling_key(only = Self { depth: None, flat: true } | Self { depth: Some(_), flat: false })]
    struct Walk {
        #[key(digit = 1, none = 9, values = [None, Some(2)..=Some(3)])]
        depth: Option<u8>,
        #[key(digit = 0)]
        flat: bool,
    }
    assert_eq!(declared::<Walk>(100), [20, 30, 91]);
    assert_eq!(Walk::decode(91).unwrap(), Walk { depth: None, flat: true });
    assert_eq!(Walk::decode(30).unwrap(), Walk { depth: Some(3), flat: false });
}
