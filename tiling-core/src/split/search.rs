//! Searches that take the place of counting up.

use std::ops::RangeInclusive;

/// The largest value in `range` that `fits`, given that all below it fit too.
///
/// It doubles its step from the low end and then bisects. So a small answer is found at once, and
/// `fits` never sees a value much above twice the answer, which keeps its arithmetic in range.
///
/// ```
/// # use tiling_core::split::largest;
/// assert_eq!(largest(1..=i64::MAX, |rows| rows * rows <= 1000), Some(31));
/// assert_eq!(largest(1..=9, |rows| rows * 2000 <= 1000), None);
/// ```
#[inline] // Saves 5% or more of an `HcPre` call.
pub fn largest(range: RangeInclusive<i64>, fits: impl Fn(i64) -> bool) -> Option<i64> {
    let (mut next, mut limit) = range.into_inner();
    let (mut best, mut step) = (None, 1u64);
    while next <= limit {
        let floor = match (fits(next), best) {
            (true, _) => *best.insert(next),
            (false, None) => break,
            (false, Some(floor)) => {
                limit = next - 1;
                floor
            }
        };
        if floor == limit {
            break;
        }
        next = floor.wrapping_add_unsigned(step.min(limit.abs_diff(floor).div_ceil(2)));
        step = step.saturating_mul(2);
    }
    best
}

/// The smallest value in `range` that `suffices`, given that all above it suffice too.
///
/// ```
/// # use tiling_core::{prelude::*, split::smallest};
/// assert_eq!(smallest(1..=1000, |passes| 1000.ceil_div(passes) <= 300), Some(4));
/// ```
#[inline] // Saves 5% or more of an `HcPre` call.
pub fn smallest(range: RangeInclusive<i64>, suffices: impl Fn(i64) -> bool) -> Option<i64> {
    let (low, high) = (*range.start(), *range.end());
    match largest(range, |value| !suffices(value)) {
        None => (low <= high).then_some(low),
        Some(too_small) => (too_small < high).then(|| too_small + 1),
    }
}
