//! What `dtype = ...` and `shape = ...` take: one expectation for all tensors of an input or output,
//! or a list with one for each.

use crate::tensor::element::Element;
use crate::tensor::list::ListDTypes;
use crate::{DType, DTypeSet, Dims, HostTensor, StridedTensor, Tensor, TensorList, TensorRef};

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot follow `dtype =`",
    note = "use a `DType`, an array of them, or another input or output"
)]
pub trait ExpectedDTypes<'a>: Copy {
    /// What is allowed for tensor `index`; `None` for anything.
    fn at(self, index: usize) -> Option<DTypeSet>;

    /// The number of tensors that it asks for, if it is a list.
    fn count(self) -> Option<usize> {
        None
    }

    /// The dtypes of an inferred list, if it is a list.
    fn for_list(self) -> Option<ListDTypes<'a>> {
        None
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot follow `shape =`",
    note = "use another input or output, a slice or array of `i64`, a `Shape`, or a pair of these"
)]
pub trait ExpectedShapes<'a>: Copy {
    type Dims: Dims;

    /// The shape of tensor `index`; `None` for any.
    fn at(self, index: usize) -> Option<Self::Dims>;

    /// The tensors that it pairs with, if it is a list.
    fn list(self) -> Option<&'a [TensorRef<'a>]> {
        None
    }
}

/// Stands for a missing `dtype = ...`.
pub const ANY_DTYPE: Option<DType> = None;

/// Stands for a missing `shape = ...`.
pub const ANY_SHAPE: Option<[i64; 0]> = None;

macro_rules! same_dtypes_for_all {
    ($([$($generics:tt)*] $ty:ty => |$this:ident| $set:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, $($generics)*> ExpectedDTypes<'a> for $ty {
            fn at(self, _: usize) -> Option<DTypeSet> {
                let $this = self;
                Some($set.into())
            }
        }
    )*};
}

same_dtypes_for_all! {
    [] DType => |dtype| dtype;
    [const N: usize] [DType; N] => |dtypes| dtypes;
    [const N: usize] &[DType; N] => |dtypes| *dtypes;
    [] Option<DType> => |dtype| dtype?;
    [] &[DType] => |dtypes| dtypes;
    [] DTypeSet => |set| set;
    [] Tensor<'_> => |tensor| tensor.dtype();
    [] HostTensor<'_> => |tensor| tensor.dtype();
    [] StridedTensor<'_> => |tensor| tensor.dtype();
    ['t, T: Element<'t>] Option<T> => |tensor| tensor?.tensor().dtype();
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element<'a>> ExpectedDTypes<'a> for TensorList<'a, T> {
    fn at(self, index: usize) -> Option<DTypeSet> {
        Some(self.get(index)?.tensor().dtype().into())
    }

    fn count(self) -> Option<usize> {
        Some(self.len())
    }

    fn for_list(self) -> Option<ListDTypes<'a>> {
        Some(self.dtypes)
    }
}

#[diagnostic::do_not_recommend]
impl<D: Dims> ExpectedShapes<'_> for D {
    type Dims = D;

    fn at(self, _: usize) -> Option<D> {
        Some(self)
    }
}

#[diagnostic::do_not_recommend]
impl<D: Dims> ExpectedShapes<'_> for Option<D> {
    type Dims = D;

    fn at(self, _: usize) -> Option<D> {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element<'a>> ExpectedShapes<'a> for TensorList<'a, T> {
    type Dims = Tensor<'a>;

    fn at(self, index: usize) -> Option<Tensor<'a>> {
        self.get(index).map(T::tensor)
    }

    fn list(self) -> Option<&'a [TensorRef<'a>]> {
        Some(self.descs)
    }
}
