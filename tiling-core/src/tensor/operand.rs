//! Tensors as a host describes them. Nothing here is checked yet.

use std::fmt;

use crate::{DType, Format};

/// A tensor that borrows its dims and values, so that a call needs no allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TensorRef<'a> {
    /// The element type.
    pub dtype: DType,
    /// The storage shape.
    pub shape: &'a [i64],
    /// The origin shape, where it differs from the storage shape.
    pub origin_shape: Option<&'a [i64]>,
    /// The storage format.
    pub format: Format,
    /// The origin format.
    pub origin_format: Format,
    /// The elements' bytes, if they are in host memory.
    pub value: Option<&'a [u8]>,
    /// If it is a view: the elements from one index to the next, along each axis of the origin shape.
    pub strides: Option<&'a [i64]>,
    /// Where a view starts in its storage, in elements.
    pub offset: i64,
}

impl<'a> TensorRef<'a> {
    /// A tensor of format ND, without values.
    pub const fn new(dtype: DType, shape: &'a [i64]) -> Self {
        let (format, origin_format) = (Format::ND, Format::ND);
        let (origin_shape, value, strides) = (None, None, None);
        Self { dtype, shape, origin_shape, format, origin_format, value, strides, offset: 0 }
    }

    /// This tensor with values, for an input that the tiling reads.
    #[must_use]
    pub const fn with_value(self, value: &'a [u8]) -> Self {
        Self { value: Some(value), ..self }
    }

    /// This tensor as a view, which only a [`StridedTensor`](crate::StridedTensor) takes unless it
    /// is contiguous.
    #[must_use]
    pub const fn with_strides(self, strides: &'a [i64]) -> Self {
        Self { strides: Some(strides), ..self }
    }
}

/// `float16[4, 1024]`.
impl fmt::Display for TensorRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.dtype, self.shape)
    }
}

/// What a call has for one declared input or output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// A tag of its own is one comparison; one folded into the dtype takes five.
#[repr(u8)]
pub enum Operand<'a> {
    /// An optional input that is left out, or an output that is to be inferred.
    Absent,
    /// One tensor.
    One(TensorRef<'a>),
    /// The tensors of a dynamic input or output.
    List(&'a [TensorRef<'a>]),
}

impl<'a> Operand<'a> {
    /// The tensors, however many.
    pub fn tensors(&self) -> &[TensorRef<'a>] {
        match self {
            Self::Absent => &[],
            Self::One(tensor) => std::slice::from_ref(tensor),
            Self::List(tensors) => tensors,
        }
    }
}

impl<'a> From<TensorRef<'a>> for Operand<'a> {
    fn from(tensor: TensorRef<'a>) -> Self {
        Self::One(tensor)
    }
}

/// A [`TensorRef`] that owns its dims and values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TensorDesc {
    /// The element type.
    pub dtype: DType,
    /// The storage shape.
    pub shape: Vec<i64>,
    /// The origin shape, where it differs from the storage shape.
    pub origin_shape: Option<Vec<i64>>,
    /// The storage format.
    pub format: Format,
    /// The origin format.
    pub origin_format: Format,
    /// The elements' bytes, if they are known.
    pub value: Option<Vec<u8>>,
    /// If it is a view: the elements from one index to the next, along each axis of the origin shape.
    pub strides: Option<Vec<i64>>,
    /// Where a view starts in its storage, in elements.
    pub offset: i64,
}

/// An [`Operand`] that owns its tensors: none if it is absent.
pub type OperandDesc = Vec<TensorDesc>;

impl TensorDesc {
    /// A tensor of format ND, without values.
    pub fn new(dtype: DType, shape: impl Into<Vec<i64>>) -> Self {
        Self { shape: shape.into(), ..TensorRef::new(dtype, &[]).into() }
    }

    /// The same tensor, borrowed.
    pub fn to_ref(&self) -> TensorRef<'_> {
        TensorRef {
            dtype: self.dtype,
            shape: &self.shape,
            origin_shape: self.origin_shape.as_deref(),
            format: self.format,
            origin_format: self.origin_format,
            value: self.value.as_deref(),
            strides: self.strides.as_deref(),
            offset: self.offset,
        }
    }
}

impl From<TensorRef<'_>> for TensorDesc {
    fn from(tensor: TensorRef<'_>) -> Self {
        Self {
            dtype: tensor.dtype,
            shape: tensor.shape.to_vec(),
            origin_shape: tensor.origin_shape.map(<[i64]>::to_vec),
            format: tensor.format,
            origin_format: tensor.origin_format,
            value: tensor.value.map(<[u8]>::to_vec),
            strides: tensor.strides.map(<[i64]>::to_vec),
            offset: tensor.offset,
        }
    }
}

impl fmt::Display for TensorDesc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_ref().fmt(f)
    }
}
