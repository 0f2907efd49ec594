//! What the kernels' descriptions share.

use tiling_core::prelude::*;

/// No SoC has more. Above it, the kernels' 8- and 16-bit repeat counts can wrap.
const LARGEST_UB: i64 = 384 << 10;

pub(crate) fn warn_of_oversize_ub(core: &mut Core<'_>) {
    let size = core.platform().ub_size;
    if size > LARGEST_UB {
        core.warn(format_args!("the kernel's repeat counts are written for a UB of at most {LARGEST_UB} bytes, not {size}"));
    }
}

/// Kernels divide by these fields, or loop over them.
pub(crate) fn ensure_positive<const N: usize>(fields: [(&'static str, i64); N]) -> Result<()> {
    for (name, value) in fields {
        ensure!(value > 0, [], "{name} is {value}, but the kernel needs it positive");
    }
    Ok(())
}

/// Kernels take these fields to be what follows from the others.
pub(crate) fn ensure_equal<const N: usize>(fields: [(&'static str, i64, i64); N]) -> Result<()> {
    for (name, value, expected) in fields {
        ensure!(
            value == expected,
            [],
            "{name} is {value}, but the kernel needs it to be {expected}"
        );
    }
    Ok(())
}
