//! The arguments of the two operators, and the job that either makes of them.

use tiling_core::Error;
use tiling_core::prelude::*;
use tiling_quant::{Granularity, ensure_pairs, per_channel, per_tensor, per_token};

const DST_TYPES: [DType; 5] = [I8, I4, HiF8, F8E4M3, F8E5M2];
const HIFLOAT8_MAX: f32 = 32768.0;
const MAX_GROUPS: i64 = 1024;
/// In less, the kernels' small buffers outgrow what CANN's formulas leave for them.
const LEAST_UB: i64 = 32 << 10;
pub(super) const WORKSPACE: i64 = 16 << 20;

/// Quantises each row by its maximum.
#[op_args(DynamicQuant, cores = Vector)]
#[combinations(of = [y], dtypes = [[I8], [I4]], soc = [Ascend910B, Ascend910_93])]
#[combinations(of = [x, y], dtypes = [[F16, I8]], soc = [Ascend310P, Ascend910, KirinX90, Kirin9030])]
pub(super) struct DynamicQuant<'a> {
    platform: &'a Platform,
    #[input(dtype = [F16, Bf16], rank = 2..)]
    x: Tensor<'a>,
    /// A factor for each column. With groups, a row of them for each group.
    #[input(dtype = x, rank = 1..=2, shape = smooth_scales.map(|it| (it.leading(1), [x.dim(-1)])))]
    smooth_scales: Option<Tensor<'a>>,
    /// The row at which each group ends.
    #[input(dtype = I32, rank = 1, shape = smooth_scales.map(|it| it.leading(1)), nonempty)]
    group_index: Option<Tensor<'a>>,
    #[output(dtype = dst_type, shape = x)]
    y: Tensor<'a>,
    #[output(dtype = F32, shape = per_token(x))]
    scale: Tensor<'a>,
    #[attr(default = I8, one_of = DST_TYPES)]
    dst_type: DType,
}

/// Quantises each row, each column or the whole tensor by its range.
#[op_args(DynamicQuantV2, cores = Vector)]
#[combinations(of = [y], dtypes = [[I8], [I4]], soc = [Ascend910B, Ascend910_93])]
#[combinations(of = [x, y], dtypes = [[F16, I8]], soc = [Ascend310P, Ascend910, KirinX90, Kirin9030])]
pub(super) struct DynamicQuantV2<'a> {
    platform: &'a Platform,
    #[input(dtype = [F16, Bf16], rank = 2..)]
    x: Tensor<'a>,
    /// A factor for each column or, per channel, for each row. With groups, a row of them for each.
    #[input(
        dtype = x,
        rank = 1..=2,
        shape = smooth_scales.map(|it| {
            (it.leading(1), [x.dim(if quant_mode == Granularity::Channel { -2 } else { -1 })])
        }),
    )]
    smooth_scales: Option<Tensor<'a>>,
    /// The row at which each group ends.
    #[input(dtype = I32, rank = 1, shape = smooth_scales.map(|it| it.leading(1)), nonempty)]
    group_index: Option<Tensor<'a>>,
    #[output(dtype = dst_type, shape = x)]
    y: Tensor<'a>,
    #[output(dtype = F32, shape = match quant_mode {
        Granularity::Tensor => per_tensor(),
        Granularity::Token => per_token(x),
        Granularity::Channel => per_channel(x),
    })]
    scale: Tensor<'a>,
    #[output(dtype = F32, shape = scale, written = !is_symmetrical)]
    offset: Tensor<'a>,
    #[attr(default = I8, one_of = DST_TYPES)]
    dst_type: DType,
    /// Whether zero stays zero, so that there is no offset.
    #[attr(default = false)]
    is_symmetrical: bool,
    /// Only `pertoken` before Ascend950.
    #[attr(default = Granularity::Token)]
    quant_mode: Granularity,
    /// What the maximum becomes in hifloat8; 0 for 32768.
    #[attr(default = 0.0, range = 0.0..=HIFLOAT8_MAX)]
    dst_type_max: f32,
}

/// A call of either operator.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) platform: &'a Platform,
    pub(super) x: &'a Tensor<'a>,
    pub(super) rows: i64,
    pub(super) length: i64,
    pub(super) smooth: bool,
    /// 0 without `group_index`.
    pub(super) groups: i64,
    pub(super) dst_type: DType,
    pub(super) dst_type_max: f32,
    pub(super) granularity: Granularity,
    pub(super) symmetric: bool,
    /// Whether the kernel gets an `offset`, even one that it need not write.
    pub(super) has_offset: bool,
}

