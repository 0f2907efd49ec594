//! What the kernel of `OnesLike` does with a plan.

use tiling_core::prelude::*;

use super::OnesLikeTilingData;
use crate::limits::warn_of_oversize_ub;

pub(super) fn describe(core: &mut Core<'_>, data: &OnesLikeTilingData, (): ()) -> Result<()> {
    warn_of_oversize_ub(core);
    let index = core.index();
    let (start, [size, count, tail]) = if index < data.former_num.into() {
        let tiles = [data.former_tile_length, data.former_tile_num, data.former_last_tile_length];
        (checked!(index * data.former_length)?, tiles.map(i64::from))
    } else {
        let formers = checked!(data.former_num * data.former_length)?;
        core.narrow::<u32>("formerLength times formerNum", formers);
        let tiles = [data.tail_tile_length, data.tail_tile_num, data.tail_last_tile_length];
        (checked!(formers + (index - data.former_num) * data.tail_length)?, tiles.map(i64::from))
    };
    ensure!(tail <= size, [], "the last tile has {tail} elements, but only {size} are filled");
    // The last tile is written whatever the count is.
    let length = Tiles { size, count: count.max(1), tail }.total()?;
    core.narrow::<u32>("the offset of the last tile", length - tail);
    core.hold([Buffer::new("y", size * core.element_size("y")?)]);
    core.tile(1, size);
    core.write("y", start..checked!(start + length)?)
}
