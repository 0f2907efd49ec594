//! `AscendQuantV2`: quantisation by given scales, for the tensor, each column or each row.

#[cfg(feature = "host")]
mod kernel;
#[cfg(feature = "host")]
mod split;
#[cfg(feature = "host")]
mod tiling;

use tiling_core::prelude::*;
use tiling_quant::Rounding;

/// The struct before Ascend950. `x` is seen as three dims, of which the second has the scales.
#[tiling_data(size = 120)]
pub struct AscendQuantV2TilingData {
    /// The cores with work.
    pub num_core: u32,
    /// The dim that is cut among cores, or 11 if each row is.
    pub block_axis: i32,
    /// The dim that is cut into tiles for UB.
    pub ub_axis: i32,
    /// The product of the dims before that with the scales.
    pub dim0: i64,
    /// The dim with the scales; all elements if there is one scale.
    pub dim1: i64,
    /// Per head the last dim, and else 1.
    pub dim2: i64,
    /// The cores that share each index of the dims before the one that is cut.
    pub block_union: i64,
    /// A core's part of the dim that is cut.
    pub block_factor: i64,
    /// The last core's part.
    pub block_tail_factor: i64,
    /// The rows of a tile.
    pub base_n: i64,
    /// The columns of a tile.
    pub base_len: i64,
    /// 1 if there is an offset.
    pub has_offset: i16,
    /// 1 if the scale is applied twice.
    pub sqrt_mode: i16,
    /// How the cast rounds.
    pub round_mode: Rounding,
    /// Always 0.
    pub reserve1: i16,
    /// For FRACTAL_NZ, and so always 0.
    #[tiling(name = "E")]
    pub e: i64,
    /// As `e`.
    #[tiling(name = "K")]
    pub k: i64,
    /// As `e`.
    #[tiling(name = "N")]
    pub n: i64,
    /// As `e`.
    pub need_core_num: i64,
}

/// The struct on Ascend950. Its fields mean what those of [`AscendQuantV2TilingData`] do.
#[tiling_data(layout = "c", size = 120)]
pub struct QuantizeTilingData {
    /// The cores with work.
    pub num_core: i64,
    /// The dim that is cut among cores.
    pub block_axis: i64,
    /// The dim that is cut into tiles for UB.
    pub ub_axis: i64,
    /// The product of the dims before that with the scales.
    pub dim0: i64,
    /// The dim with the scales.
    pub dim1: i64,
    /// Per head the last dim, and else 1.
    pub dim2: i64,
    /// The cores that share each index of the dims before the one that is cut.
    pub block_union: i64,
    /// A core's part of the dim that is cut.
    pub block_factor: i64,
    /// The last core's part.
    pub block_tail_factor: i64,
    /// The rows of a tile.
    pub base_n: i64,
    /// The columns of a tile.
    pub base_len: i64,
    /// 1 if there is an offset.
    pub has_zero_point: i64,
    /// Always 0.
    pub axis: i64,
    /// The code of the [`Rounding`].
    pub round_mode: i64,
    /// 1 if the scale is applied twice.
    pub sqrt_mode: i64,
}

/// The kernel before Ascend950.
#[tiling_enum]
#[non_exhaustive]
pub enum ClassicKey {
    /// A scale for each column.
    PerChannel,
    /// One scale.
    PerTensor,
    /// A scale for each row of a matrix.
    PerHead,
}

/// The kernel on Ascend950.
#[tiling_key(template)]
pub struct RegbaseKey {
    /// What has a scale of its own.
    #[key(bits = 2)]
    pub per_mode: Scales,
    /// Whether there is an offset.
    #[key(bits = 1)]
    pub zero_points_dtype: bool,
    /// The code of the [`Rounding`], plus 1.
    #[key(bits = 3, values = [1..=6])]
    pub round_mode: u8,
    /// Whether the scale is applied twice.
    #[key(bits = 1)]
    pub square_mode: bool,
}

/// What has a scale of its own, in a [`RegbaseKey`].
#[tiling_enum]
pub enum Scales {
    /// There is one scale.
    PerTensor,
    /// Each column.
    PerChannel,
    /// Each row of a matrix.
    PerHead,
}
