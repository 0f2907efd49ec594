use tiling_core::prelude::*;

#[tiling_data]
struct Generic<const N: usize> {
    values: [u32; N],
}

#[tiling_data]
struct Empty {}

#[tiling_data]
struct Tuple(u32);

#[tiling_data]
enum Choice {
    Only,
}

fn main() {}
