use tiling_core::prelude::*;

#[tiling_enum]
enum Signed {
    Back = -1,
}

#[tiling_key]
struct Digits {
    #[key(digit = 0)]
    dtype: DType,
    #[key(digit = 1)]
    sign: Signed,
    #[key(digit = 2, values = [1..=3, 2])]
    twice: u8,
}

#[tiling_key(template)]
struct Crowded {
    #[key(bits = 1, values = [1, 2, 3])]
    tile: u8,
}

#[tiling_key(template)]
struct Long {
    #[key(bits = 60)]
    low: u64,
    dtype: DType,
}

fn main() {}
