use tiling_core::prelude::*;

#[tiling_data(matches = "scale.h")]
struct Absent {
    count: u32,
}

#[tiling_data(matches = "scale.h")]
struct Configured {
    sizes: [u32; 4],
}

#[tiling_data(matches = "$NO_SUCH_VARIABLE/scale.h")]
struct Elsewhere {
    count: u32,
}

#[tiling_data(include_dirs = ["include"])]
struct NoHeader {
    count: u32,
}

fn main() {}
