//! The kernels of Ascend910B.

use tiling_core::prelude::*;

use super::{check_slices, padded_y, quantise, read_smooth, share, write_scales};
use crate::limits::{ensure_positive, warn_of_oversize_ub};
use crate::quant_ops::dynamic_quant::{ClassicKey, DynamicQuantTilingData};

/// The kernels fold a float32 row in runs of 64. From 257 runs on, they leave the last one out.
pub(crate) const LONGEST_MAXIMUM: i64 = 257 * 64 - 1;

/// Only the kernels of `DynamicQuantV2` get an `OFFSET`.
pub(crate) fn describe<const OFFSET: bool>(
    core: &mut Core<'_>,
    data: &DynamicQuantTilingData,
    key: ClassicKey,
) -> Result<()> {
    if core.index() >= data.core_num.into() {
        return Ok(());
    }
    warn_of_oversize_ub(core);
    let (length, smooth, long) =
        (i64::from(data.row_len), data.has_smooth != 0, i64::from(data.row_per_head_core));
    let short = if key == ClassicKey::Together { long - 1 } else { data.row_per_tail_core.into() };
    let rows = share(core.index(), data.head_core_num, long, short)?;
    let at_once = match key {
        ClassicKey::Together | ClassicKey::Decode => data.multi_row_num_head_core,
        _ if core.index() < data.head_core_num.into() => data.multi_row_num_head_core,
        _ => data.multi_row_num_tail_core,
    };
    let at_once = i64::from(i64::from(at_once).fit::<u8>()?);
    ensure_positive([("the rows of a pass", at_once)])?;
    core.equals_dim("rowLen", length, "x", -1)?;
    core.narrow::<u32>("the offset in a core's rows", checked!((rows.end - rows.start) * length)?);

    let groups = Buffer::new("groups", 4 * i64::from(data.align_group_num));
    let scales = |rows: i64| Buffer::new("scales", 4 * rows).times(if OFFSET { 2 } else { 1 });
    let (mut cols, told) = (length, i64::from(data.ub_size) - 1024);
    match key {
        ClassicKey::Decode => core.hold(decode_buffers(at_once, length, smooth)),
        ClassicKey::Together => {
            let smooth = if smooth { 4 * length.align_up(32) } else { 0 };
            core.hold([Buffer::new("rows, smooth and scales", told)]);
            core.use_buffer(
                "rows, smooth and scales",
                0..11 * (at_once * length).align_up(32) + smooth + 2368,
            )?;
        }
        ClassicKey::Sliced | ClassicKey::GroupedSliced => {
            let (times, tail) = (data.inner_loop_times, data.inner_loop_tail);
            cols = check_slices(length, data.inner_loop_ele, times, tail)?;
            let copies = if key == ClassicKey::Sliced { 2 } else { 1 };
            let buffers = [
                Buffer::new("x", 2 * cols).times(copies),
                Buffer::new("smooth", 2 * cols).times(copies).only_if(smooth),
                Buffer::new("float32", 4 * cols).double(),
                Buffer::new("y", cols).times(copies),
                Buffer::new("scratch", 32),
                groups,
            ];
            let left = told - buffers.iter().map(|it| it.footprint()).sum::<i64>();
            let fitting = left.align_down(32) / if OFFSET { 8 } else { 4 };
            ensure_positive([("the room for scales", fitting)])?;
            core.hold(buffers);
            core.hold([scales(fitting.min((rows.end - rows.start).align_up(8)))]);
        }
        _ => {
            let is_double = matches!(key, ClassicKey::DoubleBf16 | ClassicKey::DoubleF16);
            let padded = length.align_up(16);
            core.hold([
                Buffer::new("x", 2 * at_once * padded).times(if is_double { 2 } else { 1 }),
                Buffer::new("smooth", 6 * padded).only_if(smooth),
                Buffer::new("float32", 4 * (padded + padded.align_up(64))),
                Buffer::new("y", at_once * padded_y(core, length)),
                Buffer::new("scratch", 512),
                scales(at_once),
                groups,
            ]);
        }
    }
    let folds_float32 = match key {
        ClassicKey::DoubleBf16 | ClassicKey::DoubleF16 => smooth || core.dtype("x") != Some(F16),
        _ => key != ClassicKey::Grouped,
    };
    ensure!(
        OFFSET || !folds_float32 || cols <= LONGEST_MAXIMUM,
        [],
        "the kernel leaves 64 of {cols} elements out of a row's maximum"
    );
    core.narrow::<u16>("the bytes of a copy", 2 * cols);
    core.tile(at_once, cols);
    read_smooth(core, smooth, data.group_num, length)?;
    write_scales(core, rows.clone(), OFFSET)?;
    quantise(core, Region::rect(length, rows, 0..length))
}

pub(crate) fn decode_buffers(rows: i64, length: i64, smooth: bool) -> [Buffer; 4] {
    [
        Buffer::new("x and float32", 8 * rows * length),
        Buffer::new("y and scales", rows * (length + 4) + 32),
        Buffer::new("maxima", 64 * rows.align_up(8)),
        Buffer::new("smooth", 4 * length).only_if(smooth),
    ]
}
