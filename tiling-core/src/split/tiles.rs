//! Tiles of one size, with a tail.

use std::ops::Range;

use crate::{Count, Result, checked, ensure};

/// `count` runs, back to back: each of `size` items, but the last of `tail`.
///
/// ```
/// # use tiling_core::split::Tiles;
/// assert_eq!(Tiles::new(10, 4), Tiles { size: 4, count: 3, tail: 2 });
/// assert_eq!(Tiles::deal(10, 8), Tiles { size: 2, count: 5, tail: 2 });
/// assert_eq!(Tiles::deal_aligned(100, 4, 16), Tiles { size: 32, count: 4, tail: 4 });
/// assert_eq!(Tiles::deal(0, 8), Tiles { size: 1, count: 1, tail: 0 });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiles {
    /// The items of each tile but the last.
    pub size: i64,
    /// The number of tiles.
    pub count: i64,
    /// The items of the last tile.
    pub tail: i64,
}

impl Tiles {
    /// Cuts `total` items into tiles of `size`. No items make one empty tile, since a launch needs
    /// a block and kernels loop to `count - 1`.
    ///
    /// # Panics
    ///
    /// If `size` is not positive or `total` is negative.
    #[inline(always)] // Saves 5% or more of an `HcPre` call.
    #[track_caller]
    pub fn new(total: i64, size: i64) -> Self {
        if size <= 0 || total < 0 {
            cannot_cut(total, size);
        }
        if total <= size {
            return Self { size, count: 1, tail: total };
        }
        Self { size, count: (total - 1) / size + 1, tail: (total - 1) % size + 1 }
    }

    /// Deals `total` items to at most `cores`, as few to each as will do. `count` is the cores used.
    ///
    /// # Panics
    ///
    /// If `cores` is not positive or `total` is negative.
    #[inline(always)] // Saves 5% or more of an `HcPre` call.
    #[track_caller]
    pub fn deal(total: i64, cores: i64) -> Self {
        if (1..=cores).contains(&total) {
            return Self { size: 1, count: total, tail: 1 };
        }
        Self::new(total, total.ceil_div(cores).max(1))
    }

    /// As [`deal`](Self::deal), but every core's run starts on a multiple of `unit`, so that no two
    /// cores write one block of memory.
    ///
    /// # Panics
    ///
    /// As [`deal`](Self::deal), and if `unit` is not positive.
    #[inline(always)] // Saves 5% or more of an `HcPre` call.
    #[track_caller]
    pub fn deal_aligned(total: i64, cores: i64, unit: i64) -> Self {
        let share = total.ceil_div(cores).max(1);
        // Where a run is too long to round up, one core takes all.
        Self::new(total, if unit > i64::MAX - share { total.max(1) } else { share.align_up(unit) })
    }

    /// The items of tile `index`. For a kernel's description, so any values are safe.
    ///
    /// # Errors
    ///
    /// As [`span`](Self::span).
    pub fn range(self, index: i64) -> Result<Range<i64>> {
        self.span(index..checked!(index + 1)?)
    }

    /// The items of all tiles.
    ///
    /// # Errors
    ///
    /// As [`span`](Self::span).
    pub fn total(self) -> Result<i64> {
        Ok(self.span(0..self.count.max(1))?.end)
    }

    /// The items of these tiles. Tiles from `count` on are empty, as for cores that do nothing.
    ///
    /// # Errors
    ///
    /// If a field is negative, `count` is 0, or an item's index overflows.
    pub fn span(self, tiles: Range<i64>) -> Result<Range<i64>> {
        let Self { size, count, tail } = self;
        ensure!(
            size >= 0 && count > 0 && tail >= 0,
            [],
            "the plan has {count} tiles of {size} with a tail of {tail}, but needs a tile and no negative size"
        );
        let start_of = |index: i64| match index < count {
            true => checked!(index * size),
            false => checked!((count - 1) * size + tail),
        };
        Ok(start_of(tiles.start)?..start_of(tiles.end)?)
    }
}

#[cold]
#[track_caller]
pub(super) fn cannot_cut(total: i64, by: i64) -> ! {
    panic!("cannot cut {total} items by {by}")
}
