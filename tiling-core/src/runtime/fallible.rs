//! Tiling whose refusal is an answer.

use super::key::Request;
use super::node::Failure;
use super::{Node, Tiled};
use crate::{Error, ErrorKind, Operand, Result};

/// A node whose operator may refuse, so that the graph takes another branch. See
/// [`Node::fallible`].
#[derive(Debug)]
pub struct FallibleNode(pub(super) Node);

/// What the tiling of a [`FallibleNode`] said.
#[derive(Clone, Debug)]
#[must_use]
pub enum Outcome<'a> {
    /// It made a plan.
    Tiled(Tiled<'a>),
    /// It refused the call.
    Refused(Error),
}

impl<'a> Outcome<'a> {
    fn of(served: Result<Tiled<'a>, Failure>) -> Result<Self> {
        match served {
            Ok(tiled) => Ok(Self::Tiled(tiled)),
            Err(Failure::Tiling(error)) if error.kind() == ErrorKind::Refused => {
                Ok(Self::Refused(error))
            }
            Err(failure) => Err(failure.into()),
        }
    }

    /// The graph engine's status output: 0 for a plan, 1 for a refusal.
    pub fn status(&self) -> u32 {
        matches!(self, Self::Refused(_)).into()
    }
}

impl FallibleNode {
    /// As [`Node::tile`], with the operator's refusal as an outcome.
    ///
    /// # Errors
    ///
    /// If the operator has a bug, or the runtime cannot finish its plan: a workspace overflows, or
    /// an appendix exceeds the capacity.
    pub fn tile(&mut self, inputs: &[Operand<'_>], outputs: &[Operand<'_>]) -> Result<Outcome<'_>> {
        Outcome::of(self.0.serve(Request { inputs, outputs, symbols: None }))
    }

    /// As [`Node::tile_symbolic`], with the operator's refusal as an outcome.
    ///
    /// # Errors
    ///
    /// As [`tile`](Self::tile).
    pub fn tile_symbolic(
        &mut self,
        symbols: &[i64],
        inputs: &[Operand<'_>],
        outputs: &[Operand<'_>],
    ) -> Result<Outcome<'_>> {
        Outcome::of(self.0.serve(Request { inputs, outputs, symbols: Some(symbols) }))
    }
}
