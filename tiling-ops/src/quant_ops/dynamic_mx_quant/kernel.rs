//! What the kernels of `DynamicMxQuant` do with a plan.

use std::ops::Range;

use tiling_core::prelude::*;

use super::{
    DynamicMxQuant4OptimizeTilingData, DynamicMxQuantKey, DynamicMxQuantTailAxisTilingData,
};
use super::{DynamicMxQuantTilingData, Pairing, Template};
use crate::limits::{ensure_positive, warn_of_oversize_ub};

pub(super) fn last_axis(
    core: &mut Core<'_>,
    data: &DynamicMxQuantTailAxisTilingData,
    _: DynamicMxQuantKey,
) -> Result<()> {
    let (length, block, blocks) = (data.col_num, data.block_size, data.max_ub_block_num);
    if core.index() >= data.used_core_num {
        return Ok(());
    }
    warn_of_oversize_ub(core);
    ensure_positive([("colTileNum", data.col_tile_num), ("maxUbBlockNum", blocks)])?;
    core.equals_dim("colNum", length, "x", -1)?;
    core.equals_attr("roundMode", data.round_mode, "round_mode")?;
    let (size, elements) = (core.element_size("x")?, checked!(blocks * block)?);
    core.hold([
        Buffer::new("x", checked!(size * elements)?).double(),
        Buffer::new("y", bytes_of_y(core, elements)).double(),
        Buffer::new("scales", checked!(blocks.align_up(128))?).double(),
        Buffer::new("maxima and inverses", checked!(2 * blocks * (size + 2))?),
    ]);
    core.tile(1, elements);

    let (size, count, tail) = (data.row_normal_block_num, data.row_tile_num, data.row_tail_len);
    let rows = Tiles { size, count, tail }.range(core.index() / data.col_tile_num)?;
    let (size, count) = (checked!(8 * data.col_normal_block_num * block)?, data.col_tile_num);
    let cols = Tiles { size, count, tail: data.col_tail_len }.range(core.index() % count)?;
    let scales = |cols: i64| checked!(cols.ceil_div(block).align_up(2));
    core.write(
        "mxscale",
        Region::rect(scales(length)?, rows.clone(), scales(cols.start)?..scales(cols.end)?),
    )?;
    quantise(core, Region::rect(length, rows, cols))
}

pub(super) fn other_axis(
    core: &mut Core<'_>,
    data: &DynamicMxQuant4OptimizeTilingData,
    key: DynamicMxQuantKey,
) -> Result<()> {
    let (length, block, cores) = (data.post_axis_size, data.block_size, data.used_core_num);
    let (tasks, groups, size) =
        (data.total_task_num, data.m_align_group_count, core.element_size("x")?);
    if core.index() >= cores {
        return Ok(());
    }
    warn_of_oversize_ub(core);
    ensure_positive([("totalTaskNum", tasks), ("nAlignBlockCount", data.n_align_block_count)])?;
    core.narrow::<u32>("the stride of a copy", checked!(length * size)?);
    let is_wide = key.opti_mode == Template::Wide;
    let (height, width) = match is_wide {
        true => (data.ub_row_count, data.ub_row_len),
        false => (checked!(data.block_num_per_task * block)?, data.n_align_size),
    };
    let (elements, scales) = (checked!(height * width)?, checked!(height.ceil_div(block) * width)?);
    core.hold([
        Buffer::new("x", checked!(size * elements)?).double(),
        Buffer::new("y", if is_wide { elements } else { bytes_of_y(core, elements) }).double(),
        Buffer::new("scales", scales).double(),
        Buffer::new("staged scales", checked!((size + 1) * scales)?).only_if(is_wide),
    ]);
    core.tile(height, width);

    let index = core.index();
    let mut take = |rows: Range<i64>, groups: Range<i64>, cols: Range<i64>| {
        let pairs = checked!(2 * cols.start)?..checked!(2 * cols.end)?;
        core.write("mxscale", Region::rect(2 * length, groups, pairs))?;
        quantise(core, Region::rect(length, rows, cols))
    };
    if !is_wide {
        let (size, all) = (data.block_num_per_task / 2, data.total_group_num);
        let mine = Even::new(tasks, cores).range(index)?;
        let mine = checked!(mine.start * size)?..checked!((mine.end * size).min(all))?;
        return take(
            span(mine.clone(), groups, checked!(2 * block)?, data.quant_axis_size)?,
            mine,
            0..length,
        );
    }
    let heads = if tasks <= data.total_core_num { tasks } else { tasks % cores };
    let (long, short) = (data.loop_num_per_head_core, data.loop_num_per_tail_core);
    let mine = Even { long, long_parts: heads, short, short_parts: 0 }.range(index)?;
    let across = Tiles { size: width, count: data.n_align_block_count, tail: data.ub_row_len_tail };
    Region::fold(mine, across.count).try_for_each(|tiles| {
        let down = |step, length| span(tiles.rows.clone(), data.m_align_block_count, step, length);
        let groups = down(data.group_per_ub, data.scale_row_count_per_batch / 2)?;
        take(down(height, data.quant_axis_size)?, groups, across.span(tiles.cols.clone())?)
    })
}

