//! The kernels of Ascend310P and Ascend910.

use tiling_core::prelude::*;

use super::{check_slices, quantise, share, write_scales};
use crate::limits::ensure_positive;
use crate::quant_ops::dynamic_quant::{BatchKey, DynamicQuantTilingData};

/// A copy steps from row to row by a 16-bit count of blocks.
pub(crate) const LONGEST_ROW: i64 = 1 << 20;

/// Only the kernels of `DynamicQuantV2` get an `OFFSET`.
pub(crate) fn describe<const OFFSET: bool>(
    core: &mut Core<'_>,
    data: &DynamicQuantTilingData,
    key: BatchKey,
) -> Result<()> {
    let (length, batch) = (i64::from(data.size_h), i64::from(data.num_copy_row));
    if core.index() >= data.core_num.into() {
        return Ok(());
    }
    ensure_positive([("numCopyRow", batch), ("sizeH", length)])?;
    core.equals_dim("sizeH", length, "x", -1)?;
    if core.dtype("smooth_scales").is_some() {
        core.warn("the kernel ignores smooth_scales");
    }
    let cols = match key {
        BatchKey::Sliced => {
            check_slices(length, data.inner_loop_ele, data.inner_loop_times, data.inner_loop_tail)?
        }
        _ => length,
    };
    core.narrow::<u32>("lenCopyRow", checked!(4 * batch * cols)? / 4);
    core.hold(buffers(batch, cols, OFFSET));
    core.tile(batch, cols);

    let (long, short) =
        (checked!(data.num_head_times * batch)?, checked!(data.num_tail_times * batch)?);
    let mut rows = share(core.index(), data.num_head_core, long, short)?;
    if key != BatchKey::Exact && core.index() == i64::from(data.core_num) - 1 {
        rows.end = checked!(rows.end + data.num_last_tail_row)?;
        if !data.num_last_tail_row.is_multiple_of(8) {
            core.warn("the last store of scales is a whole block, which passes the end of scale");
        }
    }
    core.narrow::<u32>("the offset in x", checked!(rows.end * length)?);
    ensure!(
        length <= LONGEST_ROW || rows.end - rows.start <= 1,
        [],
        "a row has {length} elements, so the kernel's 16-bit stride wraps"
    );
    write_scales(core, rows.clone(), OFFSET && key != BatchKey::Sliced)?;
    quantise(core, Region::rect(length, rows, 0..length).in_blocks())
}

pub(crate) fn buffers(rows: i64, cols: i64, offset: bool) -> [Buffer; 5] {
    [
        Buffer::new("x", 2 * rows * cols).double(),
        Buffer::new("y", rows * cols),
        Buffer::new("a row as float16 and float32", 6 * cols),
        Buffer::new("scale", 4 * rows),
        Buffer::new("offset", 4 * rows).only_if(offset),
    ]
}
