//! One call as generated code sees it, and the prepared strategies that take it.

use super::input::Input;
use super::setup::Preparation;
use super::{Launch, Output, Signature};
use crate::{Error, Operand, Result, TensorRef};

/// One call: its operands, and where the results go.
#[doc(hidden)]
pub struct Frame<'a> {
    pub operands: Operands<'a>,
    pub(super) data: &'a mut [u8],
    pub(super) launch: &'a mut Launch,
}

/// The inputs and outputs of a call.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Operands<'a> {
    pub(super) inputs: &'a [Operand<'a>],
    pub(super) outputs: &'a [Operand<'a>],
}

impl<'a> Operands<'a> {
    #[inline(always)]
    pub fn input(self, index: usize) -> &'a Operand<'a> {
        self.inputs.get(index).unwrap_or(&Operand::Absent)
    }

    #[inline(always)]
    pub fn output(self, index: usize) -> &'a Operand<'a> {
        self.outputs.get(index).unwrap_or(&Operand::Absent)
    }

    /// Refuses tensors in slots that the operator does not have.
    #[inline(always)]
    pub fn refuse_surplus(self, signature: &Signature) -> Result<()> {
        let fits = self.inputs.len() <= signature.inputs.len()
            && self.outputs.len() <= signature.outputs.len();
        if fits { Ok(()) } else { self.refuse_surplus_tensors(signature) }
    }

    #[cold]
    pub(super) fn refuse_surplus_tensors(self, signature: &Signature) -> Result<()> {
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
}

/// A bound output, as [`Tiler::infer`](super::Tiler::infer) returns it.
pub fn output<'a, T: Input<'a>>(output: T, written: bool) -> Result<Output> {
    let mut tensors = Vec::new();
    output.try_each(|_, tensor| {
        let desc = tensor.desc();
        tensors.push(TensorRef { value: desc.value.filter(|_| T::VALUE_DEPENDENT), ..desc }.into());
        Ok(())
    })?;
    Ok(Output { tensors, written })
}

/// Binds a call as a strategy does, and returns its outputs.
pub type Outputs = Box<dyn Fn(Operands<'_>) -> Result<Vec<Output>> + Send + Sync>;

/// Gives a closure its type, so that it may borrow from its operands.
pub fn outputs(
    bind: impl Fn(Operands<'_>) -> Result<Vec<Output>> + Send + Sync + 'static,
) -> Outputs {
    Box::new(bind)
}

/// A prepared strategy.
pub type Run = Box<dyn Fn(&mut Frame<'_>) -> Result<()> + Send + Sync>;

/// Gives a closure its type, so that it may borrow from its frame.
pub fn run(run: impl Fn(&mut Frame<'_>) -> Result<()> + Send + Sync + 'static) -> Run {
    Box::new(run)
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
