use tiling_core::prelude::*;

#[tiling_data(sise = 8, layout = "packed", dense = true, max_size, size = 8, size = 16)]
struct Options {
    #[tiling(ofset = 0)]
    misspelt: u32,
    #[cfg(all())]
    conditional: u32,
}

#[tiling_data]
#[repr(packed)]
struct Packed {
    value: u32,
}

#[tiling_data(layout = "c")]
#[repr(C, align(24), packed(2), align(8), transparent)]
struct Aligned {
    value: u32,
}

fn main() {}
