//! How `GeluQuant` is split.

use tiling_core::prelude::*;
use tiling_quant::RoundMode::{self, Hybrid, Rint, Round};
use tiling_quant::{Casts, Pass, Room, per_token};

use super::kernel::{self, ROW_SCALES, row_unit};
use super::{Approximate, DTypes, Extent, GeluQuantKey, GeluQuantTilingData, QuantMode, Template};

const CASTS: Casts<RoundMode, 4> =
    Casts::new([(I8, &[Rint]), (HiF8, &[Round, Hybrid]), (F8E5M2, &[Rint]), (F8E4M3, &[Rint])]);
/// Fewer elements are not worth a core.
const MIN_RUN: i64 = 128;
const WORKSPACE: i64 = 20 << 20;
/// What the struct has where the matrix is not cut into tiles.
const UNTILED: Tiles = Tiles { size: 1, count: 1, tail: 1 };

/// One generation of kernels. Each kernel divides UB into a number of equal float32 buffers.
#[derive(Clone, Copy)]
struct Kernels {
    is_regbase: bool,
    flat_buffers: i64,
    per_column_buffers: i64,
    whole_row_buffers: i64,
    sliced_row_buffers: i64,
}

const CLASSIC: Kernels = Kernels {
    is_regbase: false,
    flat_buffers: 4,
    per_column_buffers: 6,
    whole_row_buffers: 6,
    sliced_row_buffers: 7,
};
const REGBASE: Kernels = Kernels {
    is_regbase: true,
    flat_buffers: 11,
    per_column_buffers: 11,
    whole_row_buffers: 13,
    sliced_row_buffers: 13,
};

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
    #[output(dtype = F32, shape = per_token(x), written = quant_mode == QuantMode::Dynamic)]
    out_scale: Tensor<'a>,
    #[attr(default = Approximate::None)]
    approximate: Approximate,
    #[attr(default = QuantMode::Dynamic)]
    quant_mode: QuantMode,
    /// Only int8 before regbase.
    #[attr(default = I8, one_of = CASTS.dtypes())]
    dst_type: DType,
    /// `round` or `hybrid` for hifloat8, and else `rint`.
    #[attr(default = Rint)]
    round_mode: RoundMode,
}

/// For SoCs with vector registers.
#[op_tiling(GeluQuant, when = Platform::is_regbase, kernel_file = "gelu_quant_apt", kernel = kernel::describe)]
fn regbase(op: &GeluQuant) -> Result<Plan<GeluQuantTilingData, GeluQuantKey>> {
    CASTS.ensure(op.dst_type, op.round_mode)?;
    op.plan(REGBASE)
}

/// For all other SoCs.
#[op_tiling(GeluQuant, when = |soc| !soc.is_regbase(), kernel = kernel::describe)]
fn classic(op: &GeluQuant) -> Result<Plan<GeluQuantTilingData, GeluQuantKey>> {
    CASTS.ensure(I8, op.round_mode)?;
    ensure!(op.x.rank() > 0, [x], "is a scalar, but must have an axis before regbase");
    op.plan(CLASSIC)
}

/// How the work and UB are divided.
struct Split {
    template: Template,
    /// The units of each core. The template says what a unit is.
    cores: Tiles,
    rows: Tiles,
    cols: Tiles,
    /// The number of float32 buffers.
    buffers: i64,
    /// The elements of each.
    room: i64,
}

impl Split {
    fn untiled(template: Template, cores: Tiles, buffers: i64, room: i64) -> Self {
        Self { template, cores, rows: UNTILED, cols: UNTILED, buffers, room }
    }
}