pub(super) fn general(
    core: &mut Core<'_>,
    data: &DynamicMxQuantTilingData,
    key: DynamicMxQuantKey,
) -> Result<()> {
    let (length, block, blocks) =
        (data.post_axis_size, data.block_size, data.block_size_num_in_axis);
    let (in_pieces, size) = (data.ub_dim == 2, core.element_size("x")?);
    warn_of_oversize_ub(core);
    ensure_positive([("uo", data.uo), ("ubFactor", data.ub_factor)])?;
    ensure!(
        !in_pieces || key.opti_mode != Template::GeneralNarrow,
        [],
        "the columns are cut, but this key's kernel takes only whole rows"
    );
    core.equals_attr("roundMode", data.round_mode, "round_mode")?;
    core.narrow::<u32>("the stride of a copy", checked!(length * size)?);
    let (height, width) = if in_pieces {
        (block, data.ub_factor)
    } else {
        (checked!(data.ub_factor * block)?, length)
    };
    let bytes = checked!(size * height * width)?;
    core.hold(["x", "y", "scales"].map(|name| Buffer::new(name, bytes).double()));
    let has_maxima = key.opti_mode == Template::GeneralNarrow || bytes_of_y(core, 2) == 1;
    core.hold([Buffer::new("maxima", 256).only_if(has_maxima)]);
    core.tile(height, width);
    if in_pieces {
        core.use_buffer("y", 0..checked!(block * bytes_of_y(core, width).align_up(32))?)?;
    }

    let (size, count, tail) = (data.block_factor, data.used_core_num, data.tail_block_factor);
    let mine = Tiles { size, count, tail }.range(core.index())?;
    let tiles = Tiles { size: data.ub_factor, count: data.uo, tail: data.tail_ub_factor };
    let axis = checked!((blocks - 1) * block + data.tail_block_size)?;
    let rows = |rows_of_blocks| span(rows_of_blocks, blocks, block, axis);
    if in_pieces {
        Region::fold(mine.clone(), tiles.count).try_for_each(|pieces| {
            quantise(core, Region::rect(length, rows(pieces.rows)?, tiles.span(pieces.cols)?))
        })?;
    } else {
        quantise(core, Region::rect(length, rows(tiles.span(mine.clone())?)?, 0..length))?;
    }
    if key.is_odd_scale == Some(Pairing::AtOnce) {
        return core.write("mxscale", tiles.span(mine)?);
    }
    core.workspace(checked!(data.pre_axis_size * blocks * length)?);
    core.barrier();
    if core.index() > 0 {
        return Ok(());
    }
    let pairing = match (data.is_tail_axis, blocks) {
        (0, _) => 128 << 10,
        (_, ..16) => 192 << 10,
        _ => 32 << 10,
    };
    if pairing > core.platform().ub_size {
        core.warn(format_args!("the kernel pairs scales in {pairing} bytes, which overflow UB"));
    } else {
        core.stage("pairing");
        core.hold([Buffer::new("scales", pairing)]);
    }
    core.write("mxscale", 0..data.mx_scale_size)
}

fn quantise(core: &mut Core<'_>, region: Region) -> Result<()> {
    core.reduce("x", region.clone())?;
    core.write("y", region)
}

fn bytes_of_y(core: &Core<'_>, elements: i64) -> i64 {
    core.dtype("y").map_or(elements, |dtype| dtype.bytes(elements))
}

/// The rows of these `parts`, where each matrix of `length` rows is cut into `count` parts of `step`.
fn span(parts: Range<i64>, count: i64, step: i64, length: i64) -> Result<Range<i64>> {
    let start_of = |part: i64| checked!(part / count * length + part % count * step);
    Ok(start_of(parts.start)?..start_of(parts.end)?)
}
