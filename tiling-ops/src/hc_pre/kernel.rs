//! What the kernels of `HcPre` do with a plan. A block's share of the matrix product is put down
//! to its even vector core.

use std::ops::Range;

use tiling_core::prelude::*;

use super::buffers::{self, MIX, STREAMS};
use super::{HcPreKey, HcPreTilingData};
use crate::limits::{ensure_equal, ensure_positive, warn_of_oversize_ub};

/// The Ascend950 kernels count one less than this in 16 bits.
pub(super) const MAX_ITERATIONS: i64 = 1 << 16;

pub(super) fn describe(core: &mut Core<'_>, data: &HcPreTilingData, key: HcPreKey) -> Result<()> {
    warn_of_oversize_ub(core);
    ensure_positive([
        ("bs", data.bs),
        ("iterTimes", data.iter_times),
        ("mL1Size", data.m_l1_size),
        ("kL1Size", data.k_l1_size),
        ("cubeBlockDimK", data.cube_block_dim_k),
    ])?;
    let cols = Tiles { size: data.d_factor, count: data.d_loop, tail: data.tail_d_factor };
    ensure_equal([
        ("hcMult", data.hc_mult, STREAMS),
        ("hcMix", data.hc_mix, MIX),
        ("hcMultAlign", data.hc_mult_align, 8),
        ("k", data.k, checked!(STREAMS * data.d)?),
        ("the sum of the column runs", cols.total()?, data.d),
        ("tailDFactor", cols.tail, cols.tail.min(cols.size)),
    ])?;
    let rows =
        if key == HcPreKey::OneStage { data.row_inner_factor } else { data.stage2_row_factor };
    let step = match key {
        HcPreKey::Classic => (data.stage1_m_factor, data.cv_loop_k_size),
        _ => (data.m_ub_size, data.k_ub_size),
    };
    ensure_positive([
        ("the tokens of a pass", rows),
        ("dFactor", cols.size),
        ("the rows converted at once", step.0),
        ("the columns converted at once", step.1),
    ])?;
    // With these in range, no buffer's size overflows.
    checked!(1024 * rows * (cols.size + data.cube_block_dim_k) + 8192 * step.0 * step.1)?;
    let (half, m) = (data.m_l1_size.ceil_div(2), data.m_ub_size);
    ensure!(
        key == HcPreKey::Classic || half <= m,
        [],
        "a vector core has {half} rows of a step, but mUbSize is {m}"
    );
    if key == HcPreKey::Classic {
        let products = checked!(512 * data.cube_block_dim_k * data.bs)?;
        core.narrow::<i32>("the size in bytes of the partial products", products);
        core.narrow::<u16>("k", data.k);
        check_classic_pass(core, data, cols)?;
    } else {
        ensure_positive([("cubeBlockDimM", data.cube_block_dim_m)])?;
        core.narrow::<u32>("k", data.k);
        core.narrow::<u16>("iterTimes less one", data.iter_times - 1);
    }
    if core.index() == 0 {
        core.equals_dims("bs", data.bs, "x", ..-2)?;
        core.equals_dim("d", data.d, "x", -1)?;
        core.equals_attr("iterTimes", data.iter_times, "hc_sinkhorn_iters")?;
        core.equals_attr("hcEps", data.hc_eps, "hc_eps")?;
        core.equals_attr("normEps", data.norm_eps, "norm_eps")?;
    }
    core.tile(rows, cols.size);
    core.reduce("x", 0..0)?;
    if key == HcPreKey::OneStage { one_stage(core, data) } else { two_stages(core, data, key) }
}

fn two_stages(core: &mut Core<'_>, data: &HcPreTilingData, key: HcPreKey) -> Result<()> {
    let HcPreTilingData { bs, k, cube_block_dim_k: kb, stage2_row_factor: r, d_factor: w, .. } =
        *data;
    let (index, block) = (core.index(), core.index() / 2);
    // Key 1000 would read past the token, and key 0 would add up a slice that no block wrote.
    let last = checked!((kb - 1) * data.mult_core_split_k_size)?;
    ensure!(last < k, [], "the last slice of the product starts at column {last}, but k is {k}");
    core.stage("the product");
    let block_rows = if key == HcPreKey::Classic {
        ensure_equal([("cvLoopKSize", data.cv_loop_k_size, 1024)])?;
        let (staged, busy) =
            (data.cube_core_num, checked!(bs.ceil_div(data.mult_core_split_m_size) * kb)?);
        ensure!(busy <= staged, [], "{busy} blocks stage rows, but cubeCoreNum is {staged}");
        core.hold(buffers::classic_product(data.stage1_m_factor));
        core.workspace(buffers::classic_workspace(data.cube_core_num, data.m_l1_size, kb, bs)?);
        core.stage("the outputs");
        core.hold(buffers::classic_pass(r, w, kb));
        data.mult_core_split_m_size
    } else {
        // The kernel's product is right only if each block makes one step of rows.
        ensure_equal([
            ("cubeBlockDimM", data.cube_block_dim_m, bs.ceil_div(data.m_l1_size)),
            ("kBlockFactor", data.k_block_factor, kb),
        ])?;
        core.hold(buffers::product(data.m_ub_size, data.k_ub_size));
        core.hold([buffers::squares(data.m_ub_size).double()]);
        core.workspace(checked!(4 * kb * bs * (MIX + 1))?);
        core.stage("the outputs");
        core.hold(buffers::two_stages_pass(r, w, kb));
        data.m_l1_size
    };

    if index % 2 == 0 && checked!(block / kb * block_rows)? < bs {
        let part = |at: i64, size: i64, end: i64| {
            Ok::<_, tiling_core::Error>(
                checked!((at * size).min(end))?..checked!(((at + 1) * size).min(end))?,
            )
        };
        let cols = part(block % kb, data.mult_core_split_k_size, k)?;
        multiply(core, k, part(block / kb, block_rows, bs)?, cols)?;
    }
    core.barrier();
    if index >= data.second_used_core_num {
        return Ok(());
    }
    let (count, tail) = match index + 1 == data.second_used_core_num {
        true => (data.row_loop_of_tail_block, data.tail_row_factor_of_tail_block),
        false => (data.row_loop_of_former_block, data.tail_row_factor_of_former_block),
    };
    ensure!(tail <= r, [], "the last pass has {tail} tokens, but the buffers hold {r}");
    let (start, tokens) =
        (checked!(index * data.row_of_former_block)?, Tiles { size: r, count, tail }.total()?);
    write_tokens(core, data.d, 1, start..checked!(start + tokens)?, 0..1)
}

