//! The operator of a case, whose names and order its arguments have.

use tiling_core::op::{Operator, Registry, Setup};
use tiling_core::{Call, Error, OperandDesc, Result};
use tiling_header::opdef::{Config, OpDef};

use crate::plan::FullCall;

#[derive(Clone, Copy)]
pub(super) enum Callee<'a> {
    Linked(&'static Operator),
    Defined(&'a OpDef, &'a Config),
}

#[derive(Clone, Copy)]
pub(super) enum Side {
    Inputs,
    Outputs,
}

/// A call of the linked operator, and of the definition if there is one.
pub(super) type Called = (Result<Call>, Option<FullCall>);

impl<'a> Callee<'a> {
    pub(super) fn name(self) -> &'a str {
        match self {
            Self::Linked(operator) => operator.name(),
            Self::Defined(definition, _) => &definition.name,
        }
    }

    /// The names of the inputs or the outputs.
    pub(super) fn tensors(self, side: Side) -> impl Iterator<Item = &'a str> {
        (0..).map_while(move |index| match (self, side) {
            (Self::Linked(it), Side::Inputs) => Some(it.signature().inputs.get(index)?.name),
            (Self::Linked(it), Side::Outputs) => Some(it.signature().outputs.get(index)?.name),
            (Self::Defined(_, it), Side::Inputs) => Some(&it.inputs.get(index)?.name),
            (Self::Defined(_, it), Side::Outputs) => Some(&it.outputs.get(index)?.name),
        })
    }

    /// The names of the attrs.
    pub(super) fn attrs(self) -> impl Iterator<Item = &'a str> {
        (0..).map_while(move |index| match self {
            Self::Linked(operator) => Some(operator.signature().attrs.get(index)?.name),
            Self::Defined(definition, _) => Some(&definition.attrs.get(index)?.name),
        })
    }

    pub(super) fn blame(self, side: Side, index: usize, error: Error) -> Error {
        let all = if matches!(side, Side::Inputs) { "inputs" } else { "outputs" };
        error.blame(&[self.tensors(side).nth(index).unwrap_or(all)])
    }

    pub(super) fn call(
        self,
        setup: Setup,
        inputs: Vec<OperandDesc>,
        outputs: Vec<OperandDesc>,
    ) -> Result<Called> {
        let (operator, defined) = match self {
            Self::Linked(operator) => (Ok(operator), None),
            Self::Defined(definition, config) => {
                let tensors = [inputs.clone(), outputs.clone()];
                let call = FullCall::defined(definition, config, setup.clone(), tensors)?;
                (Registry::linked().and_then(|all| all.find(&definition.name)), Some(call))
            }
        };
        let call = operator.map(|operator| {
            let mut call = Call::of(operator, setup);
            (call.inputs, call.outputs) = (inputs, outputs);
            call
        });
        Ok((call, defined))
    }
}
