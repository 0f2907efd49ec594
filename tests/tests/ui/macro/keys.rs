use tiling_core::prelude::*;

#[tiling_key(base = 1100)]
struct Overlaps {
    #[key(digit = 0, width = 2)]
    low: u8,
    #[key(digit = 1)]
    middle: u8,
    #[key(digit = 2)]
    high: u8,
}

#[tiling_key]
struct Parts {
    unplaced: bool,
    #[key(digit = 19)]
    beyond: bool,
    #[key(digit = 0, values = [1..4])]
    open: u8,
    #[key(digit = 1, values = [])]
    nothing: u8,
    #[key(digit = 2, bits = 2)]
    mixed: u8,
    #[key(digit = 3)]
    signed: i32,
}

#[tiling_key(template, base = 1)]
struct Template {
    #[key(bits = 0)]
    none: u8,
}

fn main() {}
