//! `Add`.

use tiling_core::DType::{Complex32, Complex64};
use tiling_core::prelude::*;
use tiling_engines::{BroadcastData, BroadcastEngine, BroadcastKey, Dag};

const ENGINE: BroadcastEngine<2> = BroadcastEngine::new(|kernel| match kernel.inputs {
    [x1, x2] if x1 != x2 => {
        Dag::new("AddOp::AddMixDtypeCompute<DTYPE_X1, DTYPE_X2>::OpDag", 7, 2..=4)
    }
    [F16 | Bf16, _] => Dag::new("AddOp::AddWithCastCompute<DTYPE_X1>::OpDag", 9, 2..=4),
    [F32, _] => Dag::new("AddOp::AddWithCastCompute<float>::OpDag", 6, 4..=4),
    [Bool, _] => Dag::new("AddOp::AddBoolCompute<int8_t>::OpDag", 7, 1..=1),
    [x, _] => Dag::new("AddOp::AddWithoutCastCompute<DTYPE_X1>::OpDag", 6, x.size()..=x.size()),
});

/// The sum of two tensors.
#[op_tiling(Add, soc = [Ascend950], cores = Vector, kernel_file = "add_apt", engine = ENGINE)]
#[combinations(of = [x1, x2, y], dtypes = [
    [Bf16; 3], [F16; 3], [F32; 3], [I32; 3], [U8; 3], [I8; 3], [I64; 3], [Bool; 3],
    [Complex32; 3], [Complex64; 3],
    [F16, F32, F32], [F32, F16, F32], [Bf16, F32, F32], [F32, Bf16, F32],
])]
fn add(
    platform: &Platform,
    #[input] x1: StridedTensor,
    #[input] x2: StridedTensor,
    #[output(shape = broadcast([x1, x2])?)] y: Tensor,
) -> Result<Plan<BroadcastData<2>, BroadcastKey>> {
    ENGINE.call(platform, [x1, x2], [y]).plan(BroadcastKey::new)
}
