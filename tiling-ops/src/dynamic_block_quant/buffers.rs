//! The memory that the kernels of `DynamicBlockQuant` allocate. An element of `x` has `size` bytes.

use tiling_core::prelude::*;

/// The columns of a block, in the int8 kernels.
pub(super) const INT8_BLOCK: i64 = 128;

/// For the int8 kernels, whose rows have `cols` elements.
pub(super) fn int8(cols: i64, min_scale: f32) -> [Buffer; 3] {
    let padding = (-cols).rem_euclid(INT8_BLOCK);
    [
        Buffer::new("128 blocks", 177_248),
        Buffer::new("scale floor", 64).only_if(min_scale > 0.0),
        Buffer::new("row padding", 2 * padding.align_down(16)),
    ]
}

/// For a tile of `elements` in `blocks`.
pub(super) fn tile(elements: i64, blocks: i64, size: i64) -> [Buffer; 3] {
    [
        Buffer::new("x", elements.saturating_mul(size)).double(),
        Buffer::new("y", elements).double(),
        Buffer::new("scale", blocks.saturating_mul(32)).double(),
    ]
}

/// For a block of `height × width`, which the kernel slices to fit the `ub_size` that it is told.
pub(super) fn slice((height, width): (i64, i64), size: i64, ub_size: i64) -> Result<[Buffer; 4]> {
    ensure!(ub_size > 256, [platform], "ub_size is {ub_size}, but the kernel needs more than 256");
    let slices = checked!((2 * height * width * (size + 1) + 64).ceil_div(ub_size - 256))?;
    let [x, y, scale] = tile(checked!(height.ceil_div(slices) * width)?, 1, size);
    Ok([x, y, scale, Buffer::new("maximum", 256)])
}
