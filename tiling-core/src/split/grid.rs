//! Cores laid over a matrix.

use super::Even;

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
    #[inline] // Fields that a cost does not read are dropped, which saves a search a third.
    #[track_caller]
    pub fn new((rows, cols): (i64, i64), (row_parts, col_parts): (i64, i64)) -> Self {
        Self { rows: Even::new(rows, row_parts), cols: Even::new(cols, col_parts) }
    }

    /// The number of cores.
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
    #[inline] // Saves 7% of a `DynamicBlockQuant` call on one row.
    pub fn cheapest<C: Ord>(
        (rows, cols): (i64, i64),
        cores: i64,
        cost: impl Fn(Self) -> C,
    ) -> Option<Self> {
        if rows <= 0 || cols <= 0 {
            return None;
        }
        let cores = cores.min(rows.saturating_mul(cols)).clamp(0, u32::MAX.into());
        let mut best: Option<(C, (i64, i64))> = None;
        // An `m` below `j` has had its turn, so no `j` past the rows adds a grid.
        let mut j = 1;
        while j <= rows && (j - 1) * (j - 1) < cores {
            for (m, n) in [(j, cores / j), (cores / j, j)] {
                if (j..=rows).contains(&m) && (1..=cols).contains(&n) {
                    let cost = cost(Self::new((rows, cols), (m, n)));
                    if best.as_ref().is_none_or(|(lowest, _)| cost < *lowest) {
                        best = Some((cost, (m, n)));
                    }
                }
            }
            j += 1;
        }
        best.map(|(_, parts)| Self::new((rows, cols), parts))
    }
}
