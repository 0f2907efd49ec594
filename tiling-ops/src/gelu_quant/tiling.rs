//! How `GeluQuant` is split.

use tiling_core::prelude::*;

use super::kernel::{self, ROW_SCALES, row_stride};
use super::{Approximate, DTypes, Extent, GeluQuantKey, GeluQuantTilingData, QuantMode, Template};
use crate::quant::{Casts, RoundMode};

const CASTS: Casts<RoundMode, 4> = Casts::new([
    (I8, &[RoundMode::Rint]),
    (HiF8, &[RoundMode::Round, RoundMode::Hybrid]),
    (F8E5M2, &[RoundMode::Rint]),
    (F8E4M3, &[RoundMode::Rint]),
]);
/// Fewer elements are not worth a core.
const MIN_RUN: i64 = 128;
const WORKSPACE: i64 = 20 << 20;
const UNTILED: Tiles = Tiles { size: 1, count: 1, tail: 1 };

/// Applies GELU, and quantises by a given scale or by each row's maximum.
#[op_args(GeluQuant, cores = Vector)]
#[combinations(of = [y], dtypes = [[I8]], when = |soc| !soc.is_regbase())]
#[combinations(of = [x, input_scale], dtypes = [[F32, F32], [F16, F16]], soc = [KirinX90, Kirin9030])]
struct GeluQuant<'a> {
    platform: &'a Platform,
    #[input(dtype = [F32, F16, Bf16], rank = ..=8)]
    x: Tensor<'a>,
    /// One value, or one for each column. Static mode needs it.
    #[input(dtype = [x.dtype(), F32])]
    input_scale: Option<Tensor<'a>>,
    /// Like the scale. Dynamic mode ignores it.
    #[input(dtype = input_scale, read = quant_mode == QuantMode::Static)]
    input_offset: Option<Tensor<'a>>,
    #[output(dtype = dst_type, shape = x)]
    y: Tensor<'a>,
    /// Each row's scale, in dynamic mode.
    #[output(dtype = F32, shape = x.leading(1), written = quant_mode == QuantMode::Dynamic)]
    out_scale: Tensor<'a>,
    #[attr(default = Approximate::None)]
    approximate: Approximate,
    #[attr(default = QuantMode::Dynamic)]
    quant_mode: QuantMode,
    /// Only int8 before regbase.
    #[attr(default = I8, one_of = CASTS.dtypes())]
    dst_type: DType,
    /// `round` or `hybrid` for hifloat8, and else `rint`.
    #[attr(default = RoundMode::Rint)]
    round_mode: RoundMode,
}

/// For SoCs with vector registers.
#[op_tiling(GeluQuant, when = Platform::is_regbase, kernel_file = "gelu_quant_apt", kernel = kernel::describe)]
fn regbase(op: &GeluQuant) -> Result<Plan<GeluQuantTilingData, GeluQuantKey>> {
    CASTS.ensure(op.dst_type, op.round_mode)?;
    op.plan(true, [11, 11, 13, 13])
}

/// For all other SoCs.
#[op_tiling(GeluQuant, when = |soc| !soc.is_regbase(), kernel = kernel::describe)]
fn classic(op: &GeluQuant) -> Result<Plan<GeluQuantTilingData, GeluQuantKey>> {
    CASTS.ensure(I8, op.round_mode)?;
    ensure!(op.x.rank() > 0, [x], "is a scalar, but must have an axis before regbase");
    op.plan(false, [4, 6, 6, 7])
}

/// How the matrix is cut, and into how many buffers of how many elements UB is.
struct Split {
    template: Template,
    units: Tiles,
    tiles: (Tiles, Tiles),
    buffers: (i64, i64),
}

