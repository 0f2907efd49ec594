//! The arguments of `AscendQuantV2`, and its plans.

use tiling_core::prelude::*;
use tiling_quant::Rounding::{self, Ceil, Floor, Hybrid, Rint, Round, Trunc};
use tiling_quant::{Axis, Casts, ensure_pairs};

use super::split::{Job, Split};
use super::{AscendQuantV2TilingData, ClassicKey, QuantizeTilingData, RegbaseKey, Scales, kernel};

const CASTS: Casts<Rounding, 5> = Casts::new([
    (I8, &[Round, Floor, Ceil, Trunc]),
    (I4, &[Round, Floor, Ceil, Trunc]),
    (HiF8, &[Round, Hybrid]),
    (F8E5M2, &[Round]),
    (F8E4M3, &[Round]),
]);
const WORKSPACE: i64 = 16 << 20;

/// Multiplies by a scale, adds an offset, and casts.
#[op_args(AscendQuantV2, cores = Vector)]
#[combinations(of = [y], dtypes = [[I8], [I4]], soc = [Ascend910B, Ascend910_93])]
#[combinations(of = [x, y], dtypes = [[F16, I8], [F32, I8]], soc = [Ascend310P, KirinX90, Kirin9030])]
struct AscendQuantV2<'a> {
    platform: &'a Platform,
    #[input(dtype = [F16, F32, Bf16], nonempty)]
    x: Tensor<'a>,
    /// One value, or one for each index of `axis`. It has rank 1, or that of `x`.
    #[input(dtype = x)]
    scale: Tensor<'a>,
    #[input(dtype = x, shape = scale)]
    offset: Option<Tensor<'a>>,
    #[output(dtype = dst_type, shape = x)]
    y: Tensor<'a>,
    /// Whether the scale is applied twice.
    #[attr(default = false)]
    sqrt_mode: bool,
    /// `round` for float8, `round` or `hybrid` for hifloat8, and any other for integers.
    #[attr(default = Round, one_of = [Round, Floor, Ceil, Trunc, Hybrid])]
    round_mode: Rounding,
    #[attr(default = I8, one_of = CASTS.dtypes())]
    dst_type: DType,
    /// One of the last two axes.
    #[attr(default = -1, examples = [-2, 0, 1])]
    axis: i64,
}

/// Before Ascend950.
#[op_tiling(
    AscendQuantV2,
    soc = [Ascend910B, Ascend910_93, Ascend310P, KirinX90, Kirin9030],
    kernel = kernel::describe_classic,
)]
fn classic(op: &AscendQuantV2) -> Result<Plan<AscendQuantV2TilingData, ClassicKey>> {
    let format = op.x.format().primary();
    ensure!(format != Format::FRACTAL_NZ, [x], "format is {format}, but must be ND");
    let job = op.job()?;
    let Split { cores, block_axis, union, parts, ub_axis, rows, cols } = job.split()?;
    let [dim0, dim1, dim2] = job.dims;
    let data = AscendQuantV2TilingData {
        num_core: cores.fit()?,
        block_axis,
        ub_axis,
        dim0,
        dim1,
        dim2,
        block_union: union,
        block_factor: parts.size,
        block_tail_factor: parts.tail,
        base_n: rows,
        base_len: cols,
        has_offset: job.has_offset.into(),
        sqrt_mode: op.sqrt_mode.into(),
        round_mode: op.round_mode,
        ..Default::default()
    };
    let key = match job.scales {
        Scales::PerTensor => ClassicKey::PerTensor,
        Scales::PerChannel => ClassicKey::PerChannel,
        Scales::PerHead => ClassicKey::PerHead,
    };
    Ok(Plan::new(op.platform.aiv_cores, data).key(key).workspace(WORKSPACE))
}

/// On Ascend950.
#[op_tiling(
    AscendQuantV2,
    soc = [Ascend950],
    kernel_file = "ascend_quant_v2_apt",
    kernel = kernel::describe_regbase,
)]
fn regbase(op: &AscendQuantV2) -> Result<Plan<QuantizeTilingData, RegbaseKey>> {
    let job = op.job()?;
    let Split { cores, block_axis, union, parts, ub_axis, rows, cols } = job.split()?;
    let [dim0, dim1, dim2] = job.dims;
    // The cast to float8 has only ties to even, which the attr calls `round`.
    let rounding = if matches!(op.dst_type, F8E5M2 | F8E4M3) { Rint } else { op.round_mode };
    let data = QuantizeTilingData {
        num_core: cores,
        block_axis: block_axis.into(),
        ub_axis: ub_axis.into(),
        dim0,
        dim1,
        dim2,
        block_union: union,
        block_factor: parts.size,
        block_tail_factor: parts.tail,
        base_n: rows,
        base_len: cols,
        has_zero_point: job.has_offset.into(),
        axis: 0,
        round_mode: rounding.value(),
        sqrt_mode: op.sqrt_mode.into(),
    };
    let key = RegbaseKey {
        per_mode: job.scales,
        zero_points_dtype: job.has_offset,
        round_mode: (rounding.value() + 1).fit()?,
        square_mode: op.sqrt_mode,
    };
    Ok(Plan::new(op.platform.aiv_cores, data).key(key).workspace(WORKSPACE))
}

impl<'a> AscendQuantV2<'a> {
    /// Checks what ties the arguments together, and merges `x` to three dims.
    fn job(&self) -> Result<Job<'a>> {
        let Self { platform, x, scale, axis, .. } = *self;
        CASTS.ensure(self.dst_type, self.round_mode)?;
        ensure_pairs(x, self.dst_type)?;
        let Axis { outer, length, inner, from_end, .. } = Axis::of(x, axis)?;
        ensure!(from_end <= 1, [axis], "is {axis}, but must be one of the last two axes of {x}");

        let count = scale.elements();
        let lies_along =
            scale.rank() <= 1 || (scale.rank() == x.rank() && scale.dim(axis) == count);
        ensure!(
            lies_along && (count == 1 || count == length),
            [scale, x],
            "scale is {scale}, but must have 1 or {length} values along axis {axis}, and rank 1 or that of {x}"
        );
        ensure!(
            count == 1 || from_end == 0 || platform.family != Family::Ascend310P,
            [axis, scale],
            "axis is {axis}, but {} has scales only along the last",
            platform.soc
        );
        let (scales, dims) = match (count, inner) {
            (1, _) => (Scales::PerTensor, [1, x.elements(), 1]),
            (_, 1) => (Scales::PerChannel, [outer, length, 1]),
            _ => (Scales::PerHead, [outer, length, inner]),
        };
        Ok(Job { platform, dtype: x.dtype(), scales, dims, has_offset: self.offset.is_some() })
    }
}
