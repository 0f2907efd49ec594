//! The types that an input or output may have, and how each is bound. Generated code calls this.

use super::Arity;
use super::expected::ExpectedShapes;
use crate::error::Remedy;
use crate::tensor::dims::unusual;
use crate::tensor::element::Element;
use crate::tensor::list::ListDTypes;
use crate::{Error, Operand, Result, Tensor, TensorList, TensorRef};

/// A type that an `#[input]` or `#[output]` parameter may have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an input or an output",
    note = "use `Tensor`, `Option<Tensor>` or `TensorList`, or `HostTensor` in their place"
)]
#[doc(hidden)]
pub trait Input<'a>: Copy {
    const ARITY: Arity;
    const VALUE_DEPENDENT: bool;
    const TAKES_VIEWS: bool;

    fn bind(operand: &'a Operand<'a>, name: &'static str) -> Result<Self>;

    /// A shortcut for `bind` and a check of the shape. `None` means only that both are needed.
    fn bind_usual<'e>(
        operand: &'a Operand<'a>,
        name: &'static str,
        shapes: impl ExpectedShapes<'e>,
    ) -> Option<Self>;

    /// Binds as many tensors as `ARITY` allows, unchecked, for a rule that reads only what is known.
    fn assume(tensors: &'a [TensorRef<'a>], name: &'static str) -> Self;

    /// For a list that is left out: these tensors with these dtypes.
    fn infer_list(
        _: &'a [TensorRef<'a>],
        _: ListDTypes<'a>,
        _name: &'static str,
    ) -> Option<Result<Self>> {
        None
    }

    /// Says again what the optimiser cannot see through a call: that the name is a constant.
    fn named(self, name: &'static str) -> Self;

    fn count(self) -> usize;

    /// Checks each tensor, by its index. An error says which one of a list it is about.
    fn try_each(self, check: impl FnMut(usize, Tensor<'a>) -> Result<()>) -> Result<()>;
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element<'a>> Input<'a> for T {
    const ARITY: Arity = Arity::Required;
    const VALUE_DEPENDENT: bool = <T as Element>::VALUE_DEPENDENT;
    const TAKES_VIEWS: bool = <T as Element>::TAKES_VIEWS;

    fn bind(operand: &'a Operand<'a>, name: &'static str) -> Result<Self> {
        Ok(T::wrap(Tensor::new(
            only_one(operand.tensors(), name)?,
            name,
            <T as Element>::TAKES_VIEWS,
        )?))
    }

    #[inline(always)]
    fn bind_usual<'e>(
        operand: &'a Operand<'a>,
        name: &'static str,
        shapes: impl ExpectedShapes<'e>,
    ) -> Option<Self> {
        let (Operand::One(desc), None) = (operand, shapes.list()) else { return unusual() };
        Some(T::wrap(Tensor::usual(desc, name, shapes.at(0))?))
    }

    fn assume(tensors: &'a [TensorRef<'a>], name: &'static str) -> Self {
        <Option<T>>::assume(tensors, name).expect("a required tensor is there")
    }

    fn named(self, name: &'static str) -> Self {
        T::wrap(self.tensor().named(name))
    }

    fn count(self) -> usize {
        1
    }

    #[inline(always)]
    fn try_each(self, mut check: impl FnMut(usize, Tensor<'a>) -> Result<()>) -> Result<()> {
        check(0, self.tensor())
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element<'a>> Input<'a> for Option<T> {
    const ARITY: Arity = Arity::Optional;
    const VALUE_DEPENDENT: bool = <T as Element>::VALUE_DEPENDENT;
    const TAKES_VIEWS: bool = <T as Element>::TAKES_VIEWS;

    fn bind(operand: &'a Operand<'a>, name: &'static str) -> Result<Self> {
        match operand {
            Operand::Absent | Operand::List([]) => Ok(None),
            _ => T::bind(operand, name).map(Some),
        }
    }

    #[inline(always)]
    fn bind_usual<'e>(
        operand: &'a Operand<'a>,
        name: &'static str,
        shapes: impl ExpectedShapes<'e>,
    ) -> Option<Self> {
        match (operand, shapes.list()) {
            (Operand::Absent, None) => Some(None),
            _ => T::bind_usual(operand, name, shapes).map(Some),
        }
    }

    fn assume(tensors: &'a [TensorRef<'a>], name: &'static str) -> Self {
        TensorList::assumed(tensors, name).get(0)
    }

    fn named(self, name: &'static str) -> Self {
        self.map(|it| it.named(name))
    }

    fn count(self) -> usize {
        self.is_some().into()
    }

    #[inline(always)]
    fn try_each(self, check: impl FnMut(usize, Tensor<'a>) -> Result<()>) -> Result<()> {
        match self {
            Some(element) => element.try_each(check),
            None => Ok(()),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element<'a>> Input<'a> for TensorList<'a, T> {
    const ARITY: Arity = Arity::Dynamic;
    const VALUE_DEPENDENT: bool = <T as Element>::VALUE_DEPENDENT;
    const TAKES_VIEWS: bool = {
        assert!(!<T as Element>::TAKES_VIEWS, "a `TensorList` cannot hold `StridedTensor`s");
        false
    };

    fn bind(operand: &'a Operand<'a>, name: &'static str) -> Result<Self> {
        Self::new(operand.tensors(), ListDTypes::Of(operand.tensors()), name)
    }

    fn bind_usual<'e>(
        operand: &'a Operand<'a>,
        name: &'static str,
        shapes: impl ExpectedShapes<'e>,
    ) -> Option<Self> {
        let descs = operand.tensors();
        let paired = shapes.list().is_none_or(|list| list.len() == descs.len());
        if paired { Self::usual(descs, name, |index| shapes.at(index)) } else { None }
    }

    fn assume(tensors: &'a [TensorRef<'a>], name: &'static str) -> Self {
        Self::assumed(tensors, name)
    }

    fn infer_list(
        descs: &'a [TensorRef<'a>],
        dtypes: ListDTypes<'a>,
        name: &'static str,
    ) -> Option<Result<Self>> {
        (!<T as Element>::VALUE_DEPENDENT).then(|| Self::new(descs, dtypes, name))
    }

    fn named(self, _: &'static str) -> Self {
        self
    }

    fn count(self) -> usize {
        self.len()
    }

    fn try_each(self, mut check: impl FnMut(usize, Tensor<'a>) -> Result<()>) -> Result<()> {
        self.iter().enumerate().try_for_each(|(index, element)| {
            check(index, element.tensor()).map_err(|error| error.in_list(index))
        })
    }
}

pub(crate) fn only_one<'t, T>(tensors: &'t [T], name: &str) -> Result<&'t T> {
    match tensors {
        [tensor] => Ok(tensor),
        [] => {
            Err(Error::refused(&[name], "is required, but missing").with_remedy(Remedy::Count(1)))
        }
        list => Err(Error::refused(
            &[name],
            format_args!("is a list of {}, but must be one tensor", list.len()),
        )),
    }
}
