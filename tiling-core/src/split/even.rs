//! Parts that differ by one at most, along one axis or two.

use std::ops::Range;

use super::tiles::cannot_cut;
use crate::{Result, checked};

/// Runs back to back: first `long_parts` of `long` items, then `short_parts` of `short`.
///
/// CANN calls them *former* and *tail*. As there, all parts count as long when all are equal.
///
/// ```
/// # use tiling_core::split::Even;
/// assert_eq!(Even::new(10, 4), Even { long: 3, long_parts: 2, short: 2, short_parts: 2 });
/// assert_eq!(Even::new(8, 4), Even { long: 2, long_parts: 4, short: 2, short_parts: 0 });
/// assert_eq!(Even::new(10, 4).range(2)?, 6..8);
/// # Ok::<(), tiling_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Even {
    /// The items of a long part.
    pub long: i64,
    /// The number of long parts.
    pub long_parts: i64,
    /// The items of a short part.
    pub short: i64,
    /// The number of short parts.
    pub short_parts: i64,
}

impl Even {
    /// Cuts `total` items into `parts`.
    ///
    /// # Panics
    ///
    /// If `parts` is not positive or `total` is negative.
    #[inline(always)]
    #[track_caller]
    pub fn new(total: i64, parts: i64) -> Self {
        if parts <= 0 || total < 0 {
            cannot_cut(total, parts);
        }
        let (short, rest) = (total / parts, total % parts);
        let long_parts = if rest == 0 { parts } else { rest };
        Self {
            long: short + i64::from(rest != 0),
            long_parts,
            short,
            short_parts: parts - long_parts,
        }
    }

    /// The number of parts.
    #[inline]
    pub fn parts(self) -> i64 {
        self.long_parts + self.short_parts
    }

    /// Whether all parts are equal.
    #[inline]
    pub fn is_exact(self) -> bool {
        self.long == self.short
    }

    /// The items of each part in turn.
    #[inline]
    pub fn ranges(self) -> impl Iterator<Item = Range<i64>> {
        let mut end = 0;
        (0..self.parts()).map(move |index| {
            let start = end;
            end += if index < self.long_parts { self.long } else { self.short };
            start..end
        })
    }

    /// Cuts each row of `cols` items evenly among its part of these slots, and calls `put` with
    /// each slot, its row and its run of items, in no fixed order.
    ///
    /// ```
    /// # use tiling_core::split::Even;
    /// let mut slots = vec![(0, 0..0); 3];
    /// Even::new(3, 2).cut_rows(5, |slot, row, run| slots[slot] = (row, run));
    /// assert_eq!(slots, [(0, 0..3), (0, 3..5), (1, 0..5)]);
    /// ```
    ///
    /// # Panics
    ///
    /// If a row has no slot, or `cols` is negative.
    #[inline(always)]
    #[track_caller]
    pub fn cut_rows(self, cols: i64, mut put: impl FnMut(usize, i64, Range<i64>)) {
        let (mut first_slot, mut first_row) = (0, 0);
        for (share, rows) in [(self.long, self.long_parts), (self.short, self.short_parts)] {
            if rows == 0 {
                continue;
            }
            // Rows with equal shares are cut alike, so the inner loop has nothing to work out.
            let cut = Self::new(cols, share);
            let (mut slot, mut start) = (first_slot, 0);
            for (length, runs) in [(cut.long, cut.long_parts), (cut.short, cut.short_parts)] {
                if rows == 1 {
                    for slot in slot..slot + runs as usize {
                        put(slot, first_row, start..start + length);
                        start += length;
                    }
                    slot += runs as usize;
                    continue;
                }
                for _ in 0..runs {
                    for row in 0..rows {
                        put(slot + (row * share) as usize, first_row + row, start..start + length);
                    }
                    (slot, start) = (slot + 1, start + length);
                }
            }
            (first_slot, first_row) = (first_slot + (share * rows) as usize, first_row + rows);
        }
    }

    /// The items of part `index`. For a kernel's description, so any values are safe.
    ///
    /// # Errors
    ///
    /// If an item's index overflows.
    pub fn range(self, index: i64) -> Result<Range<i64>> {
        let Self { long, long_parts, short, .. } = self;
        let (start, length) = match index < long_parts {
            true => (checked!(index * long)?, long),
            false => (checked!(long_parts * long + (index - long_parts) * short)?, short),
        };
        Ok(start..checked!(start + length)?)
    }
}

/// Cores laid over a matrix: its rows and its columns are each cut evenly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The cut of the rows.
    pub rows: Even,
    /// The cut of the columns.
    pub cols: Even,
}

impl Grid {
    /// Cuts a matrix of `rows × cols` among `row_parts × col_parts` cores.
    ///
    /// # Panics
    ///
    /// As [`Even::new`].
    #[inline(always)]
    #[track_caller]
    pub fn new((rows, cols): (i64, i64), (row_parts, col_parts): (i64, i64)) -> Self {
        Self { rows: Even::new(rows, row_parts), cols: Even::new(cols, col_parts) }
    }

    /// The number of cores.
    #[inline]
    pub fn cores(self) -> i64 {
        self.rows.parts() * self.cols.parts()
    }

    /// The grid of the lowest `cost` on at most `cores`, or `None` for an empty matrix.
    ///
    /// It tries every `m × ⌊cores/m⌋` where `m` is `j` or `⌊cores/j⌋` for a `j` up to `⌈√cores⌉`,
    /// and no core is left without work. On a tie the first wins.
    ///
    /// ```
    /// # use tiling_core::split::Grid;
    /// let grid = Grid::cheapest((6, 100), 12, |grid| grid.rows.long * grid.cols.long).unwrap();
    /// assert_eq!((grid.rows.parts(), grid.cols.parts()), (6, 2));
    /// ```
    #[inline(never)]
    pub fn cheapest<C: Ord>(
        (rows, cols): (i64, i64),
        cores: i64,
        cost: impl Fn(Self) -> C,
    ) -> Option<Self> {
        if rows <= 0 || cols <= 0 {
            return None;
        }
        let cores = cores.min(rows.saturating_mul(cols)).clamp(0, u32::MAX.into()) as u32;
        let mut best: Option<(C, u32, u32)> = None;
        let mut j = 1u32;
        while u64::from(j - 1).pow(2) < cores.into() {
            let other = cores / j;
            // Below the root, `cores / other` is `j` again.
            for (m, n) in [(j, other), (other, if j < other { j } else { cores / other })] {
                if i64::from(m) <= rows && i64::from(n) <= cols {
                    let cost = cost(Self::new((rows, cols), (m.into(), n.into())));
                    if best.as_ref().is_none_or(|best| cost < best.0) {
                        best = Some((cost, m, n));
                    }
                }
            }
            j += 1;
        }
        best.map(|(_, m, n)| Self::new((rows, cols), (m.into(), n.into())))
    }
}
