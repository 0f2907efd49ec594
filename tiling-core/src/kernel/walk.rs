//! Visits the runs of many regions in the order of their elements, and leaves out what only repeats.
//!
//! Between two places where a region begins or ends, the same regions are under way, so their runs
//! form a pattern that repeats after the least common multiple of their pitches. The walk goes
//! through that pattern once, and skips to the next such place.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::{ControlFlow, Range};

use super::Region;
use crate::{Result, ensure};

/// The steps of a walk, besides those for each region. Only pitches with a huge common multiple, or
/// thousands of columns that all end on different rows, take so many.
const SPARE_STEPS: usize = 1 << 22;
const STEPS_PER_REGION: usize = 16;

pub(super) enum Step {
    /// No run begins among these elements, except at the first.
    Pass(Range<i64>),
    /// A run of the region of this index begins here.
    Run(Range<i64>, usize),
}

/// Runs of `length`, one every `pitch` elements, that span `extent`.
struct Runs {
    extent: Range<i64>,
    length: i64,
    pitch: i64,
}

impl Runs {
    fn of(region: &Region) -> Self {
        let (extent, length) = (region.extent(), region.run_length());
        match region
            .row_length
            .filter(|&pitch| pitch > length && length < extent.end - extent.start)
        {
            Some(pitch) => Self { extent, length, pitch },
            None => Self { length: extent.end - extent.start, pitch: i64::MAX, extent },
        }
    }

    fn repeats(&self) -> bool {
        self.length < self.extent.end - self.extent.start
    }

    /// What is left, from element `at` on, of the first run that ends after it.
    fn run_from(&self, at: i64) -> Option<Range<i64>> {
        if at >= self.extent.end {
            return None;
        }
        let into = (at - self.extent.start) % self.pitch;
        let start = if into < self.length { at - into } else { at - into + self.pitch };
        Some(start.max(at)..start + self.length)
    }
}

struct Walk<'a> {
    regions: Vec<Runs>,
    /// The start and the end of the next run of each region that is under way.
    pending: BinaryHeap<Reverse<(i64, usize, i64)>>,
    /// The pitch and the index of each region that is under way and has several runs.
    repeating: BTreeSet<(i64, usize)>,
    /// The elements before this have been passed or skipped.
    position: i64,
    steps: usize,
    visit: &'a mut dyn FnMut(Step) -> ControlFlow<()>,
}

/// Walks the first `elements` of a tensor, which hold all of `regions`, until `visit` breaks.
pub(super) fn walk<'r>(
    elements: i64,
    regions: impl Iterator<Item = &'r Region>,
    mut visit: impl FnMut(Step) -> ControlFlow<()>,
) -> Result<()> {
    let regions = Vec::from_iter(regions.map(Runs::of));
    let filled = regions.iter().zip(0..).filter(|(runs, _)| !runs.extent.is_empty());
    let mut edges = Vec::from_iter(
        filled.flat_map(|(runs, index)| [(runs.extent.start, index), (runs.extent.end, index)]),
    );
    edges.sort_unstable();

    let limit = SPARE_STEPS + STEPS_PER_REGION * regions.len();
    let (pending, repeating) = Default::default();
    let mut walk =
        Walk { regions, pending, repeating, position: 0, steps: limit, visit: &mut visit };
    let _ = walk.along(&edges, elements);
    ensure!(walk.steps > 0, [], "the regions interleave in too long a pattern to check");
    Ok(())
}

impl Walk<'_> {
    fn along(&mut self, edges: &[(i64, usize)], elements: i64) -> ControlFlow<()> {
        for &(edge, index) in edges {
            self.advance_to(edge)?;
            let runs = &self.regions[index];
            if edge == runs.extent.end {
                self.repeating.remove(&(runs.pitch, index));
                continue;
            }
            if runs.repeats() {
                self.repeating.insert((runs.pitch, index));
            }
            self.queue(index, edge);
        }
        self.advance_to(elements)
    }

    fn advance_to(&mut self, edge: i64) -> ControlFlow<()> {
        while self.position < edge {
            let (period, until) = self.pattern(edge);
            let repeats_from = until.min(self.position.saturating_add(period));
            while let Some((run, index)) = self.next_before(repeats_from) {
                self.pass(run.start)?;
                self.queue(index, run.end);
                self.step(Step::Run(run, index))?;
            }
            self.pass(self.pending.peek().map_or(until, |next| next.0.0.min(until)))?;
            while let Some((_, index)) = self.next_before(until) {
                self.queue(index, until);
            }
            self.position = until;
        }
        ControlFlow::Continue(())
    }

    /// The period of the runs from here on, and how far towards `edge` it holds. A region whose
    /// pitch is too long to share that period ends it with its next change.
    fn pattern(&mut self, edge: i64) -> (i64, i64) {
        let (at, mut period) = (self.position, None);
        let mut by_pitch = self.repeating.iter().peekable();
        while let Some(common) = by_pitch.peek().and_then(|it| lcm(period.unwrap_or(1), it.0))
            && common <= (edge - at) / 2
        {
            period = Some(common);
            by_pitch.next();
        }
        let Some(period) = period else { return (edge - at, edge) };
        let runs = by_pitch.filter_map(|&(_, index)| self.regions[index].run_from(at));
        let changes = runs.map(|run| if run.start > at { run.start } else { run.end });
        self.steps = self.steps.saturating_sub(self.repeating.len());
        (period, changes.fold(edge, i64::min))
    }

    fn queue(&mut self, index: usize, from: i64) {
        let run = self.regions[index].run_from(from);
        self.pending.extend(run.map(|run| Reverse((run.start, index, run.end))));
    }

    fn next_before(&mut self, end: i64) -> Option<(Range<i64>, usize)> {
        self.pending.peek().filter(|next| next.0.0 < end)?;
        self.pending.pop().map(|Reverse((start, index, end))| (start..end, index))
    }

    fn pass(&mut self, end: i64) -> ControlFlow<()> {
        let start = std::mem::replace(&mut self.position, end);
        if start < end { self.step(Step::Pass(start..end)) } else { ControlFlow::Continue(()) }
    }

    fn step(&mut self, step: Step) -> ControlFlow<()> {
        self.steps = self.steps.saturating_sub(1);
        if self.steps == 0 { ControlFlow::Break(()) } else { (self.visit)(step) }
    }
}

fn lcm(a: i64, b: i64) -> Option<i64> {
    let (mut gcd, mut rest) = (a, b);
    while rest != 0 {
        (gcd, rest) = (rest, gcd % rest);
    }
    (a / gcd).checked_mul(b)
}
