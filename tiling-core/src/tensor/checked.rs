//! Tensors as a tiling sees them.

use std::fmt;
use std::marker::PhantomData;

use super::dims::{AnyShape, Expected, unusual};
use super::{MAX_RANK, TensorRef};
use crate::op::input::Element;
use crate::{Count, DType, DTypeSet, Error, Format, Result};

/// An input or output of a tiling.
///
/// It is valid by construction: no dim is negative, and the product of its dims, zeros aside, fits
/// `i64` even as bytes. So no product of some of its dims can overflow.
#[derive(Clone, Copy)]
pub struct Tensor<'a> {
    pub(super) desc: &'a TensorRef<'a>,
    /// Copied from `desc`, so that what a check found out about it survives any store.
    shape: &'a [i64],
    pub(super) elements: i64,
    name: &'static str,
}

/// With a count of this many bits, the bytes of any dtype fit `i64`.
const SURELY_FITTING_BITS: u32 = 59;

impl<'a> Tensor<'a> {
    #[inline]
    pub(crate) fn new(desc: &'a TensorRef<'a>, name: &'static str) -> Result<Self> {
        let plain = desc.origin_shape.is_none_or(|shape| plain_count(shape, AnyShape).is_some());
        let elements = match plain_count(desc.shape, AnyShape) {
            Some(elements) if plain => elements,
            _ => count_carefully(desc, name)?,
        };
        Ok(Self { desc, shape: desc.shape, elements, name })
    }

    /// The tensor, if it has the `expected` shape, is plainly valid, and has no origin shape.
    /// Checking it all at once is far cheaper where the shape is known.
    #[inline(always)]
    pub(crate) fn usual(
        desc: &'a TensorRef<'a>,
        name: &'static str,
        expected: impl Expected,
    ) -> Option<Self> {
        if desc.origin_shape.is_some() {
            return unusual();
        }
        Some(Self { desc, shape: desc.shape, elements: plain_count(desc.shape, expected)?, name })
    }

    /// For a tensor that [`Self::new`] has accepted before.
    fn again(desc: &'a TensorRef<'a>, name: &'static str) -> Self {
        Self { desc, shape: desc.shape, elements: desc.shape.iter().product(), name }
    }

    pub(crate) fn desc(self) -> TensorRef<'a> {
        *self.desc
    }

    /// The name of its input or output, for [`Error::refused`].
    #[inline]
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The element type.
    #[inline]
    pub fn dtype(self) -> DType {
        self.desc.dtype
    }

    /// The storage shape.
    #[inline]
    pub fn shape(self) -> &'a [i64] {
        self.shape
    }

    /// The shape before any change of format.
    #[inline]
    pub fn origin_shape(self) -> &'a [i64] {
        self.desc.origin_shape.unwrap_or(self.desc.shape)
    }

    /// The storage format.
    #[inline]
    pub fn format(self) -> Format {
        self.desc.format
    }

    /// The format before any change of it.
    #[inline]
    pub fn origin_format(self) -> Format {
        self.desc.origin_format
    }

    /// The number of dims.
    #[inline]
    pub fn rank(self) -> usize {
        self.shape().len()
    }

    /// One dim; −1 is the last. An axis that the tensor lacks has length 1, as in broadcasting.
    #[inline]
    pub fn dim(self, axis: i64) -> i64 {
        let index =
            if axis < 0 { self.rank().wrapping_add_signed(axis as isize) } else { axis as usize };
        if index < self.rank() { self.shape[index] } else { 1 }
    }

    /// All dims but the last `count`.
    #[inline]
    pub fn leading(self, count: usize) -> &'a [i64] {
        &self.shape()[..self.rank().saturating_sub(count)]
    }

    /// The number of elements; 1 for a scalar.
    #[inline]
    pub fn elements(self) -> i64 {
        self.elements
    }

    /// The product of all dims but the last.
    #[inline]
    pub fn rows(self) -> i64 {
        self.leading(1).iter().product()
    }

    /// The size in bytes.
    #[inline]
    pub fn bytes(self) -> i64 {
        let bits = self.dtype().bits();
        self.elements / 8 * bits + (self.elements % 8 * bits).ceil_div(8)
    }
}

/// The elements of a shape that is as `expected` and plainly valid: not empty, and not huge.
#[inline(always)]
fn plain_count(shape: &[i64], expected: impl Expected) -> Option<i64> {
    let elements = expected.elements_of(shape)?;
    if elements >> SURELY_FITTING_BITS != 0 || shape.len() > MAX_RANK {
        return unusual();
    }
    Some(elements)
}

#[cold]
#[inline(never)]
fn count_carefully(desc: &TensorRef<'_>, name: &'static str) -> Result<i64> {
    let count = |what: &str, shape: &[i64]| {
        let rank = shape.len();
        let bytes = desc.dtype.size().max(1);
        let fault = if rank > MAX_RANK {
            format!("{what} has rank {rank}, but at most {MAX_RANK} is allowed")
        } else if shape.iter().any(|&dim| dim < 0) {
            format!("{what} is {shape:?}, but every dim must be known and not negative")
        } else if shape.iter().try_fold(bytes, |size, &dim| size.checked_mul(dim.max(1))).is_none()
        {
            format!("{what} is {shape:?}, but its size as {} must be under 2^63 bytes", desc.dtype)
        } else {
            return Ok(shape.iter().product());
        };
        Err(Error::refused(&[name], fault))
    };
    let elements = count("shape", desc.shape)?;
    desc.origin_shape.map_or(Ok(0), |shape| count("origin shape", shape))?;
    Ok(elements)
}

/// `float16[4, 1024]`.
impl fmt::Display for Tensor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.desc.fmt(f)
    }
}

impl fmt::Debug for Tensor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// `dtype = x` means the dtype of `x`.
impl From<Tensor<'_>> for DTypeSet {
    #[inline]
    fn from(tensor: Tensor<'_>) -> Self {
        tensor.dtype().into()
    }
}

/// A dynamic input or output: any number of [`Tensor`]s, or of [`HostTensor`](crate::HostTensor)s.
#[derive(Clone, Copy)]
pub struct TensorList<'a, T = Tensor<'a>> {
    descs: &'a [TensorRef<'a>],
    name: &'static str,
    element: PhantomData<T>,
}

impl<'a, T: Element<'a>> TensorList<'a, T> {
    #[inline]
    pub(crate) fn new(descs: &'a [TensorRef<'a>], name: &'static str) -> Result<Self> {
        descs.iter().try_for_each(|desc| Tensor::new(desc, name).map(drop))?;
        Ok(Self { descs, name, element: PhantomData })
    }

    /// The number of tensors.
    pub fn len(self) -> usize {
        self.descs.len()
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.descs.is_empty()
    }

    /// One tensor.
    pub fn get(self, index: usize) -> Option<T> {
        self.descs.get(index).map(|desc| T::wrap(Tensor::again(desc, self.name)))
    }

    /// The tensors, in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = T> + Clone {
        self.descs.iter().map(move |desc| T::wrap(Tensor::again(desc, self.name)))
    }
}

impl<T> fmt::Debug for TensorList<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.descs.iter().map(|desc| Tensor::again(desc, self.name)))
            .finish()
    }
}
