//! `HcPre`: the entry step of a hyper-connection layer.

#[cfg(feature = "host")]
mod buffers;
#[cfg(feature = "host")]
mod kernel;
#[cfg(feature = "host")]
mod tiling;

use tiling_core::prelude::*;

/// The cube cores multiply the tokens by `hc_fn`, and then the vector cores write the outputs, a
/// few tokens a pass.
#[tiling_data(size = 400, dense)]
pub struct HcPreTilingData {
    /// The tokens.
    pub bs: i64,
    /// The rows of `hc_fn`.
    pub hc_mix: i64,
    /// The streams of a token.
    pub hc_mult: i64,
    /// The width of a stream.
    pub d: i64,
    /// The streams, rounded up to 8.
    pub hc_mult_align: i64,
    /// The tokens of each vector core but the last.
    pub row_of_former_block: i64,
    /// The tokens of the last.
    pub row_of_tail_block: i64,
    /// The passes of each vector core but the last.
    pub row_loop_of_former_block: i64,
    /// The passes of the last.
    pub row_loop_of_tail_block: i64,
    /// Key 1001: the tokens of a pass.
    pub row_factor: i64,
    /// The tokens of the last pass, on each vector core but the last.
    pub tail_row_factor_of_former_block: i64,
    /// The tokens of the last pass, on the last.
    pub tail_row_factor_of_tail_block: i64,
    /// The column runs of a pass.
    pub d_loop: i64,
    /// The columns of each run but the last.
    pub d_factor: i64,
    /// The columns of the last run.
    pub tail_d_factor: i64,
    /// The Sinkhorn iterations.
    pub iter_times: i64,
    /// Added to the gates, and to the sums of the iterations.
    pub hc_eps: f32,
    /// Added to the mean square.
    pub norm_eps: f32,
    /// Keys 1000 and 1001: the cube cores across.
    pub k_block_factor: i64,
    /// Always 0.
    pub k_factor: i64,
    /// Always 0.
    pub tail_k_factor: i64,
    /// Always 0.
    pub k_loop: i64,
    /// Keys 0 and 1000: the tokens of a pass.
    pub stage2_row_factor: i64,
    /// The values of a token.
    pub k: i64,
    /// Always 0.
    pub k_loop_of_former_block: i64,
    /// Always 0.
    pub k_loop_of_tail_block: i64,
    /// Always 0.
    pub stage1_k_factor: i64,
    /// Always 0.
    pub k_factor_of_former_block: i64,
    /// The columns of a step of the product.
    pub k_l1_size: i64,
    /// The rows of a step of the product.
    pub m_l1_size: i64,
    /// The cube cores down.
    pub cube_block_dim_m: i64,
    /// The cube cores across.
    pub cube_block_dim_k: i64,
    /// Keys 1000 and 1001: the columns that a vector core converts at once.
    pub k_ub_size: i64,
    /// Key 0: the columns that a vector core converts at once.
    pub cv_loop_k_size: i64,
    /// The columns of a cube core.
    pub mult_core_split_k_size: i64,
    /// The rows of a cube core.
    pub mult_core_split_m_size: i64,
    /// Always 0.
    pub tail_k_size_of_former_block: i64,
    /// Always 0.
    pub tail_k_size_of_tail_block: i64,
    /// Always 0.
    pub m_loop_of_former_block: i64,
    /// Always 0.
    pub m_loop_of_tail_block: i64,
    /// Always 0.
    pub former_m_size: i64,
    /// Always 0.
    pub tail_m_size_of_former_block: i64,
    /// Always 0.
    pub tail_m_size_of_tail_block: i64,
    /// Always 0.
    pub first_used_core_num: i64,
    /// Keys 0 and 1000: the vector cores that write outputs.
    pub second_used_core_num: i64,
    /// Key 1001: the tokens of a pass.
    pub row_inner_factor: i64,
    /// Key 0: the cube cores.
    pub cube_core_num: i64,
    /// Key 0: the rows that a vector core converts at once.
    pub stage1_m_factor: i64,
    /// Key 1001: the bytes of UB.
    pub buffer_pool0_size: i64,
    /// Key 1001: the bytes that its two phases share.
    pub buffer_pool1_size: i64,
    /// Keys 1000 and 1001: the rows that a vector core converts at once.
    pub m_ub_size: i64,
}

/// The kernel variant.
#[tiling_enum]
#[non_exhaustive]
pub enum HcPreKey {
    /// Two stages, on every family but Ascend950.
    Classic = 0,
    /// Two stages, with the product split along both axes.
    TwoStages = 1000,
    /// One stage: each block has whole tokens.
    OneStage = 1001,
}
