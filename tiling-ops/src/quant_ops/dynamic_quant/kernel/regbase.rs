//! The kernels of Ascend950.

use std::ops::Range;

use tiling_core::prelude::*;

use super::{check_slices, padded_y, quantise, read_smooth, share, write_scales};
use crate::limits::{ensure_positive, warn_of_oversize_ub};
use crate::quant_ops::dynamic_quant::{DynamicQuantTilingDataArch35 as Data, Mode, RegbaseKey};

/// A buffer for a scale, or for the maxima of all cores.
const SLOT: Buffer = Buffer::new("scalars", 256);

/// The kernel for an empty `x` returns at once.
pub(crate) fn idle(_: &mut Core<'_>, _: &NoData, _: RegbaseKey) -> Result<()> {
    Ok(())
}

pub(crate) fn describe(core: &mut Core<'_>, data: &Data, key: RegbaseKey) -> Result<()> {
    if core.index() >= data.core_num.into() {
        return Ok(());
    }
    warn_of_oversize_ub(core);
    match key.quant_mode {
        Mode::Columns | Mode::ColumnsTwice | Mode::SharedColumns => columns(core, data, key),
        _ => rows(core, data, key),
    }
}

fn rows(core: &mut Core<'_>, data: &Data, key: RegbaseKey) -> Result<()> {
    use Mode::{GroupedRows, GroupedSlices, GroupedTensorRows};
    use Mode::{Rows, SharedRows, Slices, TensorRows};
    let (mode, offset, index) = (key.quant_mode, !key.is_symmetrical, core.index());
    let (length, heads) = (i64::from(data.row_len), i64::from(data.head_core_num));
    let (long, short) = (data.row_per_head_core.into(), data.row_per_tail_core.into());
    core.equals_dim("rowLen", length, "x", -1)?;
    read_smooth(core, key.has_smooth, data.group_num, length)?;

    let (rows, cols) = if mode == SharedRows {
        let row = checked!(index / heads)?;
        (row..row + 1, share(index % heads, data.multi_row_num_head_core, long, short)?)
    } else {
        (share(index, heads, long, short)?, 0..length)
    };
    core.narrow::<u32>("the offset of a core's rows", checked!(rows.start * length)?);
    core.narrow::<u32>("the offset in them", checked!((rows.end - rows.start) * length)?);
    let (height, width) = if matches!(mode, Rows | GroupedRows | TensorRows | GroupedTensorRows) {
        let head = index < heads;
        (if head { data.multi_row_num_head_core } else { data.multi_row_num_tail_core }, length)
    } else {
        let (run, times) = (if mode == SharedRows { long } else { length }, data.inner_loop_times);
        let slice = check_slices(run, data.inner_loop_ele, times, data.inner_loop_tail)?;
        (1, core.narrow::<u16>("the bytes of a slice", 2 * slice) / 2)
    };
    ensure_positive([
        ("the rows of a pass", height.into()),
        ("a core's columns", cols.end - cols.start),
    ])?;
    let scalars = match mode {
        Rows | GroupedRows => {
            Buffer::new("scales", 4 * i64::from(height)).times(1 + i64::from(offset))
        }
        Slices | GroupedSlices => SLOT.times(1 + i64::from(offset)),
        _ => SLOT.times(if offset { 8 } else { 3 }),
    };
    let buffers = [
        Buffer::new("x", checked!(2 * height * width.align_up(16))?),
        Buffer::new("smooth", 2 * width).only_if(key.has_smooth),
        Buffer::new("y", checked!(height * padded_y(core, width))?),
        scalars,
    ];
    core.hold(buffers.map(|buffer| buffer.times(if key.use_db { 2 } else { 1 })));
    core.hold([
        Buffer::new("groups", 4 * i64::from(data.group_num)).only_if(mode == GroupedTensorRows)
    ]);
    if mode == GroupedTensorRows && !data.group_num.is_multiple_of(8) {
        core.warn("the kernel reads group_index in whole blocks, and so past its end");
    }
    core.tile(height.into(), width);

    let scales = match mode {
        Rows | GroupedRows | Slices | GroupedSlices => rows.clone(),
        SharedRows => meet(core, data, heads, rows.start, offset)?,
        _ => meet(core, data, data.core_num.into(), 0, offset)?,
    };
    write_scales(core, scales, offset)?;
    quantise(core, Region::rect(length, rows, cols))
}

