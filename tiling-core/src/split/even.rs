//! Parts that differ by one at most.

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
    #[inline] // Saves 5% or more of an `OnesLike` call.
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
    pub fn parts(self) -> i64 {
        self.long_parts + self.short_parts
    }

    /// Whether all parts are equal.
    pub fn is_exact(self) -> bool {
        self.long == self.short
    }

    /// The items of each part in turn.
    pub fn ranges(self) -> impl Iterator<Item = Range<i64>> {
        let mut end = 0;
        (0..self.parts()).map(move |index| {
            let start = end;
            end += if index < self.long_parts { self.long } else { self.short };
            start..end
        })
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
