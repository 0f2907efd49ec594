//! What the kernels of `DynamicBlockQuant` do with a plan.

use std::ops::Range;

use tiling_core::prelude::*;

use super::buffers::{self, INT8_BLOCK};
use super::{DynamicBlockQuantTilingData, GridKey, Int8Key, Kind, SLOTS};
use crate::limits::{ensure_equal, ensure_positive, warn_of_oversize_ub};

/// Matrices of `rows × cols`, one below the other, cut into blocks of `height × width`.
#[derive(Clone, Copy)]
pub(super) struct Blocks {
    pub(super) rows: i64,
    pub(super) cols: i64,
    pub(super) height: i64,
    pub(super) width: i64,
}

impl Blocks {
    /// The rows and columns of these blocks. No block spans two matrices.
    pub(super) fn elements(
        self,
        down: Range<i64>,
        across: Range<i64>,
    ) -> Result<(Range<i64>, Range<i64>)> {
        let per_batch = checked!(self.rows.ceil_div(self.height))?;
        let row =
            |block: i64| checked!(block / per_batch * self.rows + block % per_batch * self.height);
        let col = |block: i64| checked!((block * self.width).min(self.cols));
        Ok((row(down.start)?..row(down.end)?, col(across.start)?..col(across.end)?))
    }

    /// The size that a core with these rows and columns takes its largest block to have.
    pub(super) fn first_of(self, rows: &Range<i64>, cols: &Range<i64>) -> (i64, i64) {
        let length = |range: &Range<i64>| range.end.saturating_sub(range.start);
        (self.height.min(length(rows)), self.width.min(length(cols)))
    }

    fn quantise(self, core: &mut Core<'_>, down: Range<i64>, across: Range<i64>) -> Result<()> {
        let (rows, cols) = self.elements(down.clone(), across.clone())?;
        core.write("scale", Region::rect(checked!(self.cols.ceil_div(self.width))?, down, across))?;
        core.reduce("x", Region::rect(self.cols, rows.clone(), cols.clone()))?;
        core.write("y", Region::rect(self.cols, rows, cols))
    }
}

/// The fields that both kinds of kernel take for the call's own values.
fn check_fields(core: &mut Core<'_>, data: &DynamicBlockQuantTilingData) -> Result<()> {
    core.equals_dim("colNum", data.col_num, "x", -1)?;
    core.equals_attr("blockSizeCol", data.block_size_col, "col_block_size")?;
    core.equals_attr("minScale", data.min_scale, "min_scale")
}

pub(super) fn describe_int8(
    core: &mut Core<'_>,
    data: &DynamicBlockQuantTilingData,
    key: Int8Key,
) -> Result<()> {
    let (index, each, cols) = (core.index(), data.per_core_row_num, data.col_num);
    let compiled = if core.dtype("x") == Some(Bf16) { Int8Key::Bf16 } else { Int8Key::F16 };
    ensure_positive([("colNum", cols)])?;
    ensure_equal([
        ("the key", key.value(), compiled.value()),
        ("blockSizeCol", data.block_size_col, INT8_BLOCK),
    ])?;
    if index == 0 {
        check_fields(core, data)?;
    }
    // Every core that is launched works, whatever usedCoreNum says.
    let slot: usize = index.fit()?;
    ensure!(slot < SLOTS, [], "the lists have slots for only {SLOTS} cores");
    let (buffers, claimed, size) =
        (buffers::int8(cols, data.min_scale), data.ub_size, core.platform().ub_size);
    let used: i64 = buffers.iter().map(|buffer| buffer.footprint()).sum();
    ensure!(
        used <= claimed && claimed <= size,
        [],
        "ubSize is {claimed}, but the kernel uses {used} of a UB of {size}"
    );
    core.hold(buffers);

    let blocks = Blocks { rows: 1, cols, height: 1, width: INT8_BLOCK };
    let across = cols.ceil_div(INT8_BLOCK);
    // A tile has up to 128 blocks.
    core.tile((128 / across).max(1), cols.min(128 * INT8_BLOCK));
    blocks.quantise(core, checked!(index * each)?..checked!((index + 1) * each)?, 0..across)?;
    let row = data.tail_row_list[slot];
    let run = data.tail_col_block_start_list[slot]..data.tail_col_block_end_list[slot];
    blocks.quantise(core, row..checked!(row + 1)?, run)
}

