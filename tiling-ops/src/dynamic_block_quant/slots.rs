//! The int8 kernels' lists, which share out the rows that are left once each core has as many.

use tiling_core::prelude::*;

use super::buffers::INT8_BLOCK;
use super::{DynamicBlockQuantTilingData, SLOTS};

/// Shares the cores evenly among those rows, and cuts each row's blocks evenly among its cores.
pub(super) fn fill(data: &mut DynamicBlockQuantTilingData) {
    let (cores, blocks) = (data.total_core_num, data.col_num.ceil_div(INT8_BLOCK));
    let mut row = data.per_core_row_num * cores;
    let rows_left = data.row_num - row;
    if rows_left == 0 {
        return;
    }
    let rows = &mut data.tail_row_list;
    let starts = &mut data.tail_col_block_start_list;
    let ends = &mut data.tail_col_block_end_list;
    let mut slot = 0;
    for (alike, cores) in runs(Even::new(cores.min(rows_left * blocks), rows_left)) {
        if alike == 0 {
            break;
        }
        // These rows have the same number of cores. The first is cut into a slot for each core.
        let (first, mut start) = (slot, 0);
        for (parts, length) in runs(Even::new(blocks, cores)) {
            for _ in 0..parts {
                (rows[slot], starts[slot], ends[slot]) = (row, start, start + length);
                (slot, start) = (slot + 1, start + length);
            }
        }
        // Each of its slots is repeated for the rows below.
        if alike > 1 {
            let step = slot - first;
            let end = usize::try_from(alike * cores).map_or(SLOTS, |all| SLOTS.min(first + all));
            for part in first..slot {
                let (part_start, part_end) = (starts[part], ends[part]);
                let (mut copy, mut below) = (part + step, row + 1);
                while copy < end {
                    (rows[copy], starts[copy], ends[copy]) = (below, part_start, part_end);
                    (copy, below) = (copy + step, below + 1);
                }
            }
            slot = end;
        }
        row += alike;
    }
}

/// How many parts have each length.
fn runs(cut: Even) -> [(i64, i64); 2] {
    [(cut.long_parts, cut.long), (cut.short_parts, cut.short)]
}
