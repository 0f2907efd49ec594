//! Tensors as a tiling sees them.

use std::fmt;

use super::dims::{positive_product, unusual};
use super::{Dims, MAX_RANK, TensorRef};
use crate::{DType, Error, Format, Result};

/// An input or output of a tiling.
///
/// It is valid by construction: no dim is negative, and the product of its dims, zeros aside, fits
/// `i64` even as bytes. So no product of some of its dims can overflow.
#[derive(Clone, Copy)]
pub struct Tensor<'a> {
    pub(super) desc: &'a TensorRef<'a>,
    /// Copied from `desc`, so that what a check found out about it survives any store.
    shape: &'a [i64],
    /// Differs from that of `desc` in an inferred list, which borrows another list's tensors.
    dtype: DType,
    pub(super) elements: i64,
    name: &'static str,
}

/// With a count of this many bits, the bytes of any dtype fit `i64`.
const SURELY_FITTING_BITS: u32 = 59;

impl<'a> Tensor<'a> {
    pub(crate) fn new(
        desc: &'a TensorRef<'a>,
        name: &'static str,
        takes_views: bool,
    ) -> Result<Self> {
        check_shape("shape", desc.shape, desc.dtype, name)?;
        if let Some(shape) = desc.origin_shape {
            check_shape("origin shape", shape, desc.dtype, name)?;
        }
        desc.check_strides(name, takes_views)?;
        Ok(Self::again(desc, desc.dtype, name, takes_views))
    }

    /// The tensor, if it is plainly valid, has no origin shape or strides, and has any `expected` shape.
    /// Checking it all at once is far cheaper where the shape is known.
    #[inline(always)]
    pub(crate) fn usual(
        desc: &'a TensorRef<'a>,
        name: &'static str,
        expected: Option<impl Dims>,
    ) -> Option<Self> {
        let &TensorRef { shape, dtype, origin_shape: None, strides: None, .. } = desc else {
            return unusual();
        };
        let elements = match expected {
            None => positive_product(shape)?,
            Some(expected) if expected.equals(shape) => expected.positive_product()?,
            Some(_) => return unusual(),
        };
        if elements >> SURELY_FITTING_BITS != 0 || shape.len() > MAX_RANK {
            return unusual();
        }
        Some(Self { desc, shape, dtype, elements, name })
    }

    /// For a tensor whose size is known to fit with this dtype.
    pub(super) fn again(
        desc: &'a TensorRef<'a>,
        dtype: DType,
        name: &'static str,
        takes_views: bool,
    ) -> Self {
        let shape =
            if takes_views && desc.strides.is_some() { desc.view_shape() } else { desc.shape };
        Self { desc, shape, dtype, elements: shape.iter().product(), name }
    }

    pub(crate) fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub(crate) fn desc(self) -> TensorRef<'a> {
        TensorRef { dtype: self.dtype, ..*self.desc }
    }

    /// The name of its input or output, for [`Error::refused`].
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The element type.
    pub fn dtype(self) -> DType {
        self.dtype
    }

    /// The storage shape.
    pub fn shape(self) -> &'a [i64] {
        self.shape
    }

    /// The shape before any change of format.
    pub fn origin_shape(self) -> &'a [i64] {
        self.desc.origin_shape.unwrap_or(self.desc.shape)
    }

    /// The storage format.
    pub fn format(self) -> Format {
        self.desc.format
    }

    /// The format before any change of it.
    pub fn origin_format(self) -> Format {
        self.desc.origin_format
    }

    /// The number of dims.
    pub fn rank(self) -> usize {
        self.shape().len()
    }

    /// The length of an axis, of any integer type; −1 is the last.
    ///
    /// # Panics
    ///
    /// If the tensor has no such axis. Declare its `rank`, or check an axis that the caller chooses.
    #[inline]
    #[track_caller]
    pub fn dim(self, axis: impl TryInto<isize> + fmt::Display + Copy) -> i64 {
        #[cold]
        #[track_caller]
        fn missing(name: &str, shape: &[i64], axis: impl fmt::Display) -> ! {
            panic!("`{name}` has the shape {shape:?}, so it has no axis {axis}")
        }
        let Some(dim) = self.find_dim(axis) else { missing(self.name, self.shape, axis) };
        dim
    }

    /// As [`dim`](Self::dim), but an axis that the tensor lacks has length 1, as in broadcasting.
    #[inline]
    pub fn dim_or_one(self, axis: impl TryInto<isize>) -> i64 {
        self.find_dim(axis).unwrap_or(1)
    }

    #[inline]
    fn find_dim(self, axis: impl TryInto<isize>) -> Option<i64> {
        let axis = axis.try_into().ok()?;
        let index =
            if axis < 0 { self.rank().wrapping_add_signed(axis) } else { axis.cast_unsigned() };
        self.shape.get(index).copied()
    }

    /// All dims but the last `count`; none if there are no more.
    #[inline]
    pub fn leading(self, count: usize) -> &'a [i64] {
        &self.shape()[..self.rank().saturating_sub(count)]
    }

    /// The last `count` dims; all if there are no more.
    pub fn trailing(self, count: usize) -> &'a [i64] {
        &self.shape()[self.rank().saturating_sub(count)..]
    }

    /// The number of elements; 1 for a scalar.
    pub fn elements(self) -> i64 {
        self.elements
    }

    /// The product of all dims but the last.
    #[inline]
    pub fn rows(self) -> i64 {
        match *self.leading(1) {
            [a] => a,
            [a, b] => a * b,
            ref dims => dims.iter().product(),
        }
    }

    /// The size in bytes.
    pub fn bytes(self) -> i64 {
        self.dtype.bytes(self.elements)
    }
}

fn check_shape(what: &str, shape: &[i64], dtype: DType, name: &str) -> Result<()> {
    let (rank, bytes) = (shape.len(), dtype.bytes(1).max(1));
    let fault = if rank > MAX_RANK {
        format!("{what} has rank {rank}, but at most {MAX_RANK} is allowed")
    } else if shape.iter().any(|&dim| dim < 0) {
        format!("{what} is {shape:?}, but every dim must be known and not negative")
    } else if shape.iter().try_fold(bytes, |size, &dim| size.checked_mul(dim.max(1))).is_none() {
        format!("{what} is {shape:?}, but its size as {dtype} must be under 2^63 bytes")
    } else {
        return Ok(());
    };
    Err(Error::refused(&[name], fault))
}

/// `float16[4, 1024]`.
impl fmt::Display for Tensor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        TensorRef::new(self.dtype, self.shape).fmt(f)
    }
}

impl fmt::Debug for Tensor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
