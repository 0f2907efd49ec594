use tiling_core::prelude::*;

#[tiling_key(template, matches = "key.h", only = Self { is_split: false, .. })]
struct Swapped {
    #[key(bits = 2, values = [8, 2, 4])]
    tile: u32,
    is_split: bool,
    is_padded: bool,
    #[key(values = [F16, Bf16])]
    dtype: DType,
}

#[tiling_key(template, matches = "key.h", only = Self { is_split: false, .. })]
struct Short {
    #[key(bits = 2, values = [8, 2, 4])]
    tile: u32,
    is_padded: bool,
    is_split: bool,
}

#[tiling_key(template, matches = "key.h", only = Self { is_split: false, .. })]
struct Long {
    #[key(bits = 2, values = [8, 2, 4])]
    tile: u32,
    is_padded: bool,
    is_split: bool,
    #[key(values = [F16, Bf16])]
    dtype: DType,
    extra: bool,
}

#[tiling_key(template, matches = "key.h", only = Self { is_split: false, .. })]
struct Kinds {
    #[key(values = [8, 2, 4])]
    tile: u8,
    #[key(bits = 1)]
    is_padded: u8,
    is_split: bool,
    #[key(values = [Format::NHWC, Format::NDHWC])]
    dtype: Format,
}

#[tiling_key(template, matches = "key.h", only = Self { is_split: false, .. })]
struct Width {
    #[key(bits = 3, values = [8, 2, 4])]
    tile: u32,
    is_padded: bool,
    is_split: bool,
    #[key(values = [F16, Bf16])]
    dtype: DType,
}

#[tiling_key(template, matches = "key.h", only = Self { is_split: false, .. })]
struct Values {
    #[key(bits = 2, values = [2, 4, 8])]
    tile: u32,
    #[key(values = [true])]
    is_padded: bool,
    is_split: bool,
    #[key(values = [F16, Bf16, F32])]
    dtype: DType,
}

#[tiling_key(template, matches = "key.h")]
struct Unselected {
    #[key(bits = 2, values = [8, 2, 4])]
    tile: u32,
    is_padded: bool,
    is_split: bool,
    #[key(values = [F16, Bf16])]
    dtype: DType,
}

#[tiling_key(template, matches = "key.h", only = Self { is_split: false, .. } | Self { tile: 4, is_padded: true, .. })]
struct OneTooMany {
    #[key(bits = 2, values = [8, 2, 4])]
    tile: u32,
    is_padded: bool,
    is_split: bool,
    #[key(values = [F16, Bf16])]
    dtype: DType,
}

#[tiling_key(template, matches = "common.h")]
struct NoKey {
    part: bool,
}

#[tiling_key(matches = "key.h")]
struct Decimal {
    #[key(digit = 0)]
    part: bool,
}

fn main() {}