pub(super) fn describe_grid(
    core: &mut Core<'_>,
    data: &DynamicBlockQuantTilingData,
    key: GridKey,
) -> Result<()> {
    warn_of_oversize_ub(core);
    let (height, width) = (data.block_size_row, data.block_size_col);
    let blocks = Blocks { rows: data.row_num, cols: data.col_num, height, width };
    let (tile_rows, tile_cols) = (data.row_ub_block_loop_num, data.col_ub_block_loop_num);
    let compiled =
        GridKey::new(core.dtype("x").unwrap_or(F32), core.dtype("y").unwrap_or(I8), key.kind);
    ensure_positive([
        ("rowNum", blocks.rows),
        ("colNum", blocks.cols),
        ("blockSizeRow", height),
        ("blockSizeCol", width),
        ("colTileNum", data.col_tile_num),
        ("rowUbBlockLoopNum", tile_rows),
        ("colUbBlockLoopNum", tile_cols),
    ])?;
    ensure_equal([
        ("the key", key.encode()?.cast_signed(), compiled.encode()?.cast_signed()),
        (
            "singleBatchRowBlockLoopNum",
            data.single_batch_row_block_loop_num,
            blocks.rows.ceil_div(height),
        ),
        ("colBlockLoopNum", data.col_block_loop_num, blocks.cols.ceil_div(width)),
        ("blockSizeRow", height, if key.kind == Kind::Rows { 1 } else { height }),
    ])?;
    let index = core.index();
    if index == 0 {
        check_fields(core, data)?;
        core.equals_attr("blockSizeRow", height, "row_block_size")?;
        core.equals_attr("dstTypeMax", data.dst_type_max, "dst_type_max")?;
        if key.kind != Kind::Rows {
            core.equals_dim("rowNum", data.row_num, "x", -2)?;
        }
    }
    if index == data.used_core_num && key.kind == Kind::Rows {
        core.fail("is the first past usedCoreNum, which the kernel lets divide by zero");
    }
    if index >= data.used_core_num {
        return Ok(());
    }

    let cut = |long, long_parts, short| Even { long, long_parts, short, short_parts: 0 };
    let down =
        cut(data.normal_core_row_tile_num, data.row_normal_core_num, data.tail_core_row_tile_num);
    let across =
        cut(data.normal_core_col_tile_num, data.col_normal_core_num, data.tail_core_col_tile_num);
    let (mut down, across) =
        (down.range(index / data.col_tile_num)?, across.range(index % data.col_tile_num)?);
    if key.kind == Kind::Rows {
        down.end = checked!((data.batch_num * data.row_num).min(down.end).max(down.start))?;
        if down.is_empty() || across.is_empty() {
            core.fail("has no rows or no columns, and divides by their number");
        }
    }
    let size = core.element_size("x")?;
    let (rows, cols) = blocks.elements(down.clone(), across.clone())?;
    if key.kind != Kind::Rows && blocks.rows > 1 {
        let skipped = checked!((blocks.cols - 1) / width * width * size)?;
        core.narrow::<u32>("the gap in bytes between a block's rows", skipped);
    }
    if key.kind == Kind::Blocks {
        core.narrow::<i32>("the core's number of columns", checked!(cols.end - cols.start)?);
        core.narrow::<i32>("the core's number of block rows", checked!(down.end - down.start)?);
    }
    if key.kind == Kind::Slices {
        ensure_equal([("rowUbBlockLoopNum", tile_rows, 1), ("colUbBlockLoopNum", tile_cols, 1)])?;
        core.hold(buffers::slice(blocks.first_of(&rows, &cols), size, data.ub_size)?);
        core.tile(height, width);
    } else {
        let room = checked!(data.row_ub_factor * data.col_ub_factor)?;
        core.hold(buffers::tile(room, checked!(tile_rows * tile_cols)?, size));
        let (rows, cols) = (checked!(tile_rows * height)?, checked!(tile_cols * width)?);
        core.use_buffer("x", 0..checked!(rows * cols * size)?)?;
        core.use_buffer("y", 0..rows * cols)?;
        core.tile(rows, cols);
    }
    blocks.quantise(core, down, across)
}