impl GeluQuant<'_> {
    /// The kernel's buffers are `flat`, `per_column`, `short_rows` or `long_rows` in number.
    #[inline(always)]
    fn plan(
        &self,
        regbase: bool,
        [flat, per_column, short_rows, long_rows]: [i64; 4],
    ) -> Result<Plan<GeluQuantTilingData, GeluQuantKey>> {
        let (x, (scale, offset)) = (self.x, self.extents()?);
        let is_flat = self.quant_mode == QuantMode::Static && scale == Extent::Scalar;
        ensure!(x.elements() > 0 || (is_flat && !regbase), [x], "is {x}, but no dim may be 0");

        let inputs = (regbase, scale, offset);
        match self.quant_mode {
            QuantMode::Static if is_flat => self.finish(inputs, self.flat(self.buffers(flat)?)),
            QuantMode::Static => self.finish(inputs, self.per_column(self.buffers(per_column)?)),
            QuantMode::Dynamic => {
                self.finish(inputs, self.dynamic(regbase, short_rows, long_rows)?)
            }
        }
    }

    #[inline(always)]
    fn finish(
        &self,
        (regbase, scale, offset): (bool, Extent, Extent),
        Split { template, units, tiles: (rows, cols), buffers }: Split,
    ) -> Result<Plan<GeluQuantTilingData, GeluQuantKey>> {
        let (x, length) = (self.x, self.x.dim_or_one(-1));
        let dtypes = DTypes::of(x.dtype(), self.input_scale.map(Tensor::dtype));
        let key = GeluQuantKey { template, dtypes };
        // A tile fits UB, and the platform's UB and cores fit 32 bits.
        let data = GeluQuantTilingData {
            normal_core_process_num: units.size,
            tail_core_process_num: units.tail,
            end_axis_len: length,
            end_axis_len_aligned: length.align_up(8),
            row_outer: rows.count,
            col_outer: cols.count,
            row_inner: rows.size as u32,
            row_tail: rows.tail as u32,
            col_inner: cols.size as u32,
            col_tail: cols.tail as u32,
            used_core_num: units.count as u32,
            coexistent_node_num: buffers.0 as u32,
            coexistent_node_element_num: buffers.1 as u32,
            quant_mode: self.quant_mode,
            approximate: self.approximate,
            input_scale_type: scale,
            input_offset_type: offset,
            tiling_key: key.encode()? as u32,
            dst_type: if regbase { self.dst_type as u32 } else { 0 },
            round_mode: if regbase { self.round_mode as u32 } else { 0 },
        };
        let workspace = match template {
            Template::DynamicLongRows => checked!(WORKSPACE + 4 * units.count * length)?,
            _ => WORKSPACE,
        };
        Ok(Plan::new(units.count, data).key(key).workspace(workspace))
    }

    /// Checks the scale and the offset against the mode and each other.
    #[inline(always)]
    fn extents(&self) -> Result<(Extent, Extent)> {
        let Self { x, input_scale, input_offset, .. } = *self;
        let length = x.dim_or_one(-1);
        let extent = |tensor: Tensor| match tensor.shape() {
            _ if tensor.elements() == 1 => Some(Extent::Scalar),
            [columns] if *columns == length => Some(Extent::PerColumn),
            _ => None,
        };
        let is_static = self.quant_mode == QuantMode::Static;
        ensure!(is_static || x.rank() >= 2, [x], "is {x}, but dynamic mode needs rank 2 or more");
        let Some(scale) = input_scale else {
            ensure!(!is_static, [input_scale], "is missing, but static mode needs it");
            return Ok((Extent::Absent, Extent::Absent));
        };
        let Some(scale_extent) = extent(scale) else {
            refuse!([input_scale], "is {scale}, but must have one element or the shape [{length}]");
        };
        let Some(offset) = input_offset.filter(|_| is_static) else {
            return Ok((scale_extent, Extent::Absent));
        };
        ensure!(
            extent(offset) == Some(scale_extent),
            [input_offset, input_scale],
            "the offset is {offset}, but must be like the scale, {scale}"
        );
        Ok((scale_extent, scale_extent))
    }

    /// `count`, and the elements of each when UB is divided into that many float32 buffers.
    #[inline(always)]
    fn buffers(&self, count: i64) -> Result<(i64, i64)> {
        let ub = Ub::of(self.platform).reserve([Buffer::new("scratch", 8192)])?;
        Ok((count, ub.items([Buffer::new("float32", 4).times(count)], 8)?))
    }

    #[inline(always)]
    fn flat(&self, buffers: (i64, i64)) -> Split {
        let elements = self.x.elements();
        let units = Tiles::new(elements, elements.ceil_div(self.platform.aiv_cores).max(MIN_RUN));
        let units = Tiles { size: units.size.min(elements), ..units };
        Split { template: Template::StaticFlat, units, tiles: (UNTILED, UNTILED), buffers }
    }

    #[inline(always)]
    fn per_column(&self, buffers: (i64, i64)) -> Split {
        let (rows, length, cores) = (self.x.rows(), self.x.dim_or_one(-1), self.platform.aiv_cores);
        let room = buffers.1;
        let tiles = if rows < cores {
            // Too few rows to go round, so each is cut as well.
            let width = length.ceil_div(cores.ceil_div(rows)).align_down(MIN_RUN).max(MIN_RUN);
            Some((Tiles::new(rows, 1), Tiles::new(length, width.min(room))))
        } else {
            // As many rows as fit UB and still leave every core a tile.
            let spread = if cores > 1 { (rows - 1) / (cores - 1) } else { i64::MAX };
            let height = (room / length.align_up(8)).min(spread);
            (height >= 2).then(|| (Tiles::new(rows, height), Tiles::new(length, length)))
        };
        // The kernel counts tiles in 32 bits.
        let (template, units, tiles) = match tiles {
            Some((down, across)) if down.count.max(across.count) <= u32::MAX.into() => {
                (Template::StaticTiles, down.count * across.count, (down, across))
            }
            _ => (Template::StaticRows, rows, (UNTILED, UNTILED)),
        };
        Split { template, units: Tiles::deal(units, cores), tiles, buffers }
    }

    #[inline(always)]
    fn dynamic(&self, regbase: bool, short_rows: i64, long_rows: i64) -> Result<Split> {
        let units = Tiles::deal(self.x.rows(), self.platform.aiv_cores);
        let stride = row_stride(self.x.dim(-1), self.x.dtype(), regbase);
        let (count, room) = self.buffers(short_rows)?;
        let (template, buffers) = if stride > room {
            (Template::DynamicLongRows, self.buffers(long_rows)?)
        } else if !regbase && units.size > ROW_SCALES && room >= (ROW_SCALES + 1) * stride {
            // The kernel takes as many rows at once as the buffers hold.
            (Template::DynamicRows, (count, ROW_SCALES * stride))
        } else {
            (Template::DynamicRows, (count, room))
        };
        Ok(Split { template, units, tiles: (UNTILED, UNTILED), buffers })
    }
}
