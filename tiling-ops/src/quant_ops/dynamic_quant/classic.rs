//! How rows are split on Ascend910B, Ascend910_93 and Kirin.

use tiling_core::prelude::*;
use tiling_quant::{Pass, Room};

use super::kernel::classic::{self as kernel, LONGEST_MAXIMUM, decode_buffers};
use super::signature::{DynamicQuant, DynamicQuantV2, Job, WORKSPACE};
use super::{ClassicKey, DynamicQuantTilingData};

const FAMILIES: [Family; 4] =
    [Family::Ascend910B, Family::Ascend910_93, Family::KirinX90, Family::Kirin9030];
/// The most repeats of one vector instruction.
const MAX_REPEATS: i64 = 255;
/// The kernels hold the bytes of one copy in 16 bits.
const LONGEST_COPY: i64 = 32767;

type Split = (ClassicKey, DynamicQuantTilingData);

/// Deals rows to cores, which take them whole or in slices.
#[op_tiling(DynamicQuant, args = DynamicQuant, soc = FAMILIES, kernel = kernel::describe::<false>)]
#[op_tiling(
    DynamicQuantV2,
    args = DynamicQuantV2,
    soc = FAMILIES,
    keys = ClassicKey::SingleBf16 | ClassicKey::SingleF16 | ClassicKey::DoubleBf16
        | ClassicKey::DoubleF16 | ClassicKey::Sliced | ClassicKey::Grouped | ClassicKey::GroupedSliced,
    kernel = kernel::describe::<true>,
)]
fn classic(job: &Job) -> Result<Plan<DynamicQuantTilingData, ClassicKey>> {
    let Job { platform, x, rows, length, .. } = *job;
    ensure!(rows > 0, [x], "is {x}, but the kernel of {} takes no empty tensor", platform.soc);
    ensure!(
        !(job.has_offset && job.symmetric),
        [is_symmetrical],
        "is true, but the kernel of {} always applies an offset; call DynamicQuant",
        platform.soc
    );
    job.ensure_narrow(rows.ceil_div(platform.aiv_cores) * length)?;

    let ub = Ub::of(platform).reserve([Buffer::new("scratch", 1024)])?;
    let is_plain = !job.has_offset && job.groups == 0;
    let (key, data) = if is_plain && is_decode(job) {
        decode(job)?
    } else if is_plain && let at_once @ 1.. = rows_together(job, ub) {
        together(job, at_once)?
    } else {
        row_by_row(job, ub)?
    };
    let data =
        DynamicQuantTilingData { row_len: length.fit()?, has_smooth: job.smooth.into(), ..data };
    Ok(Plan::new(data.core_num.into(), data).key(key).workspace(WORKSPACE))
}

fn decode_rows(length: i64) -> i64 {
    16384 / length
}

fn is_decode(job: &Job) -> bool {
    let length = job.length;
    job.dst_type == I8
        && [4096, 5120, 10240].contains(&length)
        && (4..=384).contains(&job.rows)
        && Ub::of(job.platform).holds(decode_buffers(decode_rows(length), length, job.smooth))
}

fn decode(job: &Job) -> Result<Split> {
    let at_once = decode_rows(job.length);
    let cores = Tiles::deal_aligned(job.rows, job.platform.aiv_cores, at_once);
    let data = DynamicQuantTilingData {
        core_num: cores.count.fit()?,
        head_core_num: (cores.count - 1).fit()?,
        row_per_head_core: cores.size.fit()?,
        row_per_tail_core: cores.tail.fit()?,
        multi_row_num_head_core: at_once.fit()?,
        multi_row_num_tail_core: at_once.fit()?,
        ..Default::default()
    };
    Ok((ClassicKey::Decode, data))
}

/// How many rows the kernel can compute as one matrix; 0 or less if it cannot.
fn rows_together(job: &Job, ub: Ub) -> i64 {
    const SCALES: i64 = 3392;
    let length = job.length;
    let room = (ub.free() - SCALES) / if job.smooth { 15 } else { 11 };
    let room = room.align_down(64).min(MAX_REPEATS * 64);
    if length >= 128 && length % 8 == 0 { (room / length).min(job.rows) } else { 0 }
}

fn together(job: &Job, at_once: i64) -> Result<Split> {
    let rows = job.rows;
    let cores = job.platform.aiv_cores.min(rows / at_once);
    let data = DynamicQuantTilingData {
        core_num: cores.fit()?,
        head_core_num: (rows % cores).fit()?,
        row_per_head_core: (rows / cores + 1).fit()?,
        multi_row_num_head_core: at_once.fit()?,
        multi_row_num_tail_core: at_once.fit()?,
        ub_size: job.platform.ub_size.fit()?,
        ..Default::default()
    };
    Ok((ClassicKey::Together, data))
}

fn row_by_row(job: &Job, ub: Ub) -> Result<Split> {
    let Job { platform, x, rows, length, groups, smooth, .. } = *job;
    let is_f16 = x.dtype() == F16;
    let per_element = if smooth { 17 } else { 11 };
    let is_double = length.align_up(16) * (per_element + 2) < ub.free();

    // Past `LONGEST_MAXIMUM`, a kernel that folds a float32 row in place loses part of it.
    let longest = if job.symmetric { LONGEST_MAXIMUM } else { LONGEST_COPY };
    let folds_float32 = groups == 0 && !(is_double && is_f16 && !smooth);
    let whole = (Room::new(ub, per_element, 16).per_row(4 * groups.align_up(8)))
        .longest(if folds_float32 { longest } else { LONGEST_COPY });
    let sliced = Room::new(ub, 19, 128).longest(longest);

    let (key, at_once, slice) = match Pass::of(length, whole, sliced)? {
        Pass::Slice(slice) if groups > 0 => (ClassicKey::GroupedSliced, 1, slice),
        Pass::Slice(slice) => (ClassicKey::Sliced, 1, slice),
        Pass::Rows(rows) if groups > 0 => (ClassicKey::Grouped, rows, 0),
        Pass::Rows(rows) if is_double && is_f16 => (ClassicKey::DoubleF16, rows, 0),
        Pass::Rows(rows) if is_double => (ClassicKey::DoubleBf16, rows, 0),
        Pass::Rows(_) if is_f16 => (ClassicKey::SingleF16, 1, 0),
        Pass::Rows(_) => (ClassicKey::SingleBf16, 1, 0),
    };
    let (cores, at_once) = (platform.aiv_cores.min(rows), at_once.min(MAX_REPEATS));
    let Even { long, short, .. } = Even::new(rows, cores);
    let data = DynamicQuantTilingData {
        core_num: cores.fit()?,
        head_core_num: (rows % cores).fit()?,
        row_per_head_core: long.fit()?,
        row_per_tail_core: short.fit()?,
        multi_row_num_head_core: at_once.min(long).fit()?,
        multi_row_num_tail_core: at_once.min(short).fit()?,
        inner_loop_ele: slice.fit()?,
        inner_loop_times: length.checked_div(slice).unwrap_or(0).fit()?,
        inner_loop_tail: length.checked_rem(slice).unwrap_or(0).fit()?,
        group_num: groups.fit()?,
        align_group_num: groups.align_up(8).fit()?,
        ub_size: platform.ub_size.fit()?,
        ..Default::default()
    };
    Ok((key, data))
}
