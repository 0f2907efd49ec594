//! Inputs that may be views of other memory.

use std::ops::Deref;

use super::{Tensor, TensorRef};
use crate::{Error, Result};

/// A [`Tensor`] whose kernel can follow strides, as of a transposed or sliced tensor.
///
/// Every other kind of parameter refuses a tensor that is not contiguous. Its
/// [`shape`](Tensor::shape) is that of the view, which CANN passes as the origin shape.
#[derive(Clone, Copy, Debug)]
pub struct StridedTensor<'a> {
    pub(super) tensor: Tensor<'a>,
}

impl<'a> StridedTensor<'a> {
    /// The elements from one index to the next along each axis; `None` if it is contiguous.
    ///
    /// There is one for each dim, none is negative, and the bytes that they span fit `i64`.
    pub fn strides(self) -> Option<&'a [i64]> {
        self.tensor.desc.strides.filter(|_| !self.tensor.desc.is_contiguous())
    }

    /// Where the view starts in its storage, in elements. The address that CANN gives a kernel
    /// already includes it.
    pub fn offset(self) -> i64 {
        self.tensor.desc.offset
    }
}

impl<'a> From<Tensor<'a>> for StridedTensor<'a> {
    /// A tensor that came from a view has its strides again.
    fn from(tensor: Tensor<'a>) -> Self {
        Self { tensor }
    }
}

impl<'a> From<StridedTensor<'a>> for Tensor<'a> {
    fn from(view: StridedTensor<'a>) -> Self {
        view.tensor
    }
}

impl<'a> Deref for StridedTensor<'a> {
    type Target = Tensor<'a>;

    fn deref(&self) -> &Tensor<'a> {
        &self.tensor
    }
}

impl<'a> TensorRef<'a> {
    /// The shape that its strides belong to.
    pub(super) fn view_shape(&self) -> &'a [i64] {
        self.origin_shape.unwrap_or(self.shape)
    }

    /// Whether its elements follow one another in order. The stride of a dim of 1 does not matter.
    pub fn is_contiguous(&self) -> bool {
        let axes = self.view_shape().iter().zip(self.strides.unwrap_or_default()).rev();
        let mut long_axes = axes.filter(|&(&dim, _)| dim != 1);
        let dense = |inner: i64, (&dim, &stride): (&i64, &i64)| {
            (stride == inner).then(|| inner.saturating_mul(dim))
        };
        long_axes.try_fold(1, dense).is_some()
    }

    /// How many elements lie from its first to its last, which for a view includes the gaps.
    /// `None` if that does not fit `i64`.
    pub fn span(&self) -> Option<i64> {
        let shape = self.view_shape();
        match self.strides {
            Some([_, ..]) if shape.contains(&0) => Some(0),
            Some(strides) if !self.is_contiguous() => {
                let reach = |last: i64, (&dim, &stride): (&i64, &i64)| {
                    last.checked_add(dim.checked_sub(1)?.checked_mul(stride)?)
                };
                shape.iter().zip(strides).try_fold(1, reach)
            }
            // A format may pad the storage, and a view may be of a flat one.
            _ => elements(self.shape).max(self.strides.and_then(|_| elements(shape))),
        }
    }

    /// For a tensor whose shapes are valid.
    pub(super) fn check_strides(&self, name: &str, takes_views: bool) -> Result<()> {
        let (shape, offset) = (self.view_shape(), self.offset);
        // As in CANN, no strides at all stand for those of a contiguous tensor.
        let Some(strides @ [_, ..]) = self.strides else { return Ok(()) };
        let bytes = || self.span()?.checked_mul(self.dtype.bytes(1));
        let fault = if strides.len() != shape.len() {
            format!("strides are {strides:?}, but the shape {shape:?} needs one for each dim")
        } else if self.is_contiguous() || (shape.contains(&0) && !takes_views) {
            return Ok(());
        } else if !takes_views {
            format!("is a view of {shape:?} with strides {strides:?}, but must be contiguous")
        } else if offset < 0 || strides.iter().any(|&stride| stride < 0) {
            format!("has strides {strides:?} and offset {offset}, but none may be negative")
        } else if bytes().is_none() {
            format!("strides are {strides:?}, but {shape:?} must then span under 2^63 bytes")
        } else {
            return Ok(());
        };
        Err(Error::refused(&[name], fault))
    }
}

fn elements(shape: &[i64]) -> Option<i64> {
    shape.iter().try_fold(1i64, |all, &dim| all.checked_mul(dim))
}
