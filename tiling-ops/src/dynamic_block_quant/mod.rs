//! `DynamicBlockQuant`: quantisation of each block of a matrix by its own maximum.

#[cfg(feature = "host")]
mod buffers;
#[cfg(feature = "host")]
mod kernel;
#[cfg(feature = "host")]
mod slots;
#[cfg(feature = "host")]
mod tiling;

use tiling_core::prelude::*;

use crate::RoundMode;

/// The cores that the lists of [`DynamicBlockQuantTilingData`] have a slot for.
pub const SLOTS: usize = 50;

/// The grid kernels lay cores over the matrix of blocks. The int8 kernels deal whole rows, and
/// then give each core a slot of the rows left over. Fields of the other kind are 0.
#[tiling_data(size = 1456)]
pub struct DynamicBlockQuantTilingData {
    /// The tiling key.
    pub tiling_key: i64,
    /// The vector cores of the SoC.
    pub total_core_num: i64,
    /// The bytes of UB that the kernel may plan with.
    pub ub_size: i64,
    /// Grid: the bytes of a vector register.
    pub vf_len: i64,
    /// A floor on the inverse of the scale; 0 for none.
    pub min_scale: f32,
    /// The code of the rounding.
    #[tiling(offset = 40)]
    pub round_mode: i64,
    /// The code of the dtype of `y`.
    pub dst_type: i64,
    /// The rows of a block.
    pub block_size_row: i64,
    /// The columns of a block.
    pub block_size_col: i64,
    /// What a block's maximum becomes in hifloat8; 0 for 32768.
    pub dst_type_max: f32,
    /// Grid: the matrices.
    #[tiling(offset = 80)]
    pub batch_num: i64,
    /// Grid: the rows of a matrix. Int8: the rows of all.
    pub row_num: i64,
    /// The columns.
    pub col_num: i64,
    /// Grid: the blocks down one matrix.
    pub single_batch_row_block_loop_num: i64,
    /// Grid: the blocks down all matrices.
    pub row_block_loop_num: i64,
    /// Grid: the blocks across.
    pub col_block_loop_num: i64,
    /// Grid: the blocks down a tile in UB.
    pub row_ub_block_loop_num: i64,
    /// Grid: the blocks across a tile.
    pub col_ub_block_loop_num: i64,
    /// Grid: the rows of a tile.
    pub row_ub_factor: i64,
    /// Grid: the columns of a tile.
    pub col_ub_factor: i64,
    /// The cores with work.
    pub used_core_num: i64,
    /// Grid: the cores down.
    pub row_tile_num: i64,
    /// Grid: the cores across.
    pub col_tile_num: i64,
    /// Grid: the blocks down a normal core.
    pub normal_core_row_tile_num: i64,
    /// Grid: the blocks across a normal core.
    pub normal_core_col_tile_num: i64,
    /// Grid: the blocks down a tail core.
    pub tail_core_row_tile_num: i64,
    /// Grid: the blocks across a tail core.
    pub tail_core_col_tile_num: i64,
    /// Grid: the normal cores down.
    pub row_normal_core_num: i64,
    /// Grid: the normal cores across.
    pub col_normal_core_num: i64,
    /// Grid: the tail cores down.
    pub row_tail_core_num: i64,
    /// Grid: the tail cores across.
    pub col_tail_core_num: i64,
    /// Int8: the whole rows of each core.
    pub per_core_row_num: i64,
    /// Int8: the row of each core's slot.
    #[tiling(offset = 256)]
    pub tail_row_list: [i64; SLOTS],
    /// Int8: the first block of each slot.
    pub tail_col_block_start_list: [i64; SLOTS],
    /// Int8: the block after the last of each slot.
    pub tail_col_block_end_list: [i64; SLOTS],
}

/// The variant of the int8 kernel, by the dtype of `x`.
#[tiling_enum]
#[non_exhaustive]
pub enum Int8Key {
    /// float16.
    F16 = 0,
    /// bfloat16.
    Bf16 = 10,
}

/// The variant of the grid kernel.
#[tiling_key(only =
    Self { output: Output::Hifloat8, rounding: RoundMode::Round, .. }
    | Self { output: Output::E5m2 | Output::E4m3 | Output::Int8, rounding: RoundMode::Rint, .. }
)]
pub struct GridKey {
    /// How the cast rounds.
    #[key(digit = 3, values = [RoundMode::Rint, RoundMode::Round])]
    pub rounding: RoundMode,
    /// The dtype of `x`.
    #[key(digit = 2)]
    pub input: Input,
    /// The dtype of `y`.
    #[key(digit = 1)]
    pub output: Output,
    /// How blocks pass through UB.
    #[key(digit = 0)]
    pub kind: Kind,
}

/// The dtype of `x`, in a [`GridKey`].
#[tiling_enum]
#[non_exhaustive]
pub enum Input {
    /// float16.
    F16 = 1,
    /// bfloat16.
    Bf16,
    /// float32.
    F32,
}

/// The dtype of `y`, in a [`GridKey`].
#[tiling_enum]
#[non_exhaustive]
pub enum Output {
    /// float8_e5m2.
    E5m2,
    /// float8_e4m3fn.
    E4m3,
    /// hifloat8.
    Hifloat8,
    /// int8.
    Int8,
}

/// How blocks pass through UB, in a [`GridKey`].
#[tiling_enum]
#[non_exhaustive]
pub enum Kind {
    /// Several at once.
    Blocks,
    /// Several at once, each of one row.
    Rows,
    /// A block does not fit, so the kernel slices it.
    Slices,
}

#[cfg(feature = "host")]
impl GridKey {
    fn new(x: DType, y: DType, kind: Kind) -> Self {
        let input = match x {
            F16 => Input::F16,
            Bf16 => Input::Bf16,
            _ => Input::F32,
        };
        let (output, rounding) = match y {
            F8E5M2 => (Output::E5m2, RoundMode::Rint),
            F8E4M3 => (Output::E4m3, RoundMode::Rint),
            HiF8 => (Output::Hifloat8, RoundMode::Round),
            _ => (Output::Int8, RoundMode::Rint),
        };
        Self { rounding, input, output, kind }
    }
}
