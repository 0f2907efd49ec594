use tiling_core::prelude::*;

#[tiling_data(size = 1)]
struct Host {
    fine: u32,
    count: usize,
    delta: [isize; 2],
    huge: u128,
    pointer: *const u8,
    reference: &'static u32,
    list: Vec<u32>,
    text: std::string::String,
    letter: char,
    pair: (u8, u8),
    maybe: Option<u32>,
}

/// The struct is still there for its users, with no further error.
fn size(host: &Host) -> usize {
    host.to_bytes().len() + Host::default().count
}

fn main() {}
