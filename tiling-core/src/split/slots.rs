//! Lists with an entry for each core.

use std::ops::Range;

use super::Even;

/// Shares `slots` cores evenly among `rows`, cuts each row's `cols` items evenly among its cores,
/// and lists each core's row, first item and end. Later entries are left as they are.
///
/// ```
/// # use tiling_core::split::share_rows;
/// let [mut rows, mut starts, mut ends] = [[0; 4]; 3];
/// share_rows(7..9, 5, 3, [&mut rows, &mut starts, &mut ends]);
/// assert_eq!([rows, starts, ends], [[7, 7, 8, 0], [0, 3, 0, 0], [3, 5, 5, 0]]);
/// ```
///
/// # Panics
///
/// If there are fewer slots than rows or more than `N`, or `cols` is negative.
#[inline(always)]
#[track_caller]
pub fn share_rows<const N: usize>(
    rows: Range<i64>,
    cols: i64,
    slots: i64,
    lists: [&mut [i64; N]; 3],
) {
    if rows.is_empty() {
        return;
    }
    let Even { long, long_parts, short, short_parts } = Even::new(slots, rows.end - rows.start);
    let [row_list, starts, ends] = lists;
    let middle = (long * long_parts) as usize;
    fill(0..middle, rows.start, long, cols, row_list, starts, ends);
    if short_parts > 0 {
        fill(middle..slots as usize, rows.start + long_parts, short, cols, row_list, starts, ends);
    }
}

/// Fills `slots` for the rows from `first_row` on, each of which has `share` of them.
#[inline(always)]
#[track_caller]
fn fill(
    slots: Range<usize>,
    first_row: i64,
    share: i64,
    cols: i64,
    rows: &mut [i64],
    starts: &mut [i64],
    ends: &mut [i64],
) {
    let (rows, starts, ends) =
        (&mut rows[slots.clone()], &mut starts[slots.clone()], &mut ends[slots]);
    let (cut, share) = (Even::new(cols, share), share as usize);
    let (mut first, mut start) = (0, 0);
    for (length, end) in [(cut.long, cut.long_parts as usize), (cut.short, share)] {
        if share == rows.len() {
            // One row, in a loop that vectorises.
            for slot in first..end.min(share) {
                (rows[slot], starts[slot], ends[slot]) = (first_row, start, start + length);
                start += length;
            }
        } else {
            // All rows are cut alike, so the inner loop has nothing to work out.
            for mut slot in first..end {
                let mut row = first_row;
                while slot < rows.len() {
                    (rows[slot], starts[slot], ends[slot]) = (row, start, start + length);
                    (slot, row) = (slot + share, row + 1);
                }
                start += length;
            }
        }
        first = end;
    }
}
