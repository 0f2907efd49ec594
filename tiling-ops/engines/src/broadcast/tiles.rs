//! How several axes are cut into tiles, and the tiles dealt to cores.

use tiling_core::prelude::*;
use tiling_core::split::smallest;

use super::axes::MAX_AXES;
use super::schedule::Schedule;
use crate::{Dag, Expand};

/// The search for cores shrinks the buffers by this many elements at a time.
const SEARCH_STEP: i64 = 128;

/// It ends once they have no more than this.
const SEARCH_END: i64 = 512;

/// The output's axes, and the kernel whose tiles they are cut into.
pub(super) struct Cutter<'a> {
    pub(super) dims: &'a [i64],
    pub(super) schedule: Schedule,
    pub(super) dag: &'a Dag,
}

/// A tile has one index of each earlier axis, a stretch of `axis`, and all of each later one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    /// The elements of a buffer.
    pub(super) capacity: i64,
    pub(super) axis: usize,
    pub(super) stretches: Tiles,
    /// The pieces of the last axis, in which a transposed tile goes through UB.
    pub(super) pieces: Tiles,
    /// The tiles in all.
    pub(super) tiles: i64,
}

impl Cutter<'_> {
    /// The elements of the narrowest dtype in a block of UB.
    pub(super) fn block(&self) -> i64 {
        32 / self.dag.narrowest
    }

    /// From which axis inward the elements are padded to whole blocks in UB.
    fn padded_axis(&self) -> Option<usize> {
        match self.schedule {
            Schedule::Contiguous(_) | Schedule::Strided(_) => None,
            Schedule::Rows(Expand::InUb) => self.dims.len().checked_sub(1),
            Schedule::Rows(_) | Schedule::Transposed => self.dims.len().checked_sub(2),
        }
    }

    /// The elements that all of `axis` takes in UB, if one index of it takes `stride`.
    fn span(&self, axis: usize, stride: i64) -> i64 {
        let span = stride * self.dims[axis];
        if self.padded_axis() == Some(axis) { span.align_up(self.block()) } else { span }
    }

    pub(super) fn strides_in_ub(&self) -> [i64; MAX_AXES] {
        let (mut strides, mut stride) = ([0; MAX_AXES], 1);
        for axis in (0..self.dims.len()).rev() {
            (strides[axis], stride) = (stride, self.span(axis, stride));
        }
        strides
    }

    /// The largest tiles for buffers of `capacity` elements.
    pub(super) fn cut(&self, capacity: i64) -> Cut {
        let (dims, last) = (self.dims, self.dims.len() - 1);
        let cut = |axis: usize, stretch: i64, piece: i64| {
            let (stretches, pieces) =
                (Tiles::new(dims[axis], stretch), Tiles::new(dims[last], piece));
            let tiles = stretches.count * dims[..axis].iter().product::<i64>();
            Cut { capacity, axis, stretches, pieces, tiles }
        };
        if self.schedule == Schedule::Transposed {
            let rows = dims[last - 1].min(128 / self.block());
            if dims[last] > capacity / rows {
                return cut(last - 1, rows, capacity / rows);
            }
        }
        let (mut axis, mut stride) = (last, 1);
        while axis > 0 && self.span(axis, stride) <= capacity {
            (axis, stride) = (axis - 1, self.span(axis, stride));
        }
        if matches!(self.schedule, Schedule::Rows(_)) {
            // CANN charges each index with its share of the padding.
            stride = self.span(axis, stride) / dims[axis];
        }
        cut(axis, capacity / stride, dims[last])
    }

    /// If `full` leaves cores idle, the capacity one step above the first that gives each core as
    /// many tiles as the busiest has now.
    pub(super) fn capacity_for_more_cores(&self, full: Cut, cores: i64) -> Option<i64> {
        let runs = Tiles::deal(full.tiles, cores);
        if runs.count == cores {
            return None;
        }
        // Less capacity never makes fewer tiles, so the first step that suffices can be searched for.
        let after = |steps: i64| full.capacity - steps * SEARCH_STEP;
        let suffices =
            |steps| after(steps) <= SEARCH_END || self.cut(after(steps)).tiles >= runs.size * cores;
        let capacity = after(smallest(1..=full.capacity, suffices)?);
        Some((capacity + SEARCH_STEP).align_up(SEARCH_STEP))
    }
}
