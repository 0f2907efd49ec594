//! The types that an input or output may have, and how each is bound. Generated code calls this.

use super::Arity;
use crate::error::Remedy;
use crate::tensor::dims::{Expected, unusual};
use crate::{Error, HostTensor, Operand, Result, Tensor, TensorList, TensorRef};

/// One tensor of an input or output.
#[diagnostic::on_unimplemented(message = "`{Self}` is not `Tensor` or `HostTensor`")]
#[doc(hidden)]
pub trait Element<'a>: Copy {
    const VALUE_DEPENDENT: bool;

    fn wrap(tensor: Tensor<'a>) -> Self;

    fn tensor(self) -> Tensor<'a>;
}

impl<'a> Element<'a> for Tensor<'a> {
    const VALUE_DEPENDENT: bool = false;

    #[inline(always)]
    fn wrap(tensor: Self) -> Self {
        tensor
    }

    #[inline(always)]
    fn tensor(self) -> Self {
        self
    }
}

impl<'a> Element<'a> for HostTensor<'a> {
    const VALUE_DEPENDENT: bool = true;

    #[inline(always)]
    fn wrap(tensor: Tensor<'a>) -> Self {
        Self { tensor }
    }

    #[inline(always)]
    fn tensor(self) -> Tensor<'a> {
        self.tensor
    }
}

/// A type that an `#[input]` or `#[output]` parameter may have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an input or an output",
    note = "use `Tensor`, `Option<Tensor>` or `TensorList`, or `HostTensor` in their place"
)]
#[doc(hidden)]
pub trait Input<'a>: Copy {
    const ARITY: Arity;
    const VALUE_DEPENDENT: bool;

    fn bind(operand: &'a Operand<'a>, name: &'static str) -> Result<Self>;

    /// A shortcut for `bind` and a check of the shape. `None` means only that both are needed.
    fn bind_usual(
        operand: &'a Operand<'a>,
        name: &'static str,
        shape: impl Expected,
    ) -> Option<Self>;

    fn tensors(self) -> impl Iterator<Item = Tensor<'a>>;
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element<'a>> Input<'a> for T {
    const ARITY: Arity = Arity::Required;
    const VALUE_DEPENDENT: bool = <T as Element>::VALUE_DEPENDENT;

    #[inline(always)]
    fn bind(operand: &'a Operand<'a>, name: &'static str) -> Result<Self> {
        let desc = if let Operand::One(desc) = operand { desc } else { only_one(operand, name)? };
        Ok(T::wrap(Tensor::new(desc, name)?))
    }

    #[inline(always)]
    fn bind_usual(
        operand: &'a Operand<'a>,
        name: &'static str,
        shape: impl Expected,
    ) -> Option<Self> {
        let Operand::One(desc) = operand else { return unusual() };
        Some(T::wrap(Tensor::usual(desc, name, shape)?))
    }

    #[inline(always)]
    fn tensors(self) -> impl Iterator<Item = Tensor<'a>> {
        std::iter::once(self.tensor())
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element<'a>> Input<'a> for Option<T> {
    const ARITY: Arity = Arity::Optional;
    const VALUE_DEPENDENT: bool = <T as Element>::VALUE_DEPENDENT;

    #[inline(always)]
    fn bind(operand: &'a Operand<'a>, name: &'static str) -> Result<Self> {
        match operand {
            Operand::Absent | Operand::List([]) => Ok(None),
            _ => T::bind(operand, name).map(Some),
        }
    }

    #[inline(always)]
    fn bind_usual(
        operand: &'a Operand<'a>,
        name: &'static str,
        shape: impl Expected,
    ) -> Option<Self> {
        match operand {
            Operand::Absent => Some(None),
            _ => T::bind_usual(operand, name, shape).map(Some),
        }
    }

    #[inline(always)]
    fn tensors(self) -> impl Iterator<Item = Tensor<'a>> {
        self.map(T::tensor).into_iter()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element<'a>> Input<'a> for TensorList<'a, T> {
    const ARITY: Arity = Arity::Dynamic;
    const VALUE_DEPENDENT: bool = <T as Element>::VALUE_DEPENDENT;

    #[inline]
    fn bind(operand: &'a Operand<'a>, name: &'static str) -> Result<Self> {
        Self::new(operand.tensors(), name)
    }

    #[inline]
    fn bind_usual(
        operand: &'a Operand<'a>,
        name: &'static str,
        shape: impl Expected,
    ) -> Option<Self> {
        let usual = |desc| Tensor::usual(desc, name, shape).is_some();
        operand.tensors().iter().all(usual).then(|| Self::bind(operand, name).ok())?
    }

    #[inline]
    fn tensors(self) -> impl Iterator<Item = Tensor<'a>> {
        self.iter().map(T::tensor)
    }
}

#[cold]
#[inline(never)]
fn only_one<'a>(operand: &'a Operand<'a>, name: &str) -> Result<&'a TensorRef<'a>> {
    match operand.tensors() {
        [desc] => Ok(desc),
        [] => {
            Err(Error::refused(&[name], "is required, but missing").with_remedy(Some(Remedy::Give)))
        }
        list => Err(Error::refused(
            &[name],
            format_args!("is a list of {}, but must be one tensor", list.len()),
        )),
    }
}
