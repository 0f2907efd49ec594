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
    #[inline(always)]
    pub fn cheapest<C: Ord>(
        (rows, cols): (i64, i64),
        cores: i64,
        cost: impl Fn(Self) -> C,
    ) -> Option<Self> {
        if rows <= 0 || cols <= 0 {
            return None;
        }
        let cores = cores.min(rows.saturating_mul(cols)).clamp(0, u32::MAX.into()) as u32;
        // The search is mostly divisions, and those of 32 bits are the quick ones.
        let (m, n) = match (u32::try_from(rows), u32::try_from(cols)) {
            (Ok(rows), Ok(cols)) => search(rows, cols, cores, cost),
            _ => search(rows, cols, cores, cost),
        }?;
        Some(Self::new((rows, cols), (m.into(), n.into())))
    }
}

#[inline(never)]
fn search<N: Into<i64>, C: Ord>(
    rows: N,
    cols: N,
    cores: u32,
    cost: impl Fn(Grid) -> C,
) -> Option<(u32, u32)> {
    let (rows, cols) = (rows.into(), cols.into());
    let mut best: Option<(C, u32, u32)> = None;
    // With few rows, no `j` past them helps: `cores / j` stays above `√cores - 2`.
    let few_rows = rows < 1 << 16 && (rows + 2).pow(2) <= cores.into();
    let limit = if few_rows { rows.pow(2).cast_unsigned() } else { cores.into() };
    let mut j = 1u32;
    while u64::from(j - 1).pow(2) < limit {
        let other = cores / j;
        consider(&mut best, (rows, cols), (j, other), &cost);
        if other != j {
            // Below the root, `cores / other` is `j` again.
            consider(
                &mut best,
                (rows, cols),
                (other, if j < other { j } else { cores / other }),
                &cost,
            );
        }
        j += 1;
    }
    best.map(|(_, m, n)| (m, n))
}

#[inline(always)]
fn consider<C: Ord>(
    best: &mut Option<(C, u32, u32)>,
    (rows, cols): (i64, i64),
    (m, n): (u32, u32),
    cost: &impl Fn(Grid) -> C,
) {
    if (1..=rows).contains(&m.into()) && (1..=cols).contains(&n.into()) {
        let cost = cost(Grid::new((rows, cols), (m.into(), n.into())));
        if best.as_ref().is_none_or(|best| cost < best.0) {
            *best = Some((cost, m, n));
        }
    }
}
