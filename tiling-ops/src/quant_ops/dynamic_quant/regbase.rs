//! How rows are split on Ascend950.

use tiling_core::prelude::*;
use tiling_quant::{Granularity, Pass, Room};

use super::kernel::regbase as kernel;
use super::signature::{DynamicQuant, DynamicQuantV2, Job, WORKSPACE};
use super::{DynamicQuantTilingDataArch35 as Data, Mode, RegbaseKey, channels};

const MAX_ROWS_AT_ONCE: i64 = 255;
/// The kernels hold the bytes of a slice in 16 bits.
const LONGEST_SLICE: i64 = 32767;

/// Deals rows to cores, or parts of them if they are few and long. Per channel, it deals columns.
#[op_tiling(
    DynamicQuant,
    args = DynamicQuant,
    soc = [Ascend950],
    keys = RegbaseKey {
        quant_mode: Mode::Rows | Mode::Slices | Mode::GroupedRows | Mode::GroupedSlices | Mode::SharedRows,
        is_symmetrical: true,
        ..
    },
    kernel_file = "dynamic_quant_apt",
    kernel = kernel::describe,
)]
#[op_tiling(
    DynamicQuantV2,
    args = DynamicQuantV2,
    soc = [Ascend950],
    keys = RegbaseKey {
        quant_mode: Mode::Rows | Mode::Slices | Mode::GroupedRows | Mode::GroupedSlices | Mode::SharedRows
            | Mode::TensorRows | Mode::TensorSlices | Mode::GroupedTensorRows | Mode::GroupedTensorSlices
            | Mode::Columns | Mode::ColumnsTwice | Mode::SharedColumns,
        ..
    },
    kernel_file = "dynamic_quant_v2_apt",
    kernel = kernel::describe,
)]
fn regbase(job: &Job) -> Result<Plan<Data, RegbaseKey>> {
    if job.x.elements() == 0 {
        decline!("takes no empty tensor");
    }

    let (use_db, mode, data) = match job.granularity {
        Granularity::Channel => channels::split(job).map(|(mode, data)| (true, mode, data))?,
        Granularity::Token | Granularity::Tensor => split_rows(job)?,
    };
    let data = Data { has_smooth: job.smooth.into(), dst_type_max: job.dst_type_max, ..data };
    let cores = data.core_num.into();
    let key = RegbaseKey {
        use_db,
        quant_mode: mode,
        has_smooth: job.smooth,
        is_symmetrical: job.symmetric,
    };

    // Cores pass each other their maxima in the workspace and, for an offset, their minima.
    let maxima =
        if mode == Mode::SharedColumns { data.total_batch_len * data.n_len } else { cores };
    let floats = if job.symmetric { maxima } else { 2 * maxima };
    let plan = Plan::new(cores, data).key(key).workspace(WORKSPACE + 4 * floats);
    let cores_meet = job.granularity == Granularity::Tensor
        || matches!(mode, Mode::SharedRows | Mode::SharedColumns);
    Ok(if cores_meet { plan.schedule_mode(1) } else { plan })
}

/// An empty tensor launches a kernel that returns at once.
#[op_tiling(
    DynamicQuant,
    args = DynamicQuant,
    soc = [Ascend950],
    priority = 10,
    keys = RegbaseKey::EMPTY,
    kernel_file = "dynamic_quant_apt",
    kernel = kernel::idle,
)]
#[op_tiling(
    DynamicQuantV2,
    args = DynamicQuantV2,
    soc = [Ascend950],
    priority = 10,
    keys = RegbaseKey::EMPTY,
    kernel_file = "dynamic_quant_v2_apt",
    kernel = kernel::idle,
)]
fn empty(_: &Job) -> Result<Plan<NoData, RegbaseKey>> {
    Ok(Plan::new(1, NoData).key(RegbaseKey::EMPTY).workspace(WORKSPACE))
}

/// Whether buffers are double, the mode, and the struct.
fn split_rows(job: &Job) -> Result<(bool, Mode, Data)> {
    let Job { platform, rows, length, groups, smooth, .. } = *job;
    let cores = platform.aiv_cores;
    let Even { long, short, .. } = Even::new(rows, cores);
    // The kernel's offsets reach the start of the last core's rows, and the end of a core's own.
    job.ensure_narrow(long.max(rows - short.max(1)) * length)?;

    let ub = Ub::of(platform).reserve([Buffer::new("scratch", 1024)])?;
    let per_element = if smooth { 13 } else { 11 };
    let sliced = ub.reserve([Buffer::new("scales", 1024)])?;
    let sliced = Room::new(sliced, if smooth { 12 } else { 8 }, 128).longest(LONGEST_SLICE);
    let (use_db, at_once, slice) = match Pass::of(length, Room::new(ub, per_element, 16), sliced)? {
        Pass::Rows(1) => (false, 1, 0),
        Pass::Rows(rows) => (true, (rows / 2).min(MAX_ROWS_AT_ONCE), 0),
        Pass::Slice(slice) => (true, 1, slice),
    };
    let mode = match (job.granularity, groups > 0, slice > 0) {
        (Granularity::Tensor, false, false) => Mode::TensorRows,
        (Granularity::Tensor, false, true) => Mode::TensorSlices,
        (Granularity::Tensor, true, false) => Mode::GroupedTensorRows,
        (Granularity::Tensor, true, true) => Mode::GroupedTensorSlices,
        (_, false, false) => Mode::Rows,
        (_, false, true) => Mode::Slices,
        (_, true, false) => Mode::GroupedRows,
        (_, true, true) => Mode::GroupedSlices,
    };
    let is_very_long = per_element * length.align_up(16) >= 4 * ub.free();
    if mode == Mode::Slices && is_very_long && (2..=length / 2).contains(&(cores / rows)) {
        return Ok((true, Mode::SharedRows, share_rows(job, cores / rows, slice)?));
    }
    let data = Data {
        core_num: cores.min(rows).fit()?,
        row_len: length.fit()?,
        head_core_num: (rows % cores).fit()?,
        row_per_head_core: long.fit()?,
        row_per_tail_core: short.fit()?,
        multi_row_num_head_core: at_once.min(long).fit()?,
        multi_row_num_tail_core: at_once.min(short).fit()?,
        inner_loop_ele: slice.fit()?,
        inner_loop_times: length.checked_div(slice).unwrap_or(0).fit()?,
        inner_loop_tail: length.checked_rem(slice).unwrap_or(0).fit()?,
        group_num: groups.fit()?,
        ..Default::default()
    };
    Ok((use_db, mode, data))
}

/// Cuts each row among `cores`, on whole bytes of `y`.
fn share_rows(job: &Job, cores: i64, slice: i64) -> Result<Data> {
    job.ensure_narrow(job.x.elements())?;
    let (length, per_byte) = (job.length, 8 / job.dst_type.bits());
    let bytes = Even::new(length / per_byte, cores);
    let (long, short) = (bytes.long * per_byte, bytes.short * per_byte);
    Ok(Data {
        core_num: (job.rows * cores).fit()?,
        row_len: length.fit()?,
        head_core_num: cores.fit()?,
        row_per_head_core: long.fit()?,
        row_per_tail_core: short.fit()?,
        multi_row_num_head_core: bytes.long_parts.fit()?,
        multi_row_num_tail_core: 1,
        inner_loop_ele: slice.fit()?,
        inner_loop_times: (long / slice).fit()?,
        inner_loop_tail: (long % slice).fit()?,
        ..Default::default()
    })
}
