//! `FloorMod`.

use tiling_core::prelude::*;
use tiling_engines::{
    BroadcastData, BroadcastEngine, BroadcastKey, Dag, Expand, SIMT_CACHE, simt_local_memory,
};

const ENGINE: BroadcastEngine<2> = BroadcastEngine::new(|kernel| {
    let dag = match kernel.output {
        I32 => Dag::new("FloorModOp::FloorModInt32Op<int32_t>::OpDag", 6, 4..=4)
            .extra_bytes(SIMT_CACHE),
        I64 => Dag::new("FloorModOp::FloorModInt64Op<int64_t>::OpDag", 6, 8..=8)
            .extra_bytes(SIMT_CACHE),
        F32 => Dag::new("FloorModOp::FloorModFloatOp<float>::OpDag", 7, 4..=4),
        _ => Dag::new("FloorModOp::FloorModFloatWithCastOp<DTYPE_X1>::OpDag", 9, 2..=4),
    };
    // For the `Fmod` of CANN's library.
    dag.extra_buffers(1)
});

/// The remainder of `x1 / x2`, with the sign of `x2`.
#[op_tiling(FloorMod, soc = [Ascend950], cores = Vector, kernel_file = "floor_mod_apt", engine = ENGINE)]
fn floor_mod(
    platform: &Platform,
    #[input(dtype = [Bf16, F16, F32, I32, I64])] x1: StridedTensor,
    #[input(dtype = x1)] x2: StridedTensor,
    #[output(dtype = x1, shape = broadcast([x1, x2])?)] y: Tensor,
) -> Result<Plan<BroadcastData<2>, BroadcastKey>> {
    let call =
        ENGINE.call(platform, [x1, x2], [y]).expand(Expand::WhileLoading).prefer_multi_core();
    Ok(call.plan(BroadcastKey::new)?.local_memory_size(simt_local_memory(platform)?))
}
