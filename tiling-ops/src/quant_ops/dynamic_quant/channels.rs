//! How columns are split on Ascend950, for a scale for each channel.

use tiling_core::prelude::*;
use tiling_quant::Axis;

use super::signature::Job;
use super::{DynamicQuantTilingDataArch35 as Data, Mode};

/// The columns of a vector register, as float32. A tile is up to 16 registers wide.
const REGISTER: i64 = 64;
const WIDEST: i64 = 16 * REGISTER;

pub(super) fn split(job: &Job) -> Result<(Mode, Data)> {
    let (x, cores) = (job.x, job.platform.aiv_cores);
    let Axis { outer: matrices, length: rows, inner: cols, .. } = Axis::of(*x, -2)?;
    job.ensure_narrow(x.elements() - 1)?;
    ensure!(cols < 1 << 30, [x], "is {x}, but a row of its scales must be under 4 GiB");

    // All buffers are double. A row has a smooth scale, and a column has floats for its range.
    let free = Ub::of(job.platform).reserve([Buffer::new("scratch", 8192)])?.free();
    let whole_columns = (free - 4 * rows) / (6 * rows + 16);
    let rows_at_once = |width: i64| (free - 32 * width) / (6 * width + 4);

    let (mode, batches, down, across) = if whole_columns >= REGISTER {
        let width = whole_columns.align_down(REGISTER).min(cols.align_up(REGISTER)).min(WIDEST);
        let (batches, whole) = (whole_columns / width, Tiles { size: 0, count: 1, tail: rows });
        (Mode::Columns, Tiles::new(matrices, batches), whole, Tiles::new(cols, width))
    } else if let Some(across) =
        fullest_cut(cols, |cut| cut.count * matrices >= cores && rows_at_once(cut.size) > 0)
    {
        let all = Tiles { size: matrices, count: 1, tail: 1 };
        (Mode::ColumnsTwice, all, Tiles::new(rows, rows_at_once(across.size)), across)
    } else {
        let down = Tiles::new(rows, rows_at_once(REGISTER));
        (Mode::SharedColumns, Tiles::new(matrices, 1), down, Tiles::new(cols, REGISTER))
    };
    let tasks = match mode {
        Mode::Columns => batches.count * across.count,
        Mode::ColumnsTwice => matrices * across.count,
        _ => matrices * across.count * down.count,
    };
    let shares = Even::new(tasks, cores);
    let data = Data {
        core_num: cores.fit()?,
        head_core_num: shares.long_parts.fit()?,
        total_batch_len: matrices,
        m_len: rows,
        m_block_size: down.size,
        m_tail_block_size: down.tail,
        m_block_num: down.count,
        n_len: cols,
        n_block_size: across.size,
        n_tail_block_size: across.tail,
        n_block_num: across.count,
        n_base_size: REGISTER,
        n_base_loop_num: across.size / REGISTER,
        block_per_head: shares.long,
        block_per_tail: shares.long - 1,
        total_block_num: tasks,
        batch_block_size: batches.size,
        batch_tail_block_size: batches.tail,
        batch_block_num: batches.count,
        ..Default::default()
    };
    Ok((mode, data))
}

/// Of the cuts that `suit`, that whose last tile is fullest. The widest wins a tie.
fn fullest_cut(cols: i64, suit: impl Fn(&Tiles) -> bool) -> Option<Tiles> {
    let cuts = (1..=WIDEST / REGISTER).map(|registers| Tiles::new(cols, registers * REGISTER));
    cuts.take_while(suit).max_by(|a, b| (a.tail * b.size).cmp(&(b.tail * a.size)))
}
