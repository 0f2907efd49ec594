//! One call as generated code sees it, and the prepared strategies that take it.

use super::input::Input;
use super::setup::Preparation;
use super::{Launch, Output, Signature};
use crate::{Error, Operand, Result, TensorRef};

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
    #[inline(always)]
    pub fn refuse_surplus(&self, signature: &Signature) -> Result<()> {
        let fits = self.inputs.len() <= signature.inputs.len()
            && self.outputs.len() <= signature.outputs.len();
        if fits { Ok(()) } else { self.refuse_surplus_tensors(signature) }
    }

    #[cold]
    fn refuse_surplus_tensors(&self, signature: &Signature) -> Result<()> {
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
    pub fn report<'t, T: Input<'t>>(&mut self, output: T, written: bool) {
        if let Some(inferred) = &mut self.inferred {
            let mut tensors = Vec::new();
            _ = output.try_each(|_, tensor| {
                let desc = tensor.desc();
                tensors.push(
                    TensorRef { value: desc.value.filter(|_| T::VALUE_DEPENDENT), ..desc }.into(),
                );
                Ok(())
            });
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
