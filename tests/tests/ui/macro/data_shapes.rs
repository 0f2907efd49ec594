use tiling_core::prelude::*;

#[tiling_data]
struct Borrowing<'a, T> {
    values: [&'a T; 4],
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