impl<'a> TryFrom<&'a DynamicQuant<'a>> for Job<'a> {
    type Error = Error;

    fn try_from(op: &'a DynamicQuant<'a>) -> Result<Self> {
        let DynamicQuant { platform, x, smooth_scales, group_index, scale, dst_type, .. } = op;
        Self::new(platform, x, [smooth_scales, group_index], scale, *dst_type)
    }
}

impl<'a> TryFrom<&'a DynamicQuantV2<'a>> for Job<'a> {
    type Error = Error;

    fn try_from(op: &'a DynamicQuantV2<'a>) -> Result<Self> {
        let DynamicQuantV2 { platform, x, smooth_scales, group_index, scale, offset, .. } = op;
        let DynamicQuantV2 { dst_type, quant_mode, dst_type_max, .. } = *op;
        ensure!(
            quant_mode == Granularity::Token || platform.is_regbase(),
            [quant_mode],
            "is {:?}, but must be \"pertoken\" on {}",
            quant_mode.name(),
            platform.soc
        );
        ensure!(
            quant_mode != Granularity::Channel || group_index.is_none(),
            [group_index, quant_mode],
            "group_index is given, but \"perchannel\" takes no groups"
        );
        // CANN asks this even where the kernel writes no offset.
        ensure!(
            !op.is_symmetrical || offset.shape().iter().eq(scale.shape()),
            [offset, scale],
            "offset is {offset}, but must have the shape of scale, {scale}"
        );

        Ok(Self {
            dst_type_max: if dst_type_max < 1e-6 { HIFLOAT8_MAX } else { dst_type_max },
            granularity: quant_mode,
            symmetric: op.is_symmetrical,
            has_offset: true,
            ..Self::new(platform, x, [smooth_scales, group_index], scale, dst_type)?
        })
    }
}

fn count_groups(smooth_scales: Option<Tensor>, group_index: Option<Tensor>) -> Result<i64> {
    ensure!(
        smooth_scales.is_some_and(|it| it.rank() == 2) == group_index.is_some(),
        [smooth_scales, group_index],
        "smooth_scales must have rank 2 if group_index is given, and only then"
    );
    let groups = group_index.map_or(0, Tensor::elements);
    ensure!(groups <= MAX_GROUPS, [group_index], "has {groups} groups, but may have {MAX_GROUPS}");
    Ok(groups)
}

impl<'a> Job<'a> {
    /// A symmetric job for each token, from the arguments that both operators have.
    fn new(
        platform: &'a Platform,
        x: &'a Tensor<'a>,
        [smooth_scales, group_index]: [&Option<Tensor>; 2],
        scale: &Tensor,
        dst_type: DType,
    ) -> Result<Self> {
        let ub = platform.ub_size;
        ensure!(ub >= LEAST_UB, [platform], "ub_size is {ub}, but must be at least {LEAST_UB}");
        ensure_pairs(*x, dst_type)?;
        ensure!(
            x.elements() > 0 || scale.elements() == 0,
            [x],
            "is {x}, but may be empty only if scale is empty too"
        );
        let (rows, length, groups) =
            (x.rows(), x.dim(-1), count_groups(*smooth_scales, *group_index)?);
        // `group_index` names rows in int32.
        let most_rows: i64 = if groups > 0 { i32::MAX.into() } else { u32::MAX.into() };
        ensure!(
            rows <= most_rows || x.elements() == 0,
            [x],
            "is {x}, but may have at most {most_rows} rows"
        );
        ensure!(
            smooth_scales.is_none_or(|it| it.elements() <= u32::MAX.into()),
            [smooth_scales, x],
            "the kernel takes under 2^32 smooth scales"
        );
        Ok(Self {
            platform,
            x,
            rows,
            length,
            smooth: smooth_scales.is_some(),
            groups,
            dst_type,
            dst_type_max: HIFLOAT8_MAX,
            granularity: Granularity::Token,
            symmetric: true,
            has_offset: false,
        })
    }

    /// The kernel holds offsets into `x` of up to `reach` in 32 bits.
    pub(super) fn ensure_narrow(&self, reach: i64) -> Result<()> {
        ensure!(
            reach <= u32::MAX.into(),
            [x],
            "needs an offset of {reach}, but the kernel has 32 bits"
        );
        Ok(())
    }
}
