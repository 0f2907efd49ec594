//! The gaps and overlaps that regions leave in a tensor.

use std::ops::{ControlFlow, Range};

use super::Region;
use super::walk::{Step, walk};
use crate::{Result, refuse};

/// The first gap and the first overlap that [`cover`] finds. An index is that of a region.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// Elements that are in no region, and a region that borders on them.
    pub gap: Option<(Region, Option<usize>)>,
    /// Elements that are in the regions of two owners, and those regions.
    pub overlap: Option<(Region, [usize; 2])>,
}

/// Finds how `regions`, each with its owner, cover a tensor of `elements`. Regions of one owner may
/// overlap. The cost grows with the number of regions, and not with their sizes.
///
/// # Errors
///
/// If a region is outside the tensor, or regions interleave in a pattern of millions of runs.
pub fn cover(elements: i64, regions: &[(usize, &Region)]) -> Result<Coverage> {
    for (_, region) in regions {
        if let Some(fault) = region.fault(elements) {
            refuse!([], "{region}: {fault}");
        }
    }
    let claim = |&(owner, region)| Claim { owner, shared: false, region };
    let claims = Vec::from_iter(regions.iter().map(claim));
    search(elements, &claims, |found| found.gap.is_some() && found.overlap.is_some())
}

/// A region that is in bounds. It may overlap those of its owner, and if it is shared, any other
/// that is shared.
pub(super) struct Claim<'a> {
    pub(super) owner: usize,
    pub(super) shared: bool,
    pub(super) region: &'a Region,
}

/// Looks for flaws until it has found `enough`.
pub(super) fn search(
    elements: i64,
    claims: &[Claim<'_>],
    enough: impl Fn(&Coverage) -> bool,
) -> Result<Coverage> {
    let (mut found, mut all, mut unshared) =
        (Coverage::default(), Reach::default(), Reach::default());
    let regions = || claims.iter().map(|claim| claim.region);
    walk(elements, regions(), |step| {
        match step {
            Step::Pass(passed) => {
                let gap = all.0[0].map_or(0, |last| last.end).max(passed.start)..passed.end;
                if found.gap.is_none() && !gap.is_empty() {
                    let first = || regions().position(|it| it.extent().start == gap.end);
                    let neighbour = all.0[0].map(|last| last.index).or_else(first);
                    found.gap =
                        Some((widened(shown(gap, regions()), regions(), elements), neighbour));
                }
            }
            Step::Run(run, index) => {
                let Claim { owner, shared, .. } = claims[index];
                let rival = if shared { unshared.besides(owner) } else { all.besides(owner) };
                if let Some(rival) =
                    rival.filter(|it| it.end > run.start && found.overlap.is_none())
                {
                    let both = shown(run.start..run.end.min(rival.end), regions());
                    found.overlap = Some((both, [rival.index, index]));
                }
                let end = End { end: run.end, owner, index };
                all.extend(end);
                if !shared {
                    unshared.extend(end);
                }
            }
        }
        if enough(&found) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(found)
}

#[derive(Clone, Copy)]
struct End {
    end: i64,
    owner: usize,
    index: usize,
}

/// The run that ends last so far, and the one that does among those of other owners.
#[derive(Default)]
struct Reach([Option<End>; 2]);

impl Reach {
    fn besides(&self, owner: usize) -> Option<End> {
        self.0.into_iter().flatten().find(|it| it.owner != owner)
    }

    fn extend(&mut self, new: End) {
        let is_passed = |old: Option<End>| old.is_none_or(|old| old.end < new.end);
        if is_passed(self.0[0]) {
            self.0 = [Some(new), self.besides(new.owner)];
        } else if is_passed(self.0[1]) && self.0[0].is_some_and(|it| it.owner != new.owner) {
            self.0[1] = Some(new);
        }
    }
}

/// The start of `run`, in the rows and columns of the tallest rectangle among `regions`, if any.
pub(super) fn shown<'a>(run: Range<i64>, regions: impl Iterator<Item = &'a Region>) -> Region {
    let rects = regions.filter(|it| it.is_rect() && it.elements() > 0);
    let pitch = rects.max_by_key(|it| it.rows.end - it.rows.start).and_then(|it| it.row_length);
    pitch.and_then(|pitch| Region::fold(run.clone(), pitch).next()).unwrap_or(run.into())
}

/// `gap`, down to the first row in which one of `regions` may have its columns.
fn widened<'a>(
    mut gap: Region,
    regions: impl Iterator<Item = &'a Region>,
    elements: i64,
) -> Region {
    let Some(pitch) = gap.row_length else { return gap };
    let is_beside = |it: &Region| {
        let apart = it.cols.end <= gap.cols.start || gap.cols.end <= it.cols.start;
        it.is_rect() && it.row_length == Some(pitch) && apart
    };
    let extents = regions.filter(|it| !is_beside(it)).map(Region::extent);
    let below = extents.filter(|it| it.end > gap.rows.end.saturating_mul(pitch));
    let rows = below.map(|it| it.start / pitch).fold(elements / pitch, i64::min);
    gap.rows.end = gap.rows.end.max(rows);
    gap
}
