//! What the kernels of `GeluQuant` do with a plan.

use std::ops::Range;

use tiling_core::prelude::*;

use super::{DTypes, Extent, GeluQuantKey, GeluQuantTilingData, Template};
use crate::limits::{ensure_equal, ensure_positive, warn_of_oversize_ub};

/// The row scales that the classic kernel has room for in one pass.
pub(super) const ROW_SCALES: i64 = 1024;

/// A whole row is padded in UB to a multiple of this many elements.
pub(super) fn row_unit(dtype: DType, regbase: bool) -> i64 {
    if regbase && dtype != F32 { 16 } else { 8 }
}

pub(super) fn describe(
    core: &mut Core<'_>,
    data: &GeluQuantTilingData,
    key: GeluQuantKey,
) -> Result<()> {
    warn_of_oversize_ub(core);
    let (regbase, dtype) = (core.platform().is_regbase(), core.dtype("x").unwrap_or(F32));
    let (room, length) = (i64::from(data.coexistent_node_element_num), data.end_axis_len);
    let compiled = DTypes::of(dtype, core.dtype("input_scale"));
    ensure_equal([("the key's last digit", key.dtypes.value(), compiled.value())])?;
    if core.index() == 0 {
        check_fields(core, data, key.template)?;
    }
    if core.index() >= data.used_core_num.into() {
        return Ok(());
    }
    ensure_positive([("coexistentNodeElementNum", room)])?;
    hold_buffers(core, key.template, regbase, room);
    ensure_operand_types(core, data, key.template)?;
    if key.template != Template::StaticTiles {
        read_operands(core, data, 0..length)?;
    }

    let (size, tail) = (data.normal_core_process_num, data.tail_core_process_num);
    let units = Tiles { size, count: data.used_core_num.into(), tail }.range(core.index())?;
    let rows = Region::rect(length, units.clone(), 0..length);
    match key.template {
        Template::StaticFlat => {
            core.tile(1, room);
            return core.write("y", units);
        }
        Template::StaticRows => {
            core.tile(1, room.min(length));
            return core.write("y", rows);
        }
        Template::StaticTiles => return write_tiles(core, data, units),
        Template::DynamicRows => {
            ensure_positive([("endAxisLen", length)])?;
            ensure!(length <= room, [], "a row has {length} elements, but a buffer holds {room}");
            let at_once = room / length.align_up(row_unit(dtype, regbase));
            ensure_positive([("the number of padded rows that a buffer holds", at_once)])?;
            let scales = at_once.min(units.end - units.start);
            ensure!(
                regbase || scales <= ROW_SCALES,
                [],
                "a pass has {scales} rows, but there is room for {ROW_SCALES} scales"
            );
            // Each row's scale has a slot of 8 floats, where the kernel stores a register of 64.
            if regbase && scales > (room - 56) / 8 {
                core.warn(format_args!("a pass has {scales} rows, so the kernel stores past the {room} floats of their scales"));
            }
            core.tile(at_once, length);
        }
        Template::DynamicLongRows => {
            core.workspace(checked!(4 * length * (core.index() + 1))?);
            core.tile(1, room);
        }
    }
    core.reduce("x", rows.clone())?;
    core.write("out_scale", units)?;
    core.write("y", rows)
}

/// The fields that the kernel takes for the call's own values.
fn check_fields(core: &mut Core<'_>, data: &GeluQuantTilingData, template: Template) -> Result<()> {
    if template != Template::StaticFlat {
        core.equals_dim("endAxisLen", data.end_axis_len, "x", -1)?;
    }
    if core.platform().is_regbase() {
        core.equals_attr("dstType", data.dst_type, "dst_type")?;
        core.equals_attr("roundMode", data.round_mode, "round_mode")?;
    }
    core.equals_attr("approximate", data.approximate, "approximate")
}

