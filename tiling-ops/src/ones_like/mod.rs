//! `OnesLike`: a tensor of ones.

#[cfg(feature = "host")]
mod kernel;
#[cfg(feature = "host")]
mod tiling;

use tiling_core::prelude::*;

/// Each core fills one run of the flat tensor, tile by tile. The former cores come first.
#[tiling_data(layout = "c", size = 40, dense)]
pub struct OnesLikeTilingData {
    /// The number of former cores.
    pub former_num: u32,
    /// The elements of a former core.
    pub former_length: u32,
    /// Its tiles.
    pub former_tile_num: u32,
    /// The elements of each tile but its last.
    pub former_tile_length: u32,
    /// The elements of its last tile.
    pub former_last_tile_length: u32,
    /// The number of tail cores.
    pub tail_num: u32,
    /// The elements of a tail core.
    pub tail_length: u32,
    /// Its tiles.
    pub tail_tile_num: u32,
    /// The elements of each tile but its last.
    pub tail_tile_length: u32,
    /// The elements of its last tile.
    pub tail_last_tile_length: u32,
}
