//! The shapes of scales, for `shape = ...`. Each carries unknown dims through inference.

use tiling_core::prelude::*;
use tiling_core::{Dims, PartialDims, UNKNOWN_DIM};

/// The shape of the scales of a [`Granularity`](super::Granularity). It is one type for all three,
/// so that a `match` can choose among them.
pub type ScaleShape<'a> = PartialDims<(&'a [i64], &'a [i64])>;

/// One scale for all elements: `[1]`.
pub fn per_tensor() -> ScaleShape<'static> {
    PartialDims((&[], &[1]))
}

/// One scale for each row: `[B, M, N]` gives `[B, M]`.
#[inline] // Saves a tenth of a `DynamicQuant` call.
pub fn per_token(x: Tensor<'_>) -> ScaleShape<'_> {
    PartialDims((x.leading(1), &[]))
}

/// One scale for each column of each matrix: `[B, M, N]` gives `[B, N]`. Scales that all matrices
/// share have the shape `[x.dim(-1)]`.
pub fn per_channel(x: Tensor<'_>) -> ScaleShape<'_> {
    PartialDims((x.leading(2), x.trailing(1)))
}

/// One scale for each block of `rows × cols`: `[B, M, N]` gives `[B, ⌈M/rows⌉, ⌈N/cols⌉]`.
///
/// # Panics
///
/// If the rank of `x` is under 2, or `rows` or `cols` is not positive. Declare them so.
#[inline] // Saves 5% of a `DynamicBlockQuant` call.
pub fn per_block(x: Tensor<'_>, rows: i64, cols: i64) -> PartialDims<impl Dims> {
    PartialDims((x.leading(2), [blocks(x.dim(-2), rows), blocks(x.dim(-1), cols)]))
}

/// One scale for each `size` elements along `axis`, as in the microscaling (MX) formats. The scales
/// of two successive blocks lie side by side: `[B, M, N]` with axis 1 gives `[B, ⌈M/(2·size)⌉, N, 2]`.
///
/// # Errors
///
/// As [`Axis::of`].
///
/// # Panics
///
/// If `size` is not positive. Declare its `range`.
pub fn per_mx_block(x: Tensor<'_>, axis: i64, size: i64) -> Result<PartialDims<impl Dims>> {
    let (outer, length, inner) = split_at(x, axis)?;
    Ok(PartialDims(((outer, [blocks(blocks(length, size), 2)]), (inner, [2]))))
}

fn blocks(dim: i64, size: i64) -> i64 {
    if dim == UNKNOWN_DIM { dim } else { dim.ceil_div(size) }
}

/// A tensor as three dims, of which the middle one is the axis that is quantised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Axis {
    /// The product of the dims before the axis.
    pub outer: i64,
    /// The dim of the axis.
    pub length: i64,
    /// The product of the dims after it.
    pub inner: i64,
    /// The number of dims after it: 0 for the last axis.
    pub from_end: usize,
}

impl Axis {
    /// `x` around `axis`, where −1 is the last. A scalar counts as `[1]`.
    ///
    /// # Errors
    ///
    /// A refusal that blames the attr `axis`, if `x` has no such axis.
    #[inline] // Saves 5% or more of a `DynamicMxQuant` call.
    pub fn of(x: Tensor<'_>, axis: i64) -> Result<Self> {
        let (outer, length, inner) = split_at(x, axis)?;
        let from_end = inner.len();
        Ok(Self { outer: outer.iter().product(), length, inner: inner.iter().product(), from_end })
    }
}

#[inline] // Saves 5% or more of a `DynamicMxQuant` call.
fn split_at(x: Tensor<'_>, axis: i64) -> Result<(&[i64], i64, &[i64])> {
    let dims = if x.rank() == 0 { &[1] } else { x.shape() };
    let rank = checked!(dims.len())?;
    ensure!(
        (-rank..rank).contains(&axis),
        [axis],
        "is {axis}, but must be from {} to {} for {x}",
        -rank,
        rank - 1
    );
    let index: usize = if axis < 0 { axis + rank } else { axis }.fit()?;
    Ok((&dims[..index], dims[index], &dims[index + 1..]))
}
