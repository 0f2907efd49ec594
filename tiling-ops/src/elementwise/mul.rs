//! `Mul`.

use tiling_core::DType::{Complex32, Complex64};
use tiling_core::prelude::*;
use tiling_engines::{
    BroadcastData, BroadcastEngine, BroadcastKey, Dag, SIMT_CACHE, simt_local_memory,
};

const ENGINE: BroadcastEngine<2> = BroadcastEngine::new(|kernel| match kernel.inputs {
    [x1, x2] if x1 != x2 => {
        Dag::new("MulDag::MulMixFpOp<DTYPE_X1, DTYPE_X2, float>::OpDag", 7, 2..=4)
    }
    [F16 | Bf16, _] => Dag::new("MulDag::MulXfp16Op<DTYPE_X1>::OpDag", 9, 2..=4),
    [I8, _] => Dag::new("MulDag::MulInt8Op::OpDag", 9, 1..=4),
    [U8, _] => Dag::new("MulDag::MulUint8Op::OpDag", 9, 1..=4),
    [Bool, _] => Dag::new("MulDag::MulBoolOp::OpDag", 9, 1..=2),
    [Complex32, _] => Dag::new("MulDag::MulComplex32Op<complex32, complex64>::OpDag", 9, 4..=8),
    [F64, _] => Dag::new("MulDag::MulDoubleOp<double>::OpDag", 6, 8..=8).extra_bytes(SIMT_CACHE),
    [x, _] => Dag::new("MulDag::MulOp<DTYPE_X1>::OpDag", 6, x.size()..=x.size()),
});

/// The product of two tensors.
#[op_tiling(Mul, soc = [Ascend950], cores = Vector, kernel_file = "mul_apt", engine = ENGINE)]
#[combinations(of = [x1, x2, y], dtypes = [
    [Bf16; 3], [F16; 3], [F32; 3], [I32; 3], [U8; 3], [I8; 3], [I64; 3], [I16; 3], [Bool; 3],
    [F64; 3], [Complex32; 3], [Complex64; 3],
    [F16, F32, F32], [F32, F16, F32], [Bf16, F32, F32], [F32, Bf16, F32],
])]
fn mul(
    platform: &Platform,
    #[input] x1: StridedTensor,
    #[input] x2: StridedTensor,
    #[output(shape = broadcast([x1, x2])?)] y: Tensor,
) -> Result<Plan<BroadcastData<2>, BroadcastKey>> {
    let plan = ENGINE.call(platform, [x1, x2], [y]).plan(BroadcastKey::new)?;
    Ok(plan.local_memory_size(simt_local_memory(platform)?))
}
