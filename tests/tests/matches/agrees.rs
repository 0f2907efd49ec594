use tiling_core::prelude::*;

const RANK: usize = 2;
type Shape = [i64; RANK];

#[tiling_data(matches = "scale.h")]
struct Scale {
    row_num: u32,
    min_scale: f32,
    shape: Shape,
}

#[tiling_enum]
#[repr(u8)]
enum Mode {
    Fast,
}

#[tiling_data(matches = "scale.h", matches_struct = "Tile")]
struct FromAnInclude {
    rows: u32,
}

#[tiling_data(matches = "scale.h")]
struct Tiled {
    mode: Mode,
    tile: FromAnInclude,
}

#[tiling_data(matches = "scale.h")]
struct Padded {
    scale: f16,
    grid: [[u32; RANK]; 2],
    tag: CChar,
}

#[tiling_data(matches = "scale.h", defines = ["CORES=4"], undefines = ["__DEBUG"])]
struct Configured {
    sizes: [u32; 4],
}

fn main() {}
