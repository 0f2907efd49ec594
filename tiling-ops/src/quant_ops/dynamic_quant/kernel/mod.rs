//! What the kernels of `DynamicQuant` and `DynamicQuantV2` do with a plan.

pub(super) mod ascend310p;
pub(super) mod classic;
pub(super) mod regbase;

use std::ops::Range;

use tiling_core::prelude::*;

use crate::limits::{ensure_equal, ensure_positive};

/// The share of core `index`, if the first `heads` cores have `long` items and all others `short`.
fn share(index: i64, heads: impl Into<i64>, long: i64, short: i64) -> Result<Range<i64>> {
    Even { long, long_parts: heads.into(), short, short_parts: 0 }.range(index)
}

/// The core takes the range of `region` of `x`, and quantises it.
fn quantise(core: &mut Core<'_>, region: Region) -> Result<()> {
    core.reduce("x", region.clone())?;
    core.write("y", region)
}

fn write_scales(core: &mut Core<'_>, region: impl Into<Region>, offset: bool) -> Result<()> {
    let region = region.into();
    if offset {
        core.write("offset", region.clone())?;
    }
    core.write("scale", region)
}

/// Reads `cols` smooth scales for each group, which the plan must have if the call does.
fn read_smooth(core: &mut Core<'_>, has_smooth: bool, groups: u32, cols: i64) -> Result<()> {
    ensure_equal([("hasSmooth", has_smooth.into(), core.dtype("smooth_scales").is_some().into())])?;
    if groups > 0 || core.dtype("group_index").is_some() {
        core.equals_dim("groupNum", groups, "group_index", -1)?;
    }
    if has_smooth {
        core.read("smooth_scales", 0..checked!(groups.max(1) * cols)?)?;
    }
    Ok(())
}

/// Checks that `times` slices of `slice` and a `tail` make up `length`, and returns `slice`.
fn check_slices(length: i64, slice: u32, times: u32, tail: u32) -> Result<i64> {
    ensure_positive([("innerLoopEle", slice.into())])?;
    ensure!(tail < slice, [], "innerLoopTail is {tail}, but a buffer holds {slice}");
    ensure_equal([("the sum of the slices", checked!(slice * times + tail)?, length)])?;
    Ok(slice.into())
}

/// The bytes that the kernels allow a row of `y` in UB.
fn padded_y(core: &Core<'_>, length: i64) -> i64 {
    length.align_up(if core.dtype("y") == Some(I4) { 64 } else { 32 })
}
