//! `Greater`.

use tiling_core::prelude::*;
use tiling_engines::{BroadcastData, BroadcastEngine, BroadcastKey, Dag};

const ENGINE: BroadcastEngine<2> = BroadcastEngine::new(|kernel| match kernel.inputs {
    [Bool, _] => Dag::new("GreaterOp::GreaterCompute<int8_t>::OpDag", 9, 1..=1),
    [x, _] => Dag::new("GreaterOp::GreaterCompute<DTYPE_X1>::OpDag", 9, 1..=x.size()),
});

/// Whether each element of `x1` is greater than that of `x2`.
#[op_tiling(Greater, soc = [Ascend950], cores = Vector, kernel_file = "greater_apt", engine = ENGINE)]
fn greater(
    platform: &Platform,
    #[input(dtype = [Bf16, F16, F32, I32, U8, I8, I64, U64, Bool])] x1: StridedTensor,
    #[input(dtype = x1)] x2: StridedTensor,
    #[output(dtype = Bool, shape = broadcast([x1, x2])?)] y: Tensor,
) -> Result<Plan<BroadcastData<2>, BroadcastKey>> {
    ENGINE.call(platform, [x1, x2], [y]).plan(BroadcastKey::new)
}
