use tiling_core::prelude::*;

#[tiling_data(matches = "scale.h", name = "Scale")]
struct WrongName {
    rows: u32,
    min_scale: f32,
    shape: [i64; 2],
}

#[tiling_data(matches = "scale.h", name = "Scale")]
struct WrongOrder {
    min_scale: f32,
    row_num: u32,
    shape: [i64; 2],
}

type Count = i32;

#[tiling_data(matches = "scale.h", name = "Scale")]
struct WrongType {
    row_num: Count,
    min_scale: f32,
    shape: [i64; 2],
}

#[tiling_data(matches = "scale.h", name = "Scale")]
struct WrongLength {
    row_num: u32,
    min_scale: f32,
    shape: [i64; 3],
}

#[tiling_data(matches = "scale.h", name = "Scale")]
struct MissingField {
    row_num: u32,
    shape: [i64; 2],
}

#[tiling_data(matches = "scale.h", name = "Scale")]
struct MissingLastField {
    row_num: u32,
    min_scale: f32,
}

#[tiling_data(matches = "scale.h", name = "Scale")]
struct ExtraField {
    row_num: u32,
    col_num: u32,
    min_scale: f32,
    shape: [i64; 2],
}

#[tiling_data(matches = "scale.h", name = "Tile")]
struct ExtraLastField {
    rows: u32,
    cols: u32,
}

#[tiling_data(matches = "scale.h", layout = "c")]
struct Packed {
    flag: u8,
    count: u32,
}

#[tiling_data(matches = "scale.h")]
struct Short {
    count: u32,
}

#[tiling_data]
struct Tile {
    rows: u64,
}

#[tiling_data(matches = "scale.h")]
struct Tiled {
    mode: u8,
    tile: Tile,
}

fn main() {}
