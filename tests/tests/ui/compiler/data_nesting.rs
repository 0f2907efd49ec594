use tiling_core::prelude::*;

#[tiling_data]
struct Cann {
    value: u32,
}

#[tiling_data(layout = "c")]
struct C {
    value: u32,
}

#[tiling_data]
struct CInCann {
    first: u32,
    inner: C,
}

#[tiling_data(layout = "c")]
struct CannInC {
    first: u32,
    inner: Cann,
}

#[tiling_enum]
#[repr(u8)]
enum NoZero {
    One = 1,
}

#[tiling_data]
struct Invalid {
    nothing: [u32; 0],
    mode: NoZero,
}

fn main() {}
