use tiling_core::prelude::*;

#[tiling_data(name = "My Struct")]
struct Names {
    row_num: u32,
    #[tiling(name = "rowNum")]
    rows: u32,
    col_1: u32,
    col1: u32,
    template: u32,
    #[tiling(name = "2nd")]
    second: u32,
}

fn main() {}
