//! `ZerosLike`.

use tiling_core::DType::{F4E1M2, F4E2M1};
use tiling_core::prelude::*;
use tiling_engines::{Dag, EleBaseTilingData, ElementwiseEngine};

use super::ZerosLikeKey;

const ENGINE: ElementwiseEngine<0, ZerosLikeKey> =
    ElementwiseEngine::new(|kernel| match kernel.output.bits() {
        4 => Dag::new("ZerosLikeOp::ZerosLikeDAG<int8_t>::OpDag", 2, 1..=1).packs_nibbles(),
        8 => Dag::new("ZerosLikeOp::ZerosLikeDAG<int8_t>::OpDag", 2, 1..=1),
        16 => Dag::new("ZerosLikeOp::ZerosLikeDAG<int16_t>::OpDag", 2, 2..=2),
        32 => Dag::new("ZerosLikeOp::ZerosLikeDAG<int32_t>::OpDag", 2, 4..=4),
        _ => Dag::new("ZerosLikeOp::ZerosLikeDAG<int64_t>::OpDag", 2, 8..=8),
    });

/// Fills a tensor of the shape and dtype of `x` with zeros.
#[op_tiling(ZerosLike, soc = [Ascend950], cores = Vector, kernel_file = "zeros_like_apt", engine = ENGINE)]
fn zeros_like(
    platform: &Platform,
    #[input(nonempty, dtype = [
        F16, F32, I32, I64, I8, U8, Bf16, Bool, F8E5M2, F8E4M3, HiF8, F4E1M2, F4E2M1,
    ])]
    x: Tensor,
    #[output(dtype = x, shape = x)] y: Tensor,
) -> Result<Plan<EleBaseTilingData, ZerosLikeKey>> {
    ENGINE.call(platform, [], [y]).workspace(0).plan(ZerosLikeKey { sch_mode: 1 })
}
