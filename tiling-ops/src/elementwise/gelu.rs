//! `Gelu`.

use tiling_core::prelude::*;
use tiling_engines::{Dag, EleBaseTilingData16B, ElementwiseEngine};

use super::FloatKey;

const ENGINE: ElementwiseEngine<1, FloatKey> =
    ElementwiseEngine::new(|kernel| match kernel.inputs {
        [F32] => Dag::new("GeluOp::GeluDAG<float>::OpDag", 4, 4..=4),
        _ => Dag::new("GeluOp::GeluDAG<DTYPE_X>::OpDag", 6, 2..=4),
    });

/// The GELU activation, by its approximation with `tanh`.
#[op_tiling(Gelu, soc = [Ascend950], cores = Vector, kernel_file = "gelu_apt", engine = ENGINE)]
fn gelu(
    platform: &Platform,
    #[input(dtype = [Bf16, F16, F32])] x: Tensor,
    #[output(dtype = x, shape = x)] y: Tensor,
) -> Result<Plan<EleBaseTilingData16B, FloatKey>> {
    ENGINE.call(platform, [x], [y]).plan(FloatKey::of(x.dtype()))
}
