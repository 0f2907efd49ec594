//! The structs of the broadcast kernels.
//!
//! `INPUTS` is the DAG's `InputSize`, and `LOADS` its `CopyBrcSize`. C++ has two more arrays, for
//! nodes of the kind `Vec::Brc`. They have no bytes in a DAG without such nodes, and are left out.

use tiling_core::prelude::*;

/// For mode 202: one axis, few tensors and no scalar.
#[tiling_data(layout = "c", size = 16, dense)]
pub struct BroadcastOneDimTilingDataAdvance {
    /// The elements in all.
    pub dim_len: i64,
    /// The elements of a whole tile.
    pub tile_num: i32,
    /// The cores that are launched.
    pub block_num: i16,
    /// A bit for each input that has one element.
    pub scalar_flag: i16,
}

/// For mode 201: one axis.
#[tiling_data(layout = "c", size = 56)]
pub struct BroadcastOneDimTilingData {
    /// A bit for each input that has one element.
    pub scalar_flag: i32,
    /// Always 0.
    pub ub_split_axis: i32,
    /// The elements of a whole tile.
    pub ub_former: i32,
    /// The elements of the last tile.
    pub ub_tail: i32,
    /// The cores that are launched.
    pub block_num: i32,
    /// The tiles of each core but the last.
    pub block_former: i64,
    /// The tiles of the last core.
    pub block_tail: i64,
    /// The values of the DAG's `Var`s, without padding.
    pub scalar_data: [CChar; 16],
}

/// For the modes 1, 2, 101 to 109, 304 and 305: up to eight axes.
#[tiling_data(layout = "c")]
pub struct BroadcastBaseTilingData<const INPUTS: usize, const LOADS: usize = INPUTS> {
    /// Always 0.
    pub sche_mode: i32,
    /// The number of axes.
    pub shape_len: i32,
    /// The axis that is cut into tiles. A tile has all of each later axis.
    pub ub_split_axis: i32,
    /// The length of a whole tile on that axis.
    pub ub_former: i32,
    /// The length of the last tile on it.
    pub ub_tail: i32,
    /// The tiles along the axis that is cut.
    pub ub_outer: i64,
    /// The tiles of each core but the last.
    pub block_former: i64,
    /// The tiles of the last core.
    pub block_tail: i64,
    /// The tiles in all.
    pub dim_product_before_ub_inner: i64,
    /// The elements of each buffer.
    pub elem_num: i64,
    /// The cores that are launched.
    pub block_num: i64,
    /// The output's length on each axis.
    pub output_dims: [i64; 8],
    /// Its strides.
    pub output_strides: [i64; 8],
    /// For each input that is not among the loads, its elements in a whole and in a last tile.
    pub input_dims: [[i64; 2]; INPUTS],
    /// The dims of each load, in the order of the DAG.
    pub input_brc_dims: [[i64; 8]; LOADS],
    /// The strides of each input that is not among the loads.
    pub input_strides: [[i64; 8]; INPUTS],
    /// The strides of each load: 0 where it repeats.
    pub input_brc_strides: [[i64; 8]; LOADS],
    /// The values of the DAG's `Var`s, without padding.
    pub scalar_data: [CChar; 16],
}

/// For the modes 301 and 302: views of up to four axes, whose rows are contiguous.
#[tiling_data(layout = "c")]
pub struct BroadcastNlastTransposeTilingData<const INPUTS: usize, const LOADS: usize = INPUTS> {
    /// The number of the [`Mode`](crate::Mode).
    pub sche_mode: i32,
    /// The number of axes.
    pub shape_len: i32,
    /// The axis that is cut into tiles. A tile has all of each later axis.
    pub ub_split_axis: i32,
    /// The length of a whole tile on that axis.
    pub ub_former: i32,
    /// The length of the last tile on it.
    pub ub_tail: i32,
    /// The tiles along the axis that is cut.
    pub ub_outer: i64,
    /// The tiles of each core but the last.
    pub block_former: i64,
    /// The tiles of the last core.
    pub block_tail: i64,
    /// The tiles in all.
    pub dim_product_before_ub_inner: i64,
    /// The elements of each buffer.
    pub elem_num: i64,
    /// The cores that are launched.
    pub block_num: i64,
    /// The elements of the narrowest dtype in 32 bytes.
    pub min_dtype_block_align_size: i32,
    /// The output's length on each axis.
    pub output_dims: [i64; 4],
    /// Its strides.
    pub output_strides: [i64; 4],
    /// Its strides in UB, where blocks are padded to 32 bytes.
    pub output_strides_with_pad: [i64; 4],
    /// The dims of each input that is not among the loads.
    pub input_dims: [[i64; 4]; INPUTS],
    /// The dims of each load, in the order of the DAG.
    pub input_brc_dims: [[i64; 4]; LOADS],
    /// The strides of each input that is not among the loads.
    pub input_strides: [[i64; 4]; INPUTS],
    /// The strides of each load: 0 where it repeats.
    pub input_brc_strides: [[i64; 4]; LOADS],
    /// The values of the DAG's `Var`s, without padding.
    pub scalar_data: [CChar; 16],
}

/// For mode 303: a view whose last two axes are swapped.
#[tiling_data(layout = "c")]
pub struct BroadcastLastTransposeTilingData<const INPUTS: usize, const LOADS: usize = INPUTS> {
    /// The number of the [`Mode`](crate::Mode).
    pub sche_mode: i32,
    /// The number of axes.
    pub shape_len: i32,
    /// The axis that is cut into tiles. A tile has all of each later axis.
    pub ub_split_axis: i32,
    /// The length of a whole tile on that axis.
    pub ub_former: i32,
    /// The length of the last tile on it.
    pub ub_tail: i32,
    /// The length of a whole piece of the last axis, which may be cut too.
    pub ub_former_last_axis: i32,
    /// The length of its last piece.
    pub ub_tail_last_axis: i32,
    /// The elements of the narrowest dtype in 32 bytes.
    pub min_dtype_block_align_size: i32,
    /// The tiles along the axis that is cut.
    pub ub_outer: i64,
    /// The pieces of the last axis.
    pub ub_outer_last_axis: i64,
    /// The tiles of each core but the last.
    pub block_former: i64,
    /// The tiles of the last core.
    pub block_tail: i64,
    /// The tiles in all.
    pub dim_product_before_ub_inner: i64,
    /// The elements of each buffer.
    pub elem_num: i64,
    /// The cores that are launched.
    pub block_num: i64,
    /// The output's length on each axis.
    pub output_dims: [i64; 4],
    /// Its strides.
    pub output_strides: [i64; 4],
    /// Its strides in UB, where blocks are padded to 32 bytes.
    pub output_strides_with_pad: [i64; 4],
    /// The dims of each input that is not among the loads.
    pub input_dims: [[i64; 4]; INPUTS],
    /// The dims of each load, in the order of the DAG.
    pub input_brc_dims: [[i64; 4]; LOADS],
    /// The strides of each input that is not among the loads.
    pub input_strides: [[i64; 4]; INPUTS],
    /// The strides of each load: 0 where it repeats.
    pub input_brc_strides: [[i64; 4]; LOADS],
    /// The values of the DAG's `Var`s, without padding.
    pub scalar_data: [CChar; 16],
}
