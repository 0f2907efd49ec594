use tiling_core::prelude::*;

#[tiling_enum]
#[repr(u8)]
enum NoZero {
    One = 1,
}

#[allow(non_camel_case_types)]
type u8 = NoZero;

#[tiling_data]
struct Disguised {
    value: u8,
}

fn main() {}