fn write_tiles(core: &mut Core<'_>, data: &GeluQuantTilingData, units: Range<i64>) -> Result<()> {
    let down =
        Tiles { size: data.row_inner.into(), count: data.row_outer, tail: data.row_tail.into() };
    let across =
        Tiles { size: data.col_inner.into(), count: data.col_outer, tail: data.col_tail.into() };
    ensure_positive([("rowOuter", down.count), ("colOuter", across.count)])?;
    core.narrow::<u32>("rowOuter", down.count);
    core.narrow::<u32>("colOuter", across.count);
    let (count, last) = (checked!(down.count * across.count)?, units.end);
    ensure!(last <= count, [], "the core works up to tile {last}, but there are {count}");

    let longest =
        |tiles: Tiles| if tiles.count > 1 { tiles.size.max(tiles.tail) } else { tiles.tail };
    let (rows, cols, room) = (longest(down), longest(across), data.coexistent_node_element_num);
    let fits = checked!(rows * cols.align_up(8))? <= room.into();
    ensure!(fits, [], "a tile has {rows} rows of {cols}, but a buffer holds {room} elements");
    if rows > 1 {
        let gap = checked!((data.end_axis_len - across.tail.min(cols)) * core.element_size("x")?)?;
        core.narrow::<u32>("the gap in bytes between a tile's rows", gap);
    }
    core.tile(rows, cols);
    Region::fold(units, across.count).try_for_each(|tiles| {
        let cols = across.span(tiles.cols)?;
        read_operands(core, data, cols.clone())?;
        core.write("y", Region::rect(data.end_axis_len, down.span(tiles.rows)?, cols))
    })
}

/// A static template applies operands of one extent, and silently skips any other.
fn ensure_operand_types(
    core: &Core<'_>,
    data: &GeluQuantTilingData,
    template: Template,
) -> Result<()> {
    let applied = match template {
        Template::StaticFlat => Extent::Scalar,
        Template::StaticRows | Template::StaticTiles => Extent::PerColumn,
        Template::DynamicRows | Template::DynamicLongRows => {
            let skipped =
                data.input_scale_type == Extent::Absent && core.dtype("input_scale").is_some();
            ensure!(!skipped, [], "inputScaleType is 0, but the call has an input_scale");
            return Ok(());
        }
    };
    let expected = |input| core.dtype(input).map_or(Extent::Absent, |_| applied).value();
    ensure_equal([
        ("inputScaleType", data.input_scale_type.value(), expected("input_scale")),
        ("inputOffsetType", data.input_offset_type.value(), expected("input_offset")),
    ])
}

fn read_operands(core: &mut Core<'_>, data: &GeluQuantTilingData, cols: Range<i64>) -> Result<()> {
    [("input_scale", data.input_scale_type), ("input_offset", data.input_offset_type)]
        .into_iter()
        .try_for_each(|(input, extent)| match extent {
            Extent::Absent => Ok(()),
            Extent::Scalar => core.read(input, 0..1),
            Extent::PerColumn => core.read(input, cols.clone()),
        })
}

fn hold_buffers(core: &mut Core<'_>, template: Template, regbase: bool, room: i64) {
    use Template::{DynamicLongRows, DynamicRows, StaticFlat, StaticRows, StaticTiles};
    let floats = |copies| Buffer::new("float32", 4 * room).times(copies);
    let (bytes, scalars) = (Buffer::new("int8", room), Buffer::new("scalars", 32));
    match (template, regbase) {
        (StaticFlat, false) => core.hold([floats(3), bytes, scalars]),
        (StaticFlat, true) => core.hold([floats(5), bytes.double()]),
        (StaticRows | StaticTiles, _) => core.hold([floats(if regbase { 11 } else { 6 })]),
        (DynamicRows, false) => core.hold([floats(6), Buffer::new("row scales", 4 * ROW_SCALES)]),
        (DynamicRows, true) => core.hold([floats(10)]),
        (DynamicLongRows, false) => core.hold([floats(6), bytes, scalars]),
        (DynamicLongRows, true) => {
            core.hold([floats(10), Buffer::new("maximum", 256), scalars.double()])
        }
    }
}
