//! What the launches of both engines have in common.

use tiling_core::Error;
use tiling_core::prelude::*;

/// The workspace that nearly all operators on the engines ask for.
pub(crate) const WORKSPACE: i64 = 16 << 20;

/// No device holds a tensor near this size, and below it no count of the engines can overflow.
const MAX_ELEMENTS: i64 = 1 << 56;

/// The bytes of UB that become the data cache of a kernel with SIMT code.
pub const SIMT_CACHE: i64 = 32 << 10;

/// The UB that [`SIMT_CACHE`] leaves, for [`Plan::local_memory_size`].
///
/// # Errors
///
/// If UB is smaller than the cache.
pub fn simt_local_memory(platform: &Platform) -> Result<u32> {
    Ub::of(platform).reserve([Buffer::new("SIMT cache", SIMT_CACHE)])?.free().fit()
}

/// The first output, whose shape the engines split. The others must have as many elements.
pub(crate) fn split_output<'a, const M: usize>(
    inputs: &[Tensor<'a>],
    outputs: &[Tensor<'a>; M],
) -> Result<Tensor<'a>> {
    const { assert!(M > 0, "an engine needs an output") };
    let (y, elements) = (outputs[0], outputs[0].elements());
    if !(1..=MAX_ELEMENTS).contains(&elements) {
        let cause = inputs.iter().find(|input| input.elements() == elements).unwrap_or(&y);
        let message = format!("is {cause}, but the kernel takes from 1 to 2^56 elements");
        return Err(Error::refused(&[cause.name()], message));
    }
    outputs[1..].iter().try_for_each(|&other| same_elements(other, y))?;
    Ok(y)
}

pub(crate) fn same_elements(tensor: Tensor<'_>, y: Tensor<'_>) -> Result<()> {
    if tensor.elements() == y.elements() {
        return Ok(());
    }
    let message = format!("{tensor} and {y} must have as many elements");
    Err(Error::refused(&[tensor.name(), y.name()], message))
}
