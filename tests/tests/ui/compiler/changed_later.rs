//! A struct or an enum that changes after its macro has read it. No struct here changes its size.

use later_macro::becomes;
use tiling_core::prelude::*;

#[tiling_data]
struct Configured {
    a: u8,
    #[cfg_attr(all(), cfg(any()))]
    extra: [u8; 7],
    n: u64,
}

#[tiling_data]
#[becomes(#[repr(C, align(8))] struct Reordered { level: u8, set: bool })]
struct Reordered {
    set: bool,
    level: u8,
}

#[tiling_data]
#[becomes(#[repr(C, align(8))] struct Retyped { level: bool })]
struct Retyped {
    level: u8,
}

#[tiling_data]
#[becomes(#[repr(C, align(8))] struct Extended { level: u8, set: bool })]
struct Extended {
    level: u8,
}

#[tiling_enum]
#[repr(u8)]
#[becomes(#[derive(Clone, Copy)] #[repr(u64)] enum Widened { Only })]
enum Widened {
    Only,
}

#[tiling_enum]
#[repr(u8)]
#[becomes(#[derive(Clone, Copy)] #[repr(u8)] enum Grown { First, Second })]
enum Grown {
    First,
}

fn main() {}
