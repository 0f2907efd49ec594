//! The int8 kernels' lists, which share out the rows that are left once each core has as many.

use std::ops::Range;

use tiling_core::prelude::*;

use super::{DynamicBlockQuantTilingData, SLOTS};

/// Shares the cores evenly among those rows, and cuts each row's blocks evenly among its cores.
#[inline(always)]
pub(super) fn fill(data: &mut DynamicBlockQuantTilingData) {
    let (cores, blocks) = (data.total_core_num, data.col_num.ceil_div(128));
    let first_row = data.per_core_row_num * cores;
    let rows = data.row_num - first_row;
    if rows <= 0 {
        return;
    }
    let slots = cores.min(rows * blocks);
    let Even { long, long_parts, short, short_parts } = Even::new(slots, rows);
    let middle = (long * long_parts) as usize;
    fill_alike(data, 0..middle, first_row, Even::new(blocks, long));
    if short_parts > 0 {
        fill_alike(data, middle..slots as usize, first_row + long_parts, Even::new(blocks, short));
    }
}

/// Fills `slots` with the rows from `first_row` on, each in the parts of `cut`.
#[inline(always)]
fn fill_alike(
    data: &mut DynamicBlockQuantTilingData,
    slots: Range<usize>,
    first_row: i64,
    cut: Even,
) {
    let (share, end) = (cut.parts() as usize, slots.end.min(SLOTS));
    let mut set = |slot: usize, row, blocks: Range<i64>| {
        data.tail_row_list[slot] = row;
        data.tail_col_block_start_list[slot] = blocks.start;
        data.tail_col_block_end_list[slot] = blocks.end;
    };
    let (middle, mut start) = (slots.start + cut.long_parts as usize, 0);
    for (parts, length) in
        [(slots.start..middle, cut.long), (middle..slots.start + share, cut.short)]
    {
        if share == slots.len() {
            // One row, in a loop that vectorises.
            for slot in parts.start..parts.end.min(SLOTS) {
                set(slot, first_row, start..start + length);
                start += length;
            }
            continue;
        }
        // A part is the same in each row, so the inner loop has nothing to work out.
        for mut slot in parts {
            let mut row = first_row;
            while slot < end {
                set(slot, row, start..start + length);
                (slot, row) = (slot + share, row + 1);
            }
            start += length;
        }
    }
}
