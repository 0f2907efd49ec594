//! `SelectV2`.

use tiling_core::prelude::*;
use tiling_engines::{BroadcastData, BroadcastEngine, BroadcastKey, Dag};

const ENGINE: BroadcastEngine<3> = BroadcastEngine::new(|kernel| {
    Dag::new("SelectV2Op::SelectV2<DTYPE_X1>::OpDag", 9, 1..=kernel.output.size())
});

/// Takes `x1` where `condition` holds, and `x2` elsewhere.
#[op_tiling(SelectV2, soc = [Ascend950], cores = Vector, kernel_file = "select_v2_apt", engine = ENGINE)]
fn select_v2(
    platform: &Platform,
    #[input(dtype = Bool)] condition: StridedTensor,
    #[input(dtype = [Bf16, F16, F32, I32, I8, U8, I64])] x1: StridedTensor,
    #[input(dtype = x1)] x2: StridedTensor,
    #[output(dtype = x1, shape = broadcast([condition, x1, x2])?)] y: Tensor,
) -> Result<Plan<BroadcastData<3>, BroadcastKey>> {
    ENGINE.call(platform, [condition, x1, x2], [y]).plan(BroadcastKey::new)
}
