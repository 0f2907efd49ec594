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
    let size = x.dtype().size();
    let cores = (x.elements() * size).ceil_div(BYTES_PER_CORE).min(platform.aiv_cores).max(1);
    let runs = runs(x.elements(), cores)?;

    // A tile takes half of UB at most.
    let longest = (platform.ub_size / (2 * size)).max(1);
    let tiles = |run: i64| match run > longest {
        true => Tiles::new(run, longest),
        false => Tiles { size: run.max(1), count: 1, tail: run },
    };
    let (former, tail) = (tiles(runs.long), tiles(runs.short));
    Ub::of(platform).reserve([Buffer::new("y", former.size * size)])?;

    let data = OnesLikeTilingData {
        former_num: runs.long_parts.fit()?,
        former_length: runs.long.fit()?,
        former_tile_num: former.count.fit()?,
        former_tile_length: former.size.fit()?,
        former_last_tile_length: former.tail.fit()?,
        tail_num: runs.short_parts.fit()?,
        tail_length: runs.short.fit()?,
        tail_tile_num: tail.count.fit()?,
        tail_tile_length: tail.size.fit()?,
        tail_last_tile_length: tail.tail.fit()?,
    };
    Ok(Plan::new(cores, data).workspace(platform.lib_workspace))
}

/// Cuts the elements evenly among the cores, as far as the kernel can follow. It holds a run's
/// length in 32 bits, and also where the first tail core starts.
fn runs(elements: i64, cores: i64) -> Result<Even> {
    let (even, most) = (Even::new(elements, cores), i64::from(u32::MAX));
    let Even { long, long_parts, short_parts, .. } = even;
    ensure!(
        long <= most,
        [x],
        "gives each core {long} elements, but the kernel takes {most} at most"
    );
    if long_parts * long <= most || short_parts == 0 {
        return Ok(even);
    }
    // A single former core takes what is left once all others have a long run.
    Ok(Even { long: long - short_parts, long_parts: 1, short: long, short_parts: cores - 1 })
}