fn one_stage(core: &mut Core<'_>, data: &HcPreTilingData) -> Result<()> {
    let HcPreTilingData { bs, k, m_l1_size: step, m_ub_size: m, buffer_pool1_size: pool, .. } =
        *data;
    core.hold(buffers::one_stage_kept(m));
    core.hold([Buffer::new("pool", pool)]);
    let phases = [
        &buffers::product(m, data.k_ub_size)[..],
        &buffers::pass(data.row_inner_factor, data.d_factor),
    ];
    for phase in phases {
        let bytes: i64 = phase.iter().map(|buffer| buffer.footprint()).sum();
        ensure!(bytes <= pool, [], "a phase needs {bytes} bytes, but bufferPool1Size is {pool}");
    }
    let kept: i64 = buffers::one_stage_kept(m).iter().map(|buffer| buffer.footprint()).sum();
    let (used, claimed, size) =
        (checked!(kept + pool)?, data.buffer_pool0_size, core.platform().ub_size);
    ensure!(
        used <= claimed && claimed <= size,
        [],
        "bufferPool0Size is {claimed}, but the kernel uses {used} of a UB of {size}"
    );
    ensure_equal([
        ("multCoreSplitKSize", data.mult_core_split_k_size, k),
        ("kL1Size modulo kUbSize", data.k_l1_size % data.k_ub_size, 0),
    ])?;
    let (block, is_even) = (core.index() / 2, core.index() % 2 == 0);
    if block >= data.cube_block_dim_m {
        return Ok(());
    }

    let tiles = Tiles::new(bs, step);
    let own = Even::new(tiles.count, data.cube_block_dim_m).range(block)?;
    if is_even {
        let cols = checked!(data.mult_core_split_k_size.align_up(data.k_l1_size))?;
        multiply(core, k, tiles.span(own.clone())?, 0..cols)?;
    }
    let half = |rows: i64| if is_even { 0..rows.ceil_div(2) } else { rows.ceil_div(2)..rows };
    let last = tiles.count - 1;
    write_tokens(core, data.d, step, own.start.min(last)..own.end.min(last), half(step))?;
    if own.contains(&last) {
        write_tokens(core, data.d, step, last..last + 1, half(tiles.tail))?;
    }
    Ok(())
}

fn multiply(core: &mut Core<'_>, k: i64, rows: Range<i64>, cols: Range<i64>) -> Result<()> {
    core.read("hc_fn", Region::rect(k, 0..MIX, cols.clone()))?;
    core.reduce("x", Region::rect(k, rows, cols))
}

/// Writes the outputs for `tokens` of each of `tiles`, which have `per_tile` tokens.
fn write_tokens(
    core: &mut Core<'_>,
    d: i64,
    per_tile: i64,
    tiles: Range<i64>,
    tokens: Range<i64>,
) -> Result<()> {
    for (output, width) in [("y", d), ("post", STREAMS), ("comb_frag", STREAMS * STREAMS)] {
        let pitch = checked!(per_tile * width)?;
        core.write(
            output,
            Region::rect(pitch, tiles.clone(), tokens.start * width..tokens.end * width),
        )?;
    }
    Ok(())
}

/// The classic kernel computes wrong numbers for some passes that cover and fit.
fn check_classic_pass(core: &mut Core<'_>, data: &HcPreTilingData, cols: Tiles) -> Result<()> {
    let HcPreTilingData { stage2_row_factor: rows, k, .. } = *data;
    ensure!(rows == 1, [], "a pass has {rows} tokens, but the kernel is right only for one");
    if let Some(run) = misweighed_run(cols) {
        refuse!(
            [],
            "a run has {run} columns, but the kernel weighs the last {} of them wrongly",
            run % 64
        );
    }
    if k % 32 != 0 {
        core.warn(format_args!("a token has {k} values, but the kernel steps through them by 32"));
    }
    Ok(())
}

/// The length of a run of `cols` in which the classic kernel gives some columns of every stream the
/// first stream's weight. It does so past the last whole vector of 64, unless the run is within one
/// block of UB or is over 255 blocks long.
pub(super) fn misweighed_run(cols: Tiles) -> Option<i64> {
    let is_wrong = |run: i64| (9..=2040).contains(&run) && run % 64 != 0;
    let whole = cols.count > 1 && is_wrong(cols.size);
    if whole { Some(cols.size) } else { is_wrong(cols.tail).then_some(cols.tail) }
}
