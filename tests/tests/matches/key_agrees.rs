#![deny(warnings)]

use tiling_core::prelude::*;

/// The first alternative needs both of the header's groups.
#[tiling_key(
    template,
    matches = "key.h",
    only = Self { tile: ..8, dtype: F16, .. } | Self { is_split: false, .. },
)]
struct Key {
    #[key(bits = 2, values = [8, 2, 4])]
    tile: u32,
    is_padded: bool,
    is_split: bool,
    #[key(values = [Bf16, F16])]
    dtype: DType,
}

#[tiling_enum]
enum Half {
    Plain = 1,
    Brain = 27,
}

const WHOLE: Renamed = Renamed { rows: 8, padded: true, split: false, half: Half::Brain };

#[tiling_key(
    template,
    matches = "key.h",
    only = WHOLE | Self { rows: 2 | 3..=4, half: Half::Plain, padded: _, .. } | Self { rows: 5, .. },
)]
struct Renamed {
    #[key(bits = 2, values = [8, 2, 4])]
    rows: u8,
    padded: bool,
    split: bool,
    half: Half,
}

/// 8 stands for `None`.
#[tiling_key(
    template,
    matches = "key.h",
    only = Self { tile: None | Some(2 | 4), is_split: false, .. } | Self { tile: Some(_), dtype: F16, .. },
)]
struct Optional {
    #[key(bits = 2, none = 8, values = [None, Some(2), Some(4)])]
    tile: Option<u32>,
    is_padded: bool,
    is_split: bool,
    #[key(values = [Bf16, F16])]
    dtype: DType,
}

fn main() {
    let key = Key { tile: 8, is_padded: true, is_split: false, dtype: Bf16 };
    assert_eq!(key.encode().unwrap(), WHOLE.encode().unwrap());
    let optional = Optional { tile: None, is_padded: true, is_split: false, dtype: Bf16 };
    assert_eq!(optional.encode().unwrap(), key.encode().unwrap());
}
