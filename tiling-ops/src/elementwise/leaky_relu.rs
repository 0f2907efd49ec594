//! `LeakyRelu`.

use tiling_core::prelude::*;
use tiling_engines::{Dag, EleBaseTilingData24B, ElementwiseEngine};

use super::FloatKey;

const ENGINE: ElementwiseEngine<1, FloatKey> =
    ElementwiseEngine::new(|kernel| match kernel.inputs {
        [F32] => Dag::new("LeakyReluOp::LeakyReluDag<float, float>::OpDag", 4, 4..=4),
        _ => Dag::new("LeakyReluOp::LeakyReluCastDag<DTYPE_X, float>::OpDag", 6, 2..=4),
    });

/// Keeps each positive element, and scales the others by `negative_slope`.
#[op_tiling(LeakyRelu, soc = [Ascend950], cores = Vector, kernel_file = "leaky_relu_apt", engine = ENGINE)]
fn leaky_relu(
    platform: &Platform,
    #[input(dtype = [Bf16, F16, F32])] x: Tensor,
    #[output(dtype = x, shape = x)] y: Tensor,
    #[attr(default = 0.0, examples = [0.01])] negative_slope: f32,
) -> Result<Plan<EleBaseTilingData24B, FloatKey>> {
    ENGINE.call(platform, [x], [y]).scalar(negative_slope).plan(FloatKey::of(x.dtype()))
}
