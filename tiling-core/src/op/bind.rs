//! From a call's operands to a tiling's checked arguments. Generated code calls all of this.

use super::setup::Preparation;
use super::{Arity, Launch, Output, Signature};
use crate::error::Remedy;
use crate::tensor::shape::{Expected, unusual};
use crate::{Error, HostTensor, Operand, Result, Tensor, TensorList, TensorRef};

/// One call: its operands, and where the results go.
#[doc(hidden)]
pub struct Frame<'a> {
    pub(super) inputs: &'a [Operand<'a>],
    pub(super) outputs: &'a [Operand<'a>],
    pub(super) data: &'a mut [u8],
    pub(super) launch: &'a mut Launch,
    /// If set, the call only infers: it leaves its outputs here and makes no plan.
    pub(super) inferred: Option<&'a mut Vec<Output>>,
}

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn input(&self, index: usize) -> &'a Operand<'a> {
        self.inputs.get(index).unwrap_or(&Operand::Absent)
    }

    #[inline(always)]
    pub fn output(&self, index: usize) -> &'a Operand<'a> {
        self.outputs.get(index).unwrap_or(&Operand::Absent)
    }

    /// The rank of the first input, if the call lists all operands and is to make a plan.
    #[inline(always)]
    pub fn usual_rank(&self, inputs: usize, outputs: usize) -> Option<usize> {
        if self.inputs.len() != inputs || self.outputs.len() != outputs {
            return None;
        }
        match self.inputs {
            [Operand::One(first), ..] if !self.only_infers() => Some(first.shape.len()),
            _ => None,
        }
    }

    /// Refuses tensors in slots that the operator does not have.
    pub fn refuse_surplus(&self, signature: &Signature) -> Result<()> {
        let Signature { name, inputs, outputs, .. } = signature;
        for (side, operands, max) in
            [("inputs", self.inputs, inputs.len()), ("outputs", self.outputs, outputs.len())]
        {
            let surplus = operands.iter().skip(max).any(|operand| !operand.tensors().is_empty());
            if surplus && !signature.takes_anything() {
                let count = operands.len();
                return Err(Error::refused(
                    &[side],
                    format_args!("there are {count}, but {name} has {max}"),
                ));
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn only_infers(&self) -> bool {
        self.inferred.is_some()
    }

    #[cold]
    #[inline(never)]
    pub fn report<'t>(&mut self, output: impl Input<'t>, written: bool) {
        if let Some(inferred) = &mut self.inferred {
            let tensors = output.tensors().map(|tensor| tensor.desc().into()).collect();
            inferred.push(Output { tensors, written });
        }
    }
}

/// A prepared strategy.
pub type Run = Box<dyn Fn(&mut Frame<'_>) -> Result<()> + Send + Sync>;

/// Gives a closure its type, so that it may borrow from its frame.
pub fn run(run: impl Fn(&mut Frame<'_>) -> Result<()> + Send + Sync + 'static) -> Run {
    Box::new(run)
}

/// Runs the general path as a function of its own, so that it costs the usual one no registers.
#[inline(never)]
pub fn apart(general: impl FnOnce() -> Result<()>) -> Result<()> {
    general()
}

/// The arguments struct that an operator's strategies share.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an operator's arguments",
    note = "put `#[op_args(Operator)]` on its definition"
)]
#[doc(hidden)]
pub trait Args {
    const SIGNATURE: &'static Signature;

    type Bound<'a>;

    fn prepare(
        preparation: &mut Preparation<'_>,
        strategy: impl Fn(&Self::Bound<'_>, &mut Frame<'_>) -> Result<()> + Send + Sync + 'static,
    ) -> Result<Run>;
}

/// One tensor of an input or output.
#[diagnostic::on_unimplemented(message = "`{Self}` is not `Tensor` or `HostTensor`")]
#[doc(hidden)]
pub trait Element<'a>: Copy {
    const VALUE_DEPENDENT: bool;

    fn wrap(tensor: Tensor<'a>, name: &'static str) -> Self;

    fn tensor(self) -> Tensor<'a>;
}

impl<'a> Element<'a> for Tensor<'a> {
    const VALUE_DEPENDENT: bool = false;

    #[inline(always)]
    fn wrap(tensor: Self, _: &'static str) -> Self {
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
    fn wrap(tensor: Tensor<'a>, name: &'static str) -> Self {
        Self { tensor, name }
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
        Ok(T::wrap(Tensor::new(desc, name)?, name))
    }

    #[inline(always)]
    fn bind_usual(
        operand: &'a Operand<'a>,
        name: &'static str,
        shape: impl Expected,
    ) -> Option<Self> {
        let Operand::One(desc) = operand else { return unusual() };
        Some(T::wrap(Tensor::usual(desc, shape)?, name))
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
        let usual = |desc| Tensor::usual(desc, shape).is_some();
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
