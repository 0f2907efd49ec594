//! Blocks along another axis, so that a register holds a row's columns and each has its own scale.

use tiling_core::prelude::*;
use tiling_quant::{Axis, Rounding};

use super::signature::{DynamicMxQuant, Job, REGISTER, STANDARD_BLOCK};
use super::{
    Algorithm, DynamicMxQuant4OptimizeTilingData as Data, DynamicMxQuantKey as Key, Template,
    kernel,
};

/// Deals groups, which are pairs of blocks, one register wide.
#[op_tiling(
    DynamicMxQuant,
    args = DynamicMxQuant,
    soc = [Ascend950],
    priority = 10,
    keys = Key { opti_mode: Template::Narrow | Template::Wide, round_mode: Some(Rounding::Rint), .. }
        | Key {
            opti_mode: Template::Narrow | Template::Wide,
            scale_alg: Some(Algorithm::Ocp | Algorithm::ByBits | Algorithm::ByDivision),
            ..
        },
    kernel = kernel::other_axis,
)]
fn other_axis(job: &Job) -> Result<Plan<Data, Key>> {
    let Axis { outer: matrices, length: rows, inner: cols, from_end, .. } = job.axis;
    let (blocks, cores, width) = (job.blocks, job.platform.aiv_cores, REGISTER / job.dtype.size());
    let is_wide = cols > width;
    // A column of a block has its `x`, its `y` and a scale. The wide kernel stages the scale too.
    let per_column = blocks.size * (job.bytes_of_x() + 1) + if is_wide { 4 } else { 1 };
    let fitting = job.ub.free() / 2 / (2 * width * per_column);
    if from_end == 0 || fitting == 0 || !(is_wide || blocks.size == STANDARD_BLOCK) {
        decline!("takes another axis if two blocks fit UB, and narrow rows only in blocks of 32");
    }

    let (groups, across) = (blocks.count.ceil_div(2), Tiles::new(cols, width));
    let key = Key {
        opti_mode: if is_wide { Template::Wide } else { Template::Narrow },
        scale_alg: Some(job.algorithm),
        round_mode: Some(job.rounding),
        is_odd_scale: None,
    };
    let common = Data {
        total_core_num: cores,
        block_size: blocks.size,
        is_pad: (blocks.tail < blocks.size).into(),
        tail_block_size: blocks.tail,
        tiling_key: key.encode()?,
        quant_axis_size: rows,
        post_axis_size: cols,
        n_align_size: across.count * width,
        n_align_block_count: across.count,
        m_align_group_count: groups,
        quant_axis_is_odd: blocks.count % 2,
        group_per_ub: fitting,
        sub_num_for_scale: job.subtrahends().0,
        inv_dst_type_max: job.inverse_max(),
        max_low_bound: job.max_low_bound,
        ..Default::default()
    };
    let data = if is_wide {
        let down = Tiles::new(rows, 2 * fitting * blocks.size);
        let tasks = matrices * down.count * across.count;
        Data {
            used_core_num: cores.min(tasks),
            m_align_block_count: down.count,
            total_task_num: tasks,
            loop_num_per_head_core: tasks.ceil_div(cores),
            loop_num_per_tail_core: tasks / cores,
            ub_row_len: across.size,
            ub_row_len_tail: across.tail,
            ub_row_count: down.size,
            ub_row_count_tail: down.tail,
            block_count_per_batch: down.count * across.count,
            scale_row_count_per_batch: 2 * groups,
            ..common
        }
    } else {
        let shares = Tiles::deal(matrices * groups, cores);
        let tasks = Tiles::new(matrices * groups, fitting.min(shares.size));
        Data {
            used_core_num: shares.count,
            m_align_block_count: blocks.count,
            total_group_num: matrices * groups,
            total_block_num: 2 * matrices * groups,
            block_num_per_task: 2 * tasks.size,
            total_task_num: tasks.count,
            need_pad_post_axis: (cols < width).into(),
            ..common
        }
    };
    Ok(Plan::new(data.used_core_num, data).key(key).workspace(job.platform.lib_workspace))
}
