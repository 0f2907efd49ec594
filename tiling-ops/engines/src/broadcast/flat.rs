//! The two splits of tensors whose axes all merge into one.

use tiling_core::prelude::*;

use super::data::{BroadcastOneDimTilingData, BroadcastOneDimTilingDataAdvance};
use crate::Dag;

/// A tile of mode 201 is a multiple of this many bytes, in the widest dtype.
const SHORT_LINE: i64 = 128;

/// The same for mode 202.
const LONG_LINE: i64 = 512;

/// Mode 201 does not shrink the buffers of a core below this many bytes in all.
const SMALLEST_POOL: i64 = 8192;

/// A flat output, and the kernel that takes it.
pub(super) struct Flat<'a> {
    pub(super) platform: &'a Platform,
    pub(super) dag: &'a Dag,
    pub(super) elements: i64,
    /// A bit for each input that has one element.
    pub(super) scalar_flag: i64,
}

impl Flat<'_> {
    /// Tiles fill UB, unless that leaves half of the cores idle.
    pub(super) fn one_dim(&self, scalar_data: [CChar; 16]) -> Result<BroadcastOneDimTilingData> {
        let Self { platform, dag, elements, scalar_flag } = *self;
        let (cores, line) = (platform.aiv_cores, SHORT_LINE / dag.widest);
        let deal = |tile| {
            let tiles = Tiles::new(elements, tile);
            (tiles, Tiles::deal(tiles.count, cores))
        };
        let full = dag.capacity(platform, dag.buffers, line)?;
        let (mut tiles, mut runs) = deal(full);
        let bytes_per_element = dag.bytes_per_element(dag.buffers);
        if runs.count < cores / 2 && full * bytes_per_element > SMALLEST_POOL {
            let for_half_the_cores = (elements * 2 / cores).align_up(line);
            let smallest = (SMALLEST_POOL / bytes_per_element).align_down(line).max(line);
            (tiles, runs) = deal(full.min(for_half_the_cores).max(smallest));
        }
        Ok(BroadcastOneDimTilingData {
            scalar_flag: scalar_flag.fit()?,
            ub_split_axis: 0,
            ub_former: tiles.size.fit()?,
            ub_tail: tiles.tail.fit()?,
            block_num: runs.count.fit()?,
            block_former: runs.size,
            block_tail: runs.tail,
            scalar_data,
        })
    }

    /// Tiles shrink until each core has one, but a core takes at least two, to overlap its copies.
    pub(super) fn one_dim_advance(&self) -> Result<BroadcastOneDimTilingDataAdvance> {
        let Self { platform, dag, elements, scalar_flag } = *self;
        let (cores, line) = (platform.aiv_cores, LONG_LINE / dag.widest);
        let (full, smallest) =
            (dag.capacity(platform, dag.buffers, line)?, LONG_LINE / dag.narrowest);
        let share = elements / cores;
        let tile = if share < smallest { smallest } else { share.align_down(line).min(full) };
        // CANN does not check that the smallest tile fits.
        dag.reserve(platform, dag.buffers, tile)?;
        let tiles = elements.ceil_div(tile);
        let per_core = tiles.ceil_div(cores).max(2);
        Ok(BroadcastOneDimTilingDataAdvance {
            dim_len: elements,
            tile_num: tile.fit()?,
            block_num: tiles.ceil_div(per_core).fit()?,
            scalar_flag: scalar_flag.fit()?,
        })
    }
}
