//! `DynamicMxQuant`: quantisation to a microscaling (MX) format, in which each block of elements
//! along one axis shares a power of two.

#[cfg(feature = "host")]
mod general;
#[cfg(feature = "host")]
mod kernel;
#[cfg(feature = "host")]
mod last_axis;
#[cfg(feature = "host")]
mod other_axis;
#[cfg(feature = "host")]
mod signature;

use tiling_core::prelude::*;
use tiling_quant::Rounding::{self, Floor, Rint, Round};

/// For blocks of 32 along the last axis. Cores are laid over the matrix as a grid.
#[tiling_data(layout = "c", size = 136)]
pub struct DynamicMxQuantTailAxisTilingData {
    /// The tiling key.
    pub tiling_key: u64,
    /// The bytes of UB.
    pub ub_size: i64,
    /// The code of the [`Rounding`].
    pub round_mode: i64,
    /// The elements of a block.
    pub block_size: i64,
    /// The vector cores of the SoC.
    pub total_core_num: i64,
    /// The cores with work.
    pub used_core_num: i64,
    /// The cores down.
    pub row_tile_num: i64,
    /// The cores across.
    pub col_tile_num: i64,
    /// The rows.
    pub row_num: i64,
    /// The columns.
    pub col_num: i64,
    /// The columns of a core, in units of 256.
    pub col_normal_block_num: i64,
    /// The columns of a core at the right.
    pub col_tail_len: i64,
    /// The rows of a core.
    pub row_normal_block_num: i64,
    /// The rows of a core at the bottom.
    pub row_tail_len: i64,
    /// The blocks that UB holds.
    pub max_ub_block_num: i64,
    /// The attr `dst_type_max`.
    pub dst_type_max: f32,
    /// Its inverse, or that of 6 if it is 0.
    pub inv_dst_type_max: f32,
    /// A floor on a block's maximum.
    pub max_low_bound: f32,
}

/// For another axis, whose indices are the rows of matrices. A group is a pair of blocks. Fields
/// that are only for narrow or for wide matrices are 0 for the other kind.
#[tiling_data(layout = "c", size = 232)]
pub struct DynamicMxQuant4OptimizeTilingData {
    /// The vector cores of the SoC.
    pub total_core_num: i64,
    /// The cores with work.
    pub used_core_num: i64,
    /// The rows of a block.
    pub block_size: i64,
    /// 1 if the last block is short.
    pub is_pad: i64,
    /// The rows of the last block.
    pub tail_block_size: i64,
    /// The tiling key.
    pub tiling_key: u64,
    /// The rows of a matrix.
    pub quant_axis_size: i64,
    /// Its columns.
    pub post_axis_size: i64,
    /// Its columns, rounded up to whole registers.
    pub n_align_size: i64,
    /// Narrow: the blocks down a matrix. Wide: the tiles down it.
    pub m_align_block_count: i64,
    /// The registers across it.
    pub n_align_block_count: i64,
    /// The groups down it.
    pub m_align_group_count: i64,
    /// 1 if the last group has one block.
    pub quant_axis_is_odd: i64,
    /// Narrow: the groups of all matrices.
    pub total_group_num: i64,
    /// The groups that UB holds.
    pub group_per_ub: i64,
    /// Narrow: twice the groups of all matrices.
    pub total_block_num: i64,
    /// Narrow: the blocks of a task.
    pub block_num_per_task: i64,
    /// The tasks of all cores.
    pub total_task_num: i64,
    /// Wide: the tasks of a head core.
    pub loop_num_per_head_core: i64,
    /// Wide: the tasks of a tail core.
    pub loop_num_per_tail_core: i64,
    /// Narrow: 1 if a row does not fill a register.
    pub need_pad_post_axis: i64,
    /// Wide: the columns of a tile.
    pub ub_row_len: i64,
    /// Wide: the columns of a tile at the right.
    pub ub_row_len_tail: i64,
    /// Wide: the rows of a tile.
    pub ub_row_count: i64,
    /// Wide: the rows of a tile at the bottom.
    pub ub_row_count_tail: i64,
    /// Wide: the tiles of a matrix.
    pub block_count_per_batch: i64,
    /// Wide: twice the groups down a matrix.
    pub scale_row_count_per_batch: i64,
    /// For [`Algorithm::ByBits`], what is subtracted from a bfloat16 maximum.
    pub sub_num_for_scale: u32,
    /// The inverse of the attr `dst_type_max`, or of 6 if that is 0.
    pub inv_dst_type_max: f32,
    /// A floor on a block's maximum.
    pub max_low_bound: f32,
}

