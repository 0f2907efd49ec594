//! What a list or an `Option` of tensors may hold.

use super::{HostTensor, StridedTensor, Tensor};

/// One tensor of an input or output.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Tensor`, `HostTensor` or `StridedTensor`"
)]
#[doc(hidden)]
pub trait Element<'a>: Copy {
    const VALUE_DEPENDENT: bool;
    const TAKES_VIEWS: bool = false;

    fn wrap(tensor: Tensor<'a>) -> Self;

    fn tensor(self) -> Tensor<'a>;
}

impl<'a> Element<'a> for Tensor<'a> {
    const VALUE_DEPENDENT: bool = false;

    fn wrap(tensor: Self) -> Self {
        tensor
    }

    fn tensor(self) -> Self {
        self
    }
}

impl<'a> Element<'a> for HostTensor<'a> {
    const VALUE_DEPENDENT: bool = true;

    fn wrap(tensor: Tensor<'a>) -> Self {
        Self { tensor }
    }

    fn tensor(self) -> Tensor<'a> {
        self.tensor
    }
}

impl<'a> Element<'a> for StridedTensor<'a> {
    const VALUE_DEPENDENT: bool = false;
    const TAKES_VIEWS: bool = true;

    fn wrap(tensor: Tensor<'a>) -> Self {
        Self { tensor }
    }

    fn tensor(self) -> Tensor<'a> {
        self.tensor
    }
}
