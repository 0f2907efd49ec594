//! How `OnesLike` is split.

use tiling_core::prelude::*;

use super::{OnesLikeTilingData, kernel};

/// Less is not worth a core.
const BYTES_PER_CORE: i64 = 4096;

/// Fills a tensor of the shape and dtype of `x` with ones.
#[op_tiling(OnesLike, cores = Vector, kernel = kernel::describe)]
fn ones_like(
    platform: &Platform,
    #[input(dtype = [F32, F16, Bf16, I32, I8, U8, Bool])] x: Tensor,
    #[output(dtype = x, shape = x)] y: Tensor,
) -> Result<Plan<OnesLikeTilingData>> {
    let (elements, size) = (x.elements(), x.dtype().size());
    let cores = (elements * size).ceil_div(BYTES_PER_CORE).min(platform.aiv_cores).max(1);
    let mut cut = Even::new(elements, cores);
    if elements > u32::MAX.into() {
        cut = within_32_bits(cut)?;
    }
    let Even { long: former, long_parts: former_num, short: tail, .. } = cut;

    // A tile takes half of UB at most, and an element has 1, 2 or 4 bytes.
    let longest_tile = (platform.ub_size >> (1 + size.trailing_zeros())).max(1);
    let tiles = |length: i64| match length > longest_tile {
        true => Tiles::new(length, longest_tile),
        false => Tiles { size: length.max(1), count: 1, tail: length },
    };
    let (former_tiles, tail_tiles) = (tiles(former), tiles(tail));
    Ub::of(platform).reserve([Buffer::new("y", former_tiles.size * size)])?;

    // None of these exceeds a core's run, or the cores.
    let data = OnesLikeTilingData {
        former_num: former_num as u32,
        former_length: former as u32,
        former_tile_num: former_tiles.count as u32,
        former_tile_length: former_tiles.size as u32,
        former_last_tile_length: former_tiles.tail as u32,
        tail_num: (cores - former_num) as u32,
        tail_length: tail as u32,
        tail_tile_num: tail_tiles.count as u32,
        tail_tile_length: tail_tiles.size as u32,
        tail_last_tile_length: tail_tiles.tail as u32,
    };
    Ok(Plan::new(cores, data).workspace(platform.lib_workspace))
}

/// The kernel holds a run's length in 32 bits, and where the tail cores start too. If that would
/// wrap, a single former core takes what is left once all others have a long run.
#[cold]
#[inline(always)]
fn within_32_bits(cut: Even) -> Result<Even> {
    let (Even { long, long_parts, short_parts, .. }, most) = (cut, i64::from(u32::MAX));
    ensure!(
        long <= most,
        [x],
        "gives each core {long} elements, but the kernel takes {most} at most"
    );
    if short_parts == 0 || long_parts * long <= most {
        return Ok(cut);
    }
    Ok(Even { long: long - short_parts, long_parts: 1, short: long, short_parts: cut.parts() - 1 })
}
