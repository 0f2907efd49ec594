use tiling_core::prelude::*;

#[tiling_data(size = 20)]
struct Pinned {
    #[tiling(offset = 0)]
    first: u32,
    #[tiling(offset = 4)]
    second: u64,
    #[tiling(offset = 12)]
    third: u32,
}

#[tiling_data(max_size = 64)]
struct Large {
    values: [u64; 9],
}

#[tiling_data(dense)]
struct Gappy {
    small: u8,
    large: u64,
    inner: Pinned,
    last: u32,
}

fn main() {}
