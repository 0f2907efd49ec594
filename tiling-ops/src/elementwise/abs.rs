//! `Abs`.

use tiling_core::DType::{Complex32, Complex64};
use tiling_core::prelude::*;
use tiling_engines::{Dag, EleBaseTilingData16B, ElementwiseEngine};

use super::AbsKey;

const ENGINE: ElementwiseEngine<1, AbsKey> = ElementwiseEngine::new(|kernel| match kernel.inputs {
    [Bf16] => Dag::new("AbsOp::AbsDag<bfloat16_t, float>::OpDag", 6, 2..=4),
    [Complex32] => Dag::new("AbsOp::AbscomplexDag<complex32, half>::OpDag", 4, 2..=4),
    [Complex64] => Dag::new("AbsOp::AbscomplexDag<complex64, float>::OpDag", 4, 4..=8),
    [x] => Dag::new("AbsOp::AbsDag<DTYPE_X, DTYPE_X>::OpDag", 4, x.size()..=x.size()),
});

/// The absolute value of each element.
#[op_tiling(Abs, soc = [Ascend950], cores = Vector, kernel_file = "abs_apt", engine = ENGINE)]
#[combinations(of = [x, y], dtypes = [
    [Bf16, Bf16], [F16, F16], [F32, F32], [I8, I8], [I16, I16], [I32, I32], [I64, I64],
    [Complex32, F16], [Complex64, F32],
])]
fn abs(
    platform: &Platform,
    #[input] x: Tensor,
    #[output(shape = x)] y: Tensor,
) -> Result<Plan<EleBaseTilingData16B, AbsKey>> {
    let key = match x.dtype() {
        Bf16 => AbsKey::Widened,
        Complex32 | Complex64 => AbsKey::Complex,
        _ => AbsKey::Real,
    };
    ENGINE.call(platform, [x], [y]).plan(key)
}
