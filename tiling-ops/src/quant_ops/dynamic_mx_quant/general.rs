//! Any blocks along any axis.

use tiling_core::prelude::*;
use tiling_quant::Axis;

use super::signature::{DynamicMxQuant, Job, REGISTER};
use super::{
    DynamicMxQuantKey as Key, DynamicMxQuantTilingData as Data, Pairing, Template, kernel,
};

/// Fewer columns are not worth a tile.
const LEAST_COLUMNS: i64 = 128;
/// The kernel for narrow rows takes no longer block.
const LONGEST_NARROW_BLOCK: i64 = 320;

/// Deals tiles that fit UB, and makes them smaller if they are too few for the cores.
#[op_tiling(
    DynamicMxQuant,
    args = DynamicMxQuant,
    soc = [Ascend950],
    priority = 20,
    keys = Key { opti_mode: Template::GeneralLast | Template::General | Template::GeneralNarrow, .. },
    kernel = kernel::general,
)]
fn general(job: &Job) -> Result<Plan<Data, Key>> {
    let Axis { outer, inner: cols, from_end, .. } = job.axis;
    let (blocks, cores) = (job.blocks, job.platform.aiv_cores);
    // The kernel has three double buffers, each of the size of a tile of `x`.
    let per_block = 6 * job.bytes_of_x() * blocks.size;
    // A row of a piece takes 32 bytes of `y` in UB, for which a narrower piece has no room.
    let least = cols.min(32 / job.dtype.size());
    job.ub.reserve([Buffer::new("tiles", least * per_block)])?;

    let room = job.ub.free() / per_block;
    let first = Cut::new(job, room);
    let cut = match first.count {
        count if count > cores / 2 => first,
        count if first.divisible <= cores / count => Cut::new(job, room / first.divisible),
        count => Cut::new(job, room * count / cores),
    };
    let shares = Tiles::deal(cut.count, cores);

    let per_register = REGISTER / if job.dtype == Bf16 { 2 } else { 4 };
    let is_narrow = cols <= per_register / 2 && blocks.size <= LONGEST_NARROW_BLOCK;
    let template = match from_end {
        0 => Template::GeneralLast,
        _ if is_narrow && !cut.in_pieces => Template::GeneralNarrow,
        _ => Template::General,
    };
    let is_paired = from_end == 0 && blocks.count % 2 == 0;
    let pairing = if is_paired { Pairing::AtOnce } else { Pairing::Later };
    let key =
        Key { opti_mode: template, scale_alg: None, round_mode: None, is_odd_scale: Some(pairing) };
    let (sub_num_for_scale, sub_num_for_fp16_scale) = job.subtrahends();
    let data = Data {
        total_core_num: cores,
        used_core_num: shares.count,
        block_factor: shares.size,
        tail_block_factor: shares.tail,
        ub_dim: if cut.in_pieces { 2 } else { 0 },
        uo: cut.tiles.count,
        ub_factor: cut.tiles.size,
        tail_ub_factor: cut.tiles.tail,
        round_mode: job.rounding.value(),
        dst_type: job.dst_type.code(),
        block_size: blocks.size,
        scale_alg: job.scale_alg,
        block_size_num_in_axis: blocks.count,
        tail_block_size: blocks.tail,
        is_pad: (blocks.tail < blocks.size).into(),
        is_tail_axis: (from_end == 0).into(),
        pre_axis_size: outer,
        post_axis_size: cols,
        mx_scale_size: outer * blocks.count.align_up(2) * cols,
        tiling_key: key.encode()?,
        calc_mode: job.algorithm.value(),
        sub_num_for_scale,
        sub_num_for_fp16_scale,
        dst_type_max: job.dst_type_max,
        inv_dst_type_max: job.inverse_max(),
        max_low_bound: job.max_low_bound,
    };
    let workspace = checked!(job.platform.lib_workspace + data.mx_scale_size.align_up(512))
        .map_err(|error| error.blame(&["x"]))?;
    let plan = Plan::new(shares.count, data).key(key).workspace(workspace);
    Ok(if is_paired { plan } else { plan.schedule_mode(1) })
}

/// How the rows of blocks are cut into tiles.
struct Cut {
    /// Whether `tiles` cuts the columns of each row of blocks, and not those rows.
    in_pieces: bool,
    tiles: Tiles,
    /// The tiles of the whole tensor.
    count: i64,
    /// Into how many a tile could be cut further.
    divisible: i64,
}

impl Cut {
    /// For tiles of at most `room` blocks.
    fn new(job: &Job, room: i64) -> Self {
        let (per_matrix, cols) = (job.blocks.count, job.axis.inner);
        let rows = job.axis.outer * per_matrix;
        if cols > room {
            // An even width keeps 4-bit elements in their pairs.
            let tiles = Tiles::new(cols, room.align_down(2));
            let divisible = tiles.size.ceil_div(LEAST_COLUMNS);
            return Self { in_pieces: true, tiles, count: rows * tiles.count, divisible };
        }
        let height = match room / cols {
            fitting if fitting > rows => rows,
            fitting if fitting > per_matrix => fitting.align_down(per_matrix),
            fitting => fitting,
        };
        let (tiles, divisible) = (Tiles::new(rows, height), height * cols.ceil_div(LEAST_COLUMNS));
        Self { in_pieces: false, tiles, count: tiles.count, divisible }
    }
}