/// For all other calls. A tile is some whole rows of blocks, or a piece of one such row.
#[tiling_data(layout = "c", size = 192)]
pub struct DynamicMxQuantTilingData {
    /// The vector cores of the SoC.
    pub total_core_num: i64,
    /// The cores with work.
    pub used_core_num: i64,
    /// The tiles of each core but the last.
    pub block_factor: i64,
    /// The tiles of the last core.
    pub tail_block_factor: i64,
    /// 0 if tiles are whole rows of blocks, and 2 if they are pieces.
    pub ub_dim: i64,
    /// The tiles; or the pieces of one row of blocks.
    pub uo: i64,
    /// The rows of blocks in a tile; or the columns of a piece.
    pub ub_factor: i64,
    /// The same for the last.
    pub tail_ub_factor: i64,
    /// The code of the [`Rounding`].
    pub round_mode: i64,
    /// The code of the dtype of `y`.
    pub dst_type: i64,
    /// The elements of a block.
    pub block_size: i64,
    /// The attr `scale_alg`.
    pub scale_alg: i64,
    /// The blocks along the axis.
    pub block_size_num_in_axis: i64,
    /// The elements of the last.
    pub tail_block_size: i64,
    /// 1 if that is short.
    pub is_pad: i64,
    /// 1 for the last axis.
    pub is_tail_axis: i64,
    /// The product of the dims before the axis.
    pub pre_axis_size: i64,
    /// The product of the dims after it.
    pub post_axis_size: i64,
    /// The elements of `mxscale`.
    pub mx_scale_size: i64,
    /// The tiling key.
    pub tiling_key: u64,
    /// The code of the [`Algorithm`].
    pub calc_mode: i64,
    /// For [`Algorithm::ByBits`], what is subtracted from a bfloat16 maximum.
    pub sub_num_for_scale: u32,
    /// The same for a float32 one.
    #[tiling(name = "subNumForFP16Scale")]
    pub sub_num_for_fp16_scale: u32,
    /// The attr `dst_type_max`.
    pub dst_type_max: f32,
    /// Its inverse, or that of 6 if it is 0.
    pub inv_dst_type_max: f32,
    /// A floor on a block's maximum.
    pub max_low_bound: f32,
}

/// The kernel variant. A part is `None` where the kernel reads it from the struct, or has no use for it.
#[tiling_key(template, only =
    Self {
        opti_mode: Template::LastAxis,
        scale_alg: Some(Algorithm::Ocp | Algorithm::Cublas | Algorithm::ByBits),
        round_mode: None,
        is_odd_scale: None,
    }
    | Self { opti_mode: Template::Narrow | Template::Wide, scale_alg: Some(_), round_mode: Some(_), is_odd_scale: None }
    | Self { opti_mode: Template::GeneralLast, scale_alg: None, round_mode: None, is_odd_scale: Some(_) }
    | Self {
        opti_mode: Template::General | Template::GeneralNarrow,
        scale_alg: None,
        round_mode: None,
        is_odd_scale: Some(Pairing::Later),
    }
)]
pub struct DynamicMxQuantKey {
    /// How the work is split.
    #[key(bits = 5)]
    pub opti_mode: Template,
    /// How a block's scale is found.
    #[key(bits = 3, none = 10, values = [None, Some(Algorithm::Ocp)..=Some(Algorithm::ByDivision)])]
    pub scale_alg: Option<Algorithm>,
    /// How the cast rounds.
    #[key(bits = 4, none = 10, values = [None, Some(Rint), Some(Round), Some(Floor)])]
    pub round_mode: Option<Rounding>,
    /// When scales are put in pairs.
    #[key(bits = 2, none = 10, values = [None, Some(Pairing::Later), Some(Pairing::AtOnce)])]
    pub is_odd_scale: Option<Pairing>,
}

/// How the work is split, in a [`DynamicMxQuantKey`].
#[tiling_enum]
#[non_exhaustive]
pub enum Template {
    /// Any blocks along the last axis.
    GeneralLast = 0,
    /// Blocks of 32 along the last axis.
    LastAxis = 1,
    /// Any blocks along another axis.
    General = 2,
    /// The same, with several rows in a register.
    GeneralNarrow = 3,
    /// Blocks of 32 along another axis, with one register of columns.
    Narrow = 10,
    /// Along another axis, with several registers of columns.
    Wide = 20,
}

/// How a block's scale is found, in a [`DynamicMxQuantKey`].
#[tiling_enum]
#[non_exhaustive]
pub enum Algorithm {
    /// From the exponent of its maximum, as in the OCP standard: `scale_alg` 0.
    Ocp,
    /// Rounded up from its maximum, as in cuBLAS: `scale_alg` 1.
    Cublas,
    /// So that its maximum becomes 6 or 7, which takes only integer arithmetic: `scale_alg` 2.
    ByBits,
    /// So that it becomes any other `dst_type_max`: `scale_alg` 2.
    ByDivision,
}

/// When the general kernel puts scales in pairs, in a [`DynamicMxQuantKey`].
#[tiling_enum]
pub enum Pairing {
    /// They go to the workspace, and one core pairs them when all cores are done.
    Later = 1,
    /// They are in pairs as they come.
    AtOnce,
}
