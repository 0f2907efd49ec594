//! Blocks of 32 along the last axis, which is what serving uses.

use tiling_core::prelude::*;

use super::signature::{DynamicMxQuant, Job, STANDARD_BLOCK};
use super::{Algorithm, DynamicMxQuantKey as Key, DynamicMxQuantTailAxisTilingData as Data};
use super::{Template, kernel};

/// The kernel counts columns in runs of this many blocks.
const RUN_BLOCKS: i64 = 8;
const RUN: i64 = RUN_BLOCKS * STANDARD_BLOCK;

/// Lays a grid of cores over the rows and their runs of columns.
#[op_tiling(
    DynamicMxQuant,
    args = DynamicMxQuant,
    soc = [Ascend950],
    keys = Key { opti_mode: Template::LastAxis, .. },
    kernel = kernel::last_axis,
)]
fn last_axis(job: &Job) -> Result<Plan<Data, Key>> {
    if job.axis.from_end > 0 || ![job.blocksize, job.blocks.size].contains(&STANDARD_BLOCK) {
        decline!("takes only blocks of 32 along the last axis");
    }
    let (rows, cols, cores) = (job.axis.outer, job.axis.length, job.platform.aiv_cores);
    // Two runs at a time, unless that leaves a quarter of the cores idle.
    let unit = if rows * cols.ceil_div(2 * RUN) > cores * 3 / 4 { 2 * RUN } else { RUN };
    let Some(grid) = best_grid(rows, cols.ceil_div(unit), cores) else {
        refuse!([x], "no dim may be 0");
    };
    let (down, across) =
        (Tiles::new(rows, grid.rows.long), Tiles::new(cols, grid.cols.long * unit));

    let size = job.dtype.size();
    let per_run = [
        Buffer::new("x", RUN * size).double(),
        Buffer::new("y", job.dst_type.bytes(RUN)).double(),
        Buffer::new("maxima, scales and inverses", RUN_BLOCKS * (size + 1 + 2)).double(),
    ];
    let runs = job.ub.reserve(per_run).map(|_| job.ub.free())?
        / per_run.iter().map(|it| it.bytes * it.copies).sum::<i64>();

    // This kernel tells the two forms of `scale_alg` 2 apart by itself.
    let algorithm =
        if job.algorithm == Algorithm::ByDivision { Algorithm::ByBits } else { job.algorithm };
    let key = Key {
        opti_mode: Template::LastAxis,
        scale_alg: Some(algorithm),
        round_mode: None,
        is_odd_scale: None,
    };
    let data = Data {
        tiling_key: key.encode()?,
        ub_size: job.platform.ub_size,
        round_mode: job.rounding.value(),
        block_size: STANDARD_BLOCK,
        total_core_num: cores,
        used_core_num: down.count * across.count,
        row_tile_num: down.count,
        col_tile_num: across.count,
        row_num: rows,
        col_num: cols,
        col_normal_block_num: across.size / RUN,
        col_tail_len: across.tail,
        row_normal_block_num: down.size,
        row_tail_len: down.tail,
        max_ub_block_num: runs * RUN_BLOCKS,
        dst_type_max: job.dst_type_max,
        inv_dst_type_max: job.inverse_max(),
        max_low_bound: job.max_low_bound,
    };
    Ok(Plan::new(data.used_core_num, data).key(key).workspace(job.platform.lib_workspace))
}

/// The grid with the least work on a core. One that uses all cores gets a discount for what its
/// last cores are left with. Ties go to fewer columns of cores, and then to fewer rows.
fn best_grid(down: i64, across: i64, cores: i64) -> Option<Grid> {
    let cores = cores.min(down * across);
    Grid::cheapest((down, across), cores, |grid| {
        let Grid { rows, cols } = grid;
        let left = |total: i64, cut: Even| if cut.is_exact() { cut.long } else { total % cut.long };
        let discount =
            if grid.cores() == cores { left(down, rows) * left(across, cols) } else { 0 };
        (rows.long * cols.long - discount, cols.parts(), rows.parts())
    })
}