/// So many `cores` merge their ranges in the workspace. Only the first has a `scale` to write.
fn meet(
    core: &mut Core<'_>,
    data: &Data,
    cores: i64,
    scale: i64,
    offset: bool,
) -> Result<Range<i64>> {
    core.workspace(i64::from(data.core_num) * if offset { 8 } else { 4 });
    core.barrier();
    if 4 * cores > SLOT.bytes {
        core.warn(format_args!(
            "the kernel loads the maxima of {cores} cores into a buffer for 64"
        ));
    }
    Ok(scale..scale + i64::from(core.index() % cores == 0))
}

fn columns(core: &mut Core<'_>, data: &Data, key: RegbaseKey) -> Result<()> {
    let Data { m_len: rows, n_len: cols, .. } = *data;
    let (mode, offset) = (key.quant_mode, !key.is_symmetrical);
    let tiles = |size, count, tail| Tiles { size, count, tail };
    let batches = tiles(data.batch_block_size, data.batch_block_num, data.batch_tail_block_size);
    let down = tiles(data.m_block_size, data.m_block_num, data.m_tail_block_size);
    let across = tiles(data.n_block_size, data.n_block_num, data.n_tail_block_size);
    ensure_positive([
        ("batchBlockNum", batches.count),
        ("mBlockNum", down.count),
        ("nBlockNum", across.count),
    ])?;
    core.equals_dim("mLen", rows, "x", -2)?;
    core.equals_dim("nLen", cols, "x", -1)?;
    core.narrow::<u32>("the offset in x", checked!(data.total_batch_len * rows * cols - 1)?);
    read_smooth(core, key.has_smooth, data.group_num, rows)?;

    let (height, smooth, floats) = match mode {
        Mode::Columns => (checked!(batches.size * rows)?, rows, batches.size),
        _ => (down.size, down.size, 2),
    };
    let elements = checked!(height * across.size)?;
    let buffers = [
        Buffer::new("x", checked!(2 * elements)?),
        Buffer::new("smooth", checked!(2 * smooth)?).only_if(key.has_smooth),
        Buffer::new("y", core.dtype("y").unwrap_or(I8).bytes(elements)),
        Buffer::new("ranges", checked!(4 * floats * across.size)?).times(1 + i64::from(offset)),
    ];
    core.hold(buffers.map(Buffer::double));
    core.tile(height, across.size);
    if mode == Mode::SharedColumns {
        core.workspace(checked!(data.total_batch_len * cols * (4 + 4 * i64::from(offset)))?);
        core.barrier();
        core.barrier();
    }

    let tasks = share(core.index(), data.head_core_num, data.block_per_head, data.block_per_tail)?;
    let mut take = |matrices: Range<i64>, part: Range<i64>, strips| {
        let strips = across.span(strips)?;
        let scales = Region::rect(cols, matrices.clone(), strips.clone());
        if part.start == 0 {
            write_scales(core, scales, offset)?;
        } else {
            // Each core that shares a column stores the scale that they have agreed on.
            if offset {
                core.rewrite("offset", scales.clone())?;
            }
            core.rewrite("scale", scales)?;
        }
        let first = checked!(matrices.start * rows + part.start)?;
        quantise(
            core,
            Region::rect(cols, first..checked!((matrices.end - 1) * rows + part.end)?, strips),
        )
    };
    match mode {
        Mode::Columns => Region::fold(tasks, batches.count)
            .try_for_each(|it| take(batches.span(it.cols)?, 0..rows, it.rows)),
        Mode::ColumnsTwice => Region::fold(tasks, across.count)
            .try_for_each(|it| take(it.rows, 0..down.total()?, it.cols)),
        _ => Region::fold(tasks, down.count).try_for_each(|it| {
            Region::fold(it.rows, across.count)
                .try_for_each(|strips| take(strips.rows, down.span(it.cols.clone())?, strips.cols))
        }),
    }
}
