//! `AbsGrad`.

use tiling_core::prelude::*;
use tiling_engines::{Dag, EleBaseTilingData, ElementwiseEngine};

use super::AbsGradKey;

const ENGINE: ElementwiseEngine<2, AbsGradKey> = ElementwiseEngine::new(|kernel| {
    let width = kernel.output.size();
    Dag::new("AbsGradOp::AbsGradDag<DTYPE_Y>::OpDag", 6, width..=width)
});

/// The gradient of `Abs`: `dy` times the sign of `y`.
#[op_tiling(AbsGrad, soc = [Ascend950], cores = Vector, kernel_file = "abs_grad_apt", engine = ENGINE)]
fn abs_grad(
    platform: &Platform,
    #[input(dtype = [Bf16, F16, F32])] y: Tensor,
    #[input(dtype = y, shape = y)] dy: Tensor,
    #[output(dtype = y, shape = y)] z: Tensor,
) -> Result<Plan<EleBaseTilingData, AbsGradKey>> {
    ENGINE.call(platform, [y, dy], [z]).workspace(8192).plan(AbsGradKey::Elementwise)
}
