//! `Axpy`.

use tiling_core::prelude::*;
use tiling_engines::{BroadcastData, BroadcastEngine, BroadcastKey, Dag};

const ENGINE: BroadcastEngine<2> = BroadcastEngine::new(|kernel| {
    let dag = match kernel.output {
        F32 => Dag::new("AxpyOp::AxpyComputeFloat::OpDag", 7, 4..=4),
        I32 => Dag::new("AxpyOp::AxpyCompute<int32_t, 1, 5>::OpDag", 9, 4..=4),
        _ => Dag::new("AxpyOp::AxpyCompute<DTYPE_X1, 0, 1>::OpDag", 9, 2..=4),
    };
    dag.scalars(1)
});

/// `x1 + alpha * x2`.
#[op_tiling(Axpy, soc = [Ascend950], cores = Vector, kernel_file = "axpy_apt", engine = ENGINE)]
fn axpy(
    platform: &Platform,
    #[input(dtype = [Bf16, F16, F32, I32])] x1: StridedTensor,
    #[input(dtype = x1)] x2: StridedTensor,
    #[output(dtype = x1, shape = broadcast([x1, x2])?)] y: Tensor,
    #[attr] alpha: f32,
) -> Result<Plan<BroadcastData<2>, BroadcastKey>> {
    ENGINE.call(platform, [x1, x2], [y]).scalar(alpha).plan(BroadcastKey::new)
}