impl GeluQuant<'_> {
    #[inline(always)] // The numbers of buffers fold, which saves over 5% of a call.
    fn plan(&self, kernels: Kernels) -> Result<Plan<GeluQuantTilingData, GeluQuantKey>> {
        let (x, length) = (self.x, self.x.dim_or_one(-1));
        let (scale, offset) = self.extents()?;
        let is_flat = self.quant_mode == QuantMode::Static && scale == Extent::Scalar;
        let may_be_empty = is_flat && !kernels.is_regbase;
        ensure!(x.elements() > 0 || may_be_empty, [x], "is {x}, but no dim may be 0");

        let ub = Ub::of(self.platform).reserve([Buffer::new("scratch", 8192)])?;
        let Split { template, cores, rows, cols, buffers, room } = match self.quant_mode {
            QuantMode::Static if is_flat => self.flat(ub, kernels.flat_buffers)?,
            QuantMode::Static => self.per_column(ub, kernels.per_column_buffers)?,
            QuantMode::Dynamic => self.dynamic(ub, kernels)?,
        };
        let dtypes = DTypes::of(x.dtype(), self.input_scale.map(Tensor::dtype));
        let key = GeluQuantKey { template, dtypes };
        let data = GeluQuantTilingData {
            normal_core_process_num: cores.size,
            tail_core_process_num: cores.tail,
            end_axis_len: length,
            end_axis_len_aligned: length.align_up(8),
            row_outer: rows.count,
            col_outer: cols.count,
            row_inner: rows.size.fit()?,
            row_tail: rows.tail.fit()?,
            col_inner: cols.size.fit()?,
            col_tail: cols.tail.fit()?,
            used_core_num: cores.count.fit()?,
            coexistent_node_num: buffers.fit()?,
            coexistent_node_element_num: room.fit()?,
            quant_mode: self.quant_mode,
            approximate: self.approximate,
            input_scale_type: scale,
            input_offset_type: offset,
            tiling_key: key.encode()?.cast_signed().fit()?,
            dst_type: if kernels.is_regbase { self.dst_type.code().fit()? } else { 0 },
            round_mode: if kernels.is_regbase { self.round_mode.value().fit()? } else { 0 },
        };
        // Each core parks a sliced row as float32 between its two passes.
        let workspace = match template {
            Template::DynamicLongRows => checked!(WORKSPACE + 4 * cores.count * length)?,
            _ => WORKSPACE,
        };
        Ok(Plan::new(cores.count, data).key(key).workspace(workspace))
    }

    /// Checks the scale and the offset against the mode and each other.
    #[inline(always)] // The arguments stay in registers, which saves over 5% of a call.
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

    /// With one scale, the tensor is one run of elements.
    fn flat(&self, ub: Ub, buffers: i64) -> Result<Split> {
        let elements = self.x.elements();
        let runs = Tiles::new(elements, elements.ceil_div(self.platform.aiv_cores).max(MIN_RUN));
        let cores = Tiles { size: runs.size.min(elements), ..runs };
        Ok(Split::untiled(Template::StaticFlat, cores, buffers, room_of_each(ub, buffers)?))
    }

    /// With a scale for each column, cores take tiles, or else rows.
    #[inline(always)] // The arguments stay in registers, which saves over 5% of a call.
    fn per_column(&self, ub: Ub, buffers: i64) -> Result<Split> {
        let (rows, length, cores) = (self.x.rows(), self.x.dim_or_one(-1), self.platform.aiv_cores);
        let room = room_of_each(ub, buffers)?;
        let (height, width) = if rows < cores {
            // Too few rows to go round, so each is cut as well.
            let width = length.ceil_div(cores.ceil_div(rows)).align_down(MIN_RUN).max(MIN_RUN);
            (1, width.min(room))
        } else {
            // As many rows as fit UB and still leave every core a tile.
            let spread = if cores > 1 { (rows - 1) / (cores - 1) } else { i64::MAX };
            ((room / length.align_up(8)).min(spread), length)
        };
        if rows < cores || height >= 2 {
            let (rows, cols) = (Tiles::new(rows, height), Tiles::new(length, width));
            // The kernel counts tiles in 32 bits.
            if rows.count.max(cols.count) <= u32::MAX.into() {
                let cores = Tiles::deal(rows.count * cols.count, cores);
                let template = Template::StaticTiles;
                return Ok(Split { template, cores, rows, cols, buffers, room });
            }
        }
        Ok(Split::untiled(Template::StaticRows, Tiles::deal(rows, cores), buffers, room))
    }

    /// With a scale from each row's maximum, cores take rows, whole or in slices.
    #[inline(always)] // The arguments stay in registers, which saves over 5% of a call.
    fn dynamic(&self, ub: Ub, kernels: Kernels) -> Result<Split> {
        let Kernels { is_regbase, whole_row_buffers, sliced_row_buffers, .. } = kernels;
        let cores = Tiles::deal(self.x.rows(), self.platform.aiv_cores);
        let (length, unit) = (self.x.dim(-1), row_unit(self.x.dtype(), is_regbase));
        let room = room_of_each(ub, whole_row_buffers)?;
        let whole = Room::new(ub, 4 * whole_row_buffers, unit);
        let sliced = Room::new(ub, 4 * sliced_row_buffers, 8);
        let (template, buffers, room) = match Pass::of(length, whole, sliced)? {
            Pass::Slice(slice) => (Template::DynamicLongRows, sliced_row_buffers, slice),
            // The kernel takes as many rows as its buffers hold, even if their scales do not fit.
            Pass::Rows(rows) if !is_regbase && rows.min(cores.size) > ROW_SCALES => {
                (Template::DynamicRows, whole_row_buffers, ROW_SCALES * length.align_up(unit))
            }
            Pass::Rows(_) => (Template::DynamicRows, whole_row_buffers, room),
        };
        Ok(Split::untiled(template, cores, buffers, room))
    }
}

/// The elements of each of `buffers` float32 buffers that share `ub`.
fn room_of_each(ub: Ub, buffers: i64) -> Result<i64> {
    ub.items([Buffer::new("float32", 4).times(buffers)], 8)
}
