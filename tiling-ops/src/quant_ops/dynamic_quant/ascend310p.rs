//! How rows are split on Ascend310P and Ascend910, whose copies move only whole blocks of 32 bytes.
//! So rows go in batches of a multiple of 8, whose scales fill whole blocks.

use tiling_core::prelude::*;
use tiling_quant::Room;

use super::kernel::ascend310p::{self as kernel, LONGEST_ROW, buffers};
use super::signature::{DynamicQuant, DynamicQuantV2, Job};
use super::{BatchKey, DynamicQuantTilingData};

const FAMILIES: [Family; 2] = [Family::Ascend310P, Family::Ascend910];
const LONGEST_WHOLE: i64 = 4096;

/// Deals batches of rows to cores.
#[op_tiling(DynamicQuant, args = DynamicQuant, soc = FAMILIES, kernel = kernel::describe::<false>)]
#[op_tiling(DynamicQuantV2, args = DynamicQuantV2, soc = FAMILIES, kernel = kernel::describe::<true>)]
fn batches(job: &Job) -> Result<Plan<DynamicQuantTilingData, BatchKey>> {
    let Job { platform, x, rows, length, .. } = *job;
    let (cores, soc) = (platform.aiv_cores, &platform.soc);
    let longest = if job.symmetric { LONGEST_ROW } else { LONGEST_WHOLE };

    ensure!(
        length > 0 && length % 32 == 0,
        [x],
        "is {x}, but its last dim must be a positive multiple of 32 on {soc}"
    );
    ensure!(
        length <= longest || (job.symmetric && rows == 1),
        [x],
        "is {x}, but its last dim must be at most {longest} on {soc}"
    );
    job.ensure_narrow(x.elements())?;

    // Only the kernel that slices rows leaves an `offset` alone.
    let (batch, slice) = if length > LONGEST_WHOLE || (job.symmetric && job.has_offset) {
        let ub = Ub::of(platform).reserve([Buffer::new("scales", 64)])?;
        (8, Room::new(ub, 8 * 5 + 6, 32).longest(length.min(LONGEST_WHOLE)).slice()?)
    } else {
        (batch_of_whole_rows(job)?.min(rows.ceil_div(cores).max(1).align_up(8)), 0)
    };
    let key = match (slice, rows % batch) {
        (1.., _) => BatchKey::Sliced,
        (_, 0) => BatchKey::Exact,
        _ => BatchKey::WithTail,
    };
    let (each, heads) = (rows / batch / cores, rows / batch % cores);
    let data = DynamicQuantTilingData {
        core_num: cores.fit()?,
        inner_loop_ele: slice.fit()?,
        inner_loop_times: length.checked_div(slice).unwrap_or(0).fit()?,
        inner_loop_tail: length.checked_rem(slice).unwrap_or(0).fit()?,
        size_h: length.fit()?,
        size_x: length.fit()?,
        size_z_out: length.fit()?,
        size_copy_row: batch.fit()?,
        num_copy_row: batch.fit()?,
        num_head_core: heads.fit()?,
        num_tail_core: (batch - heads).max(0).fit()?,
        num_head_times: (each + 1).fit()?,
        num_tail_times: each.fit()?,
        num_last_tail_row: (rows % batch).fit()?,
        align_type: (key != BatchKey::Exact).into(),
        ..Default::default()
    };
    Ok(Plan::new(cores, data).key(key).workspace(0))
}

fn batch_of_whole_rows(job: &Job) -> Result<i64> {
    let (x, length, ub) = (job.x, job.length, Ub::of(job.platform));
    let fitting = (ub.free() - 2 * length - 10240) / (5 * length);
    let tuned = (213 - length * 2 / 7).align_down(8);
    let batch = match length {
        512.. if fitting > 64 => 64,
        64.. if tuned > 8 => fitting.min(tuned),
        ..64 => fitting.min(192),
        _ => fitting,
    };
    // CANN's estimate leaves out a row of float32.
    let fits = |batch: &i64| ub.holds(buffers(*batch, length, job.has_offset));
    let Some(batch) = (1..=batch / 8).rev().map(|eights| 8 * eights).find(fits) else {
        refuse!([x, platform], "x is {x}, but 8 of its rows must fit {} bytes of UB", ub.free());
    };
    Ok(batch)
}
