//! The arguments of `DynamicMxQuant`, and the job that its strategies make of them.

use tiling_core::DType::{F4E1M2, F4E2M1, F8E8M0};
use tiling_core::Error;
use tiling_core::prelude::*;
use tiling_quant::Rounding::{self, Floor, Rint, Round};
use tiling_quant::{Axis, Casts, ensure_pairs, per_mx_block};

use super::Algorithm;

const CASTS: Casts<Rounding, 4> = Casts::new([
    (F4E2M1, &[Rint, Round, Floor]),
    (F4E1M2, &[Rint, Round, Floor]),
    (F8E4M3, &[Rint]),
    (F8E5M2, &[Rint]),
]);
/// The block of the MX standard.
pub(super) const STANDARD_BLOCK: i64 = 32;
/// The bytes of a vector register.
pub(super) const REGISTER: i64 = 256;

/// Quantises each block along an axis by a power of two.
#[op_args(DynamicMxQuant, cores = Vector)]
pub(super) struct DynamicMxQuant<'a> {
    platform: &'a Platform,
    #[input(dtype = [F16, Bf16, F32], rank = 1..=7, nonempty)]
    x: Tensor<'a>,
    #[output(dtype = dst_type, shape = x)]
    y: Tensor<'a>,
    /// One for each block, in pairs along the axis.
    #[output(dtype = F8E8M0, shape = per_mx_block(x, axis, blocksize)?)]
    mxscale: Tensor<'a>,
    #[attr(default = -1, examples = [-2, 0, 1])]
    axis: i64,
    /// Only `rint` for float8.
    #[attr(default = Rint, one_of = [Rint, Round, Floor])]
    round_mode: Rounding,
    #[attr(default = F4E2M1, one_of = CASTS.dtypes())]
    dst_type: DType,
    /// A multiple of 32. Only 32 for float32, or with `scale_alg` 2.
    #[attr(default = STANDARD_BLOCK, range = 32..=1024, examples = [64, 128, 320, 352, 992])]
    blocksize: i64,
    /// 0 for the OCP standard's, 1 for that of cuBLAS (float8), 2 to aim at `dst_type_max` (float4_e2m1).
    #[attr(default = 0, range = 0..=2)]
    scale_alg: i64,
    /// From 6 to 12; 0 for 6.
    #[attr(default = 0.0, range = 0.0..=12.0, examples = [6.0, 7.0, 7.25])]
    dst_type_max: f32,
    /// A floor on a block's maximum, for `scale_alg` 1.
    #[attr(default = 0.0, range = 0.0..)]
    max_low_bound: f32,
}

/// A call whose attrs agree with each other.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) platform: &'a Platform,
    pub(super) ub: Ub,
    pub(super) dtype: DType,
    pub(super) dst_type: DType,
    pub(super) axis: Axis,
    /// The attr, before a short axis shrinks it.
    pub(super) blocksize: i64,
    /// The blocks along the axis.
    pub(super) blocks: Tiles,
    pub(super) rounding: Rounding,
    pub(super) scale_alg: i64,
    pub(super) algorithm: Algorithm,
    pub(super) dst_type_max: f32,
    pub(super) max_low_bound: f32,
}

impl<'a> TryFrom<&DynamicMxQuant<'a>> for Job<'a> {
    type Error = Error;

    fn try_from(op: &DynamicMxQuant<'a>) -> Result<Self> {
        let DynamicMxQuant { platform, x, dst_type, blocksize, scale_alg, .. } = *op;
        let DynamicMxQuant { dst_type_max, max_low_bound, .. } = *op;
        let (axis, is_standard) = (Axis::of(x, op.axis)?, blocksize == STANDARD_BLOCK);
        CASTS.ensure(dst_type, op.round_mode)?;
        ensure!(blocksize % 32 == 0, [blocksize], "is {blocksize}, but must be a multiple of 32");
        ensure!(
            is_standard || (x.dtype() != F32 && scale_alg != 2),
            [blocksize],
            "is {blocksize}, but must be 32 for float32, or with scale_alg 2"
        );
        ensure!(
            dst_type_max == 0.0 || dst_type_max >= 6.0,
            [dst_type_max],
            "is {dst_type_max}, but must be 0 or from 6 to 12"
        );
        ensure!(
            scale_alg == 1 || max_low_bound <= f32::EPSILON,
            [max_low_bound, scale_alg],
            "max_low_bound is {max_low_bound}, but must be 0 unless scale_alg is 1"
        );
        let algorithm = match (scale_alg, dst_type) {
            (0, _) => Algorithm::Ocp,
            (1, F8E4M3 | F8E5M2) => Algorithm::Cublas,
            (2, F4E2M1) if [0.0, 6.0, 7.0].contains(&dst_type_max) => Algorithm::ByBits,
            (2, F4E2M1) => Algorithm::ByDivision,
            _ => refuse!(
                [scale_alg, dst_type],
                "scale_alg is {scale_alg} for {dst_type}, but 1 is only for float8, and 2 for float4_e2m1"
            ),
        };
        ensure_pairs(x, dst_type)?;
        ensure!(
            x.dtype() != F32 || axis.length >= STANDARD_BLOCK,
            [x],
            "is {x}, but float32 needs 32 elements or more along the axis"
        );
        ensure!(
            axis.inner * x.dtype().size() <= u32::MAX.into(),
            [x],
            "is {x}, but a step along the axis must be under 4 GiB"
        );
        Ok(Self {
            platform,
            ub: Ub::of(platform).reserve([Buffer::new("scratch", 2048)])?,
            dtype: x.dtype(),
            dst_type,
            axis,
            blocksize,
            blocks: Tiles::new(axis.length, blocksize.min(axis.length)),
            rounding: op.round_mode,
            scale_alg,
            algorithm,
            dst_type_max,
            max_low_bound,
        })
    }
}

impl Job<'_> {
    pub(super) fn inverse_max(&self) -> f32 {
        1.0 / if self.dst_type_max == 0.0 { 6.0 } else { self.dst_type_max }
    }

    /// The bits that are subtracted from a maximum, as bfloat16 and as float32.
    pub(super) fn subtrahends(&self) -> (u32, u32) {
        match self.algorithm {
            Algorithm::ByBits if self.dst_type_max == 7.0 => (0xe1, 0xe0_0001),
            Algorithm::ByBits => (0xc1, 0xc0_0001),
            _ => (0, 0),
        }
    }

    /// The bytes that CANN allows an element of `x` in UB. float32 gets a bfloat16 copy too.
    pub(super) fn bytes_of_x(&self) -> i64 {
        if self.dtype == F32 { 6 } else { 2 }
    }
}
