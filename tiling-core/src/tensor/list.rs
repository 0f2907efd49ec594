//! The tensors of a dynamic input or output.

use std::fmt;
use std::marker::PhantomData;

use super::element::Element;
use super::{Dims, Tensor, TensorRef};
use crate::{DType, Result};

/// A dynamic input or output: any number of [`Tensor`]s, or of [`HostTensor`](crate::HostTensor)s.
#[derive(Clone, Copy)]
pub struct TensorList<'a, T = Tensor<'a>> {
    pub(crate) descs: &'a [TensorRef<'a>],
    pub(crate) dtypes: ListDTypes<'a>,
    name: &'static str,
    element: PhantomData<T>,
}

/// The dtypes of a list. An inferred one borrows its shapes from another, so that it needs no memory.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum ListDTypes<'a> {
    All(DType),
    Of(&'a [TensorRef<'a>]),
}

impl ListDTypes<'_> {
    fn at(self, index: usize) -> DType {
        match self {
            Self::All(dtype) => dtype,
            Self::Of(tensors) => tensors[index].dtype,
        }
    }
}

impl<'a, T: Element<'a>> TensorList<'a, T> {
    /// `dtypes` has one for each of `descs`.
    pub(crate) fn new(
        descs: &'a [TensorRef<'a>],
        dtypes: ListDTypes<'a>,
        name: &'static str,
    ) -> Result<Self> {
        for (index, &desc) in descs.iter().enumerate() {
            let desc = TensorRef { dtype: dtypes.at(index), ..desc };
            Tensor::new(&desc, name, false).map_err(|error| error.in_list(index))?;
        }
        Ok(Self { descs, dtypes, name, element: PhantomData })
    }

    /// The list, if [`Tensor::usual`] takes each tensor with the shape `expected` at its index.
    pub(crate) fn usual<D: Dims>(
        descs: &'a [TensorRef<'a>],
        name: &'static str,
        expected: impl Fn(usize) -> Option<D>,
    ) -> Option<Self> {
        for (index, desc) in descs.iter().enumerate() {
            Tensor::usual(desc, name, expected(index))?;
        }
        Some(Self::assumed(descs, name))
    }

    /// The list, unchecked.
    pub(crate) fn assumed(descs: &'a [TensorRef<'a>], name: &'static str) -> Self {
        Self { descs, dtypes: ListDTypes::Of(descs), name, element: PhantomData }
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
        (index < self.len()).then(|| self.at(index))
    }

    /// The tensors, in order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + Clone {
        (0..self.len()).map(move |index| self.at(index))
    }

    fn at(self, index: usize) -> T {
        T::wrap(Tensor::again(&self.descs[index], self.dtypes.at(index), self.name, T::TAKES_VIEWS))
    }
}

impl<'a, T: Element<'a>> fmt::Debug for TensorList<'a, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(T::tensor)).finish()
    }
}
