use tiling_core::prelude::*;

struct Foreign {
    value: u32,
}

#[tiling_enum]
enum NoRepr {
    Only,
}

type Length = usize;

#[tiling_data(size = 24)]
struct Holder {
    foreign: Foreign,
    mode: NoRepr,
    lengths: [Length; 2],
}

fn main() {}
