//! Operators that use the options which no stock operator has.

use tiling_core::prelude::*;
use tiling_engines::*;

#[tiling_key(template)]
pub(crate) struct BlendKey {
    #[key(bits = 16)]
    pub(crate) sch_mode: Mode,
    pub(crate) in_ub: bool,
}

const BLEND: BroadcastEngine<3, BlendKey, 2> = BroadcastEngine::new(|_| {
    Dag::new("Blend<DTYPE_START>", 8, 4..=4).loads(&[1, 0]).scalars(2).ub_broadcast_buffers(9)
});

#[op_tiling(Blend, soc = [Ascend950], engine = BLEND)]
fn blend(
    platform: &Platform,
    #[input(dtype = [F32, I32])] start: StridedTensor,
    #[input(dtype = start)] end: StridedTensor,
    #[input(dtype = start, shape = [1])] weight: StridedTensor,
    #[output(dtype = start, shape = broadcast([start, end])?)] y: Tensor,
    #[output(dtype = start, shape = y)] distance: Tensor,
    #[attr(default = false)] in_ub: bool,
) -> Result<Plan<BroadcastData<3, 2>, BlendKey>> {
    let call = BLEND.call(platform, [start, end, weight], [y, distance]).scalar(1u8).scalar(2.0);
    let call = if in_ub { call.expand(Expand::InUb) } else { call };
    call.prefer_multi_core().plan(|sch_mode| BlendKey { sch_mode, in_ub })
}

const SCALE_ROWS: BroadcastEngine<2, NddmaKey> =
    BroadcastEngine::new(|_| Dag::new("ScaleRows", 6, 2..=2)).tensors(["x", "scales"], &["y"]);

#[op_tiling(ScaleRows, soc = [Ascend950], engine = SCALE_ROWS)]
fn scale_rows(
    platform: &Platform,
    #[input(dtype = F16)] unused: Option<Tensor>,
    #[input(dtype = F16, rank = 2)] x: Tensor,
    #[input(dtype = F16, shape = [x.dim(0)])] scales: StridedTensor,
    #[output(dtype = x, shape = x)] y: Tensor,
) -> Result<Plan<BroadcastData<2>, NddmaKey>> {
    if y.elements() == 0 {
        let nothing = BroadcastData::Base(Default::default());
        return Ok(Plan::new(1, nothing).key(NddmaKey::new(Mode::Nddma)));
    }
    let column = [x.dim(0), 1];
    let call = SCALE_ROWS.call(platform, [x.into(), scales], [y]).reshape(1, &column);
    call.expand(Expand::WhileLoading).workspace(0).plan(NddmaKey::new)
}

#[tiling_data(layout = "c")]
pub(crate) struct StepTilingData {
    pub(crate) decay: f32,
    pub(crate) base_tiling: EleBaseTilingData,
}

const STEP: ElementwiseEngine<3> =
    ElementwiseEngine::new(|_| Dag::new("Step", 7, 4..=4).loads(&[0, 2]).extra_buffers(1));

/// Leaves it to the engine to compare the shapes, and to refuse a view.
#[op_tiling(Step, soc = [Ascend950], engine = STEP)]
fn step(
    platform: &Platform,
    #[input(dtype = F32)] weights: StridedTensor,
    #[input(dtype = F32, shape = [1])] rate: Tensor,
    #[input(dtype = F32)] gradient: Tensor,
    #[output(dtype = F32, shape = weights)] updated: Tensor,
) -> Result<Plan<StepTilingData>> {
    let call = STEP.call(platform, [*weights, rate, gradient], [updated]);
    call.plan_with((), |base_tiling| StepTilingData { decay: 0.5, base_tiling })
}

#[tiling_enum]
enum Mistake {
    Scalars,
    Loads,
    Widths,
    Key,
}

#[tiling_key(template)]
struct MistakenKey {
    #[key(bits = 16)]
    sch_mode: Mode,
    mistake: Mistake,
}

const MISTAKEN: BroadcastEngine<1, MistakenKey> = BroadcastEngine::new(|kernel| {
    let dag = Dag::new("A); static_assert(B", 4, 4..=4);
    match kernel.key.mistake {
        Mistake::Scalars => dag.scalars(1),
        Mistake::Loads => dag.loads(&[1]),
        Mistake::Widths => Dag::new("A", 4, 3..=4),
        Mistake::Key => dag,
    }
});

#[op_tiling(
    Mistaken, soc = [Ascend950], engine = MISTAKEN,
    keys = MistakenKey { mistake: Mistake::Key, .. },
)]
fn mistaken(
    platform: &Platform,
    #[input(dtype = F32)] x: Tensor,
    #[output(dtype = x, shape = [2, x.elements()])] y: Tensor,
    #[attr] mistake: Mistake,
) -> Result<Plan<BroadcastData<1>, MistakenKey>> {
    MISTAKEN.call(platform, [x], [y]).plan(|_| MistakenKey { sch_mode: Mode::OneDim, mistake })
}
