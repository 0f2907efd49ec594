//! `Sin`.

use tiling_core::prelude::*;
use tiling_engines::{Dag, EleBaseTilingData16B, ElementwiseEngine, SIMT_CACHE, simt_local_memory};

use super::FloatKey;

/// What CANN keeps free for its library's sine.
const SINE_BYTES: i64 = 120 << 10;

const ENGINE: ElementwiseEngine<1, FloatKey> = ElementwiseEngine::new(|kernel| {
    let dag = match kernel.inputs {
        [F32] => Dag::new("SinOp::SinDAG<float>::OpDag", 4, 4..=4),
        _ => Dag::new("SinOp::SinDAG<DTYPE_X>::OpDag", 6, 2..=4),
    };
    dag.extra_bytes(SINE_BYTES + SIMT_CACHE)
});

/// The sine of each element.
#[op_tiling(Sin, soc = [Ascend950], cores = Vector, kernel_file = "sin_apt", engine = ENGINE)]
fn sin(
    platform: &Platform,
    #[input(dtype = [Bf16, F16, F32])] x: Tensor,
    #[output(dtype = x, shape = x)] y: Tensor,
) -> Result<Plan<EleBaseTilingData16B, FloatKey>> {
    let plan = ENGINE.call(platform, [x], [y]).plan(FloatKey::of(x.dtype()))?;
    Ok(plan.local_memory_size(simt_local_memory(platform)?))
}
