//! One call as generated code sees it, and the prepared strategies that take it.

use super::input::Input;
use super::setup::Preparation;
use super::{Launch, Signature};
use crate::{Error, Operand, OperandDesc, Result, TensorRef};

/// One call: its operands, and where the results go.
#[doc(hidden)]
pub struct Frame<'a> {
    pub operands: Operands<'a>,
    pub(crate) data: &'a mut [u8],
    pub(crate) launch: &'a mut Launch,
    /// Which of the tiling's structs it wrote to `data`.
    pub(crate) position: usize,
}

/// The inputs and outputs of a call.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Operands<'a> {
    pub(crate) inputs: &'a [Operand<'a>],
    pub(crate) outputs: &'a [Operand<'a>],
}

impl<'a> Operands<'a> {
    /// One operand for each of the `I` inputs and `O` outputs that `signature` declares.
    #[inline(always)]
    pub fn declared<const I: usize, const O: usize>(
        self,
        signature: &Signature,
        room: &'a mut Option<([Operand<'a>; I], [Operand<'a>; O])>,
    ) -> Result<(&'a [Operand<'a>; I], &'a [Operand<'a>; O])> {
        if let (Ok(inputs), Ok(outputs)) = (self.inputs.try_into(), self.outputs.try_into()) {
            return Ok((inputs, outputs));
        }
        let (inputs, outputs) = room.insert((
            padded(signature, "inputs", self.inputs)?,
            padded(signature, "outputs", self.outputs)?,
        ));
        Ok((inputs, outputs))
    }
}

/// Operands that are missing at the end are absent, and those beyond the end must be.
#[cold]
fn padded<'a, const N: usize>(
    signature: &Signature,
    side: &str,
    given: &[Operand<'a>],
) -> Result<[Operand<'a>; N]> {
    let has_surplus = given.iter().skip(N).any(|operand| !operand.tensors().is_empty());
    if has_surplus && !signature.takes_anything() {
        let (count, name) = (given.len(), signature.name);
        return Err(Error::refused(&[side], format_args!("there are {count}, but {name} has {N}")));
    }
    Ok(std::array::from_fn(|index| given.get(index).copied().unwrap_or(Operand::Absent)))
}

/// An output of a call: as given, or else as inferred.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Its tensors.
    pub tensors: OperandDesc,
    /// Whether the kernel writes it for these arguments.
    pub written: bool,
}

/// A bound output, as [`Tiler::infer`](crate::op::Tiler::infer) returns it.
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
