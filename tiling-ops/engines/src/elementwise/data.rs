//! The structs of the elementwise kernels. Each core takes one run of the flat tensors.

use tiling_core::prelude::*;

/// For `ElementwiseSch`, which is given every count.
#[tiling_data(layout = "c", size = 80, dense)]
pub struct EleBaseTilingData {
    /// The elements in all.
    pub dim0: i64,
    /// The cores among which they were divided. Rounding may leave the last of them unlaunched.
    pub core_num: i32,
    /// The elements of a whole tile.
    pub ub_former: i32,
    /// The elements of each core but the last.
    pub block_former: i64,
    /// The cores that are launched.
    pub block_num: i64,
    /// The tiles of each core but the last.
    pub ub_loop_of_former_block: i64,
    /// The tiles of the last core.
    pub ub_loop_of_tail_block: i64,
    /// The elements of the last tile of each core but the last.
    pub ub_tail_of_former_block: i64,
    /// The elements of the last tile of the last core.
    pub ub_tail_of_tail_block: i64,
    /// The elements of a whole tile again.
    pub elem_num: i64,
    /// Always 1.
    pub sche_mode: u64,
}

/// For `ElementwiseSch16B`, which works the other counts out.
#[tiling_data(layout = "c", size = 16, dense)]
pub struct EleBaseTilingData16B {
    /// The elements in all.
    pub dim0: i64,
    /// The cores among which they are divided. Rounding may leave the last of them unlaunched.
    pub core_num: i32,
    /// The elements of a whole tile.
    pub ub_former: i32,
}

/// For `ElementwiseSchWithScalar`, with up to 8 bytes of scalars.
#[tiling_data(layout = "c", size = 24, dense)]
pub struct EleBaseTilingData24B {
    /// The elements in all.
    pub dim0: i64,
    /// The cores among which they are divided. Rounding may leave the last of them unlaunched.
    pub core_num: i32,
    /// The elements of a whole tile.
    pub ub_former: i32,
    /// The values of the DAG's `Var`s, without padding.
    pub scalar_data: [CChar; 8],
}

/// For `ElementwiseSchWithScalar`, with up to 16 bytes of scalars.
#[tiling_data(layout = "c", size = 32, dense)]
pub struct EleBaseTilingData32B {
    /// The elements in all.
    pub dim0: i64,
    /// The cores among which they are divided. Rounding may leave the last of them unlaunched.
    pub core_num: i32,
    /// The elements of a whole tile.
    pub ub_former: i32,
    /// The values of the DAG's `Var`s, without padding.
    pub scalar_data: [CChar; 16],
}
