//! What a plan is cached under.
//!
//! The graph engine's key holds only origin dims and values, and assumes the rest. Ours holds all
//! that a tiling can see, so a hit is never a call that the operator would refuse or tile
//! differently. The engine's key still decides which calls are cached at all.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::op::{Signature, TensorParam};
use crate::{Dims, Operand, TensorDesc, TensorRef};

/// The longest key of the graph engine, in bytes.
const MAX_BYTES: usize = 8192;

/// A dim, a symbol and a separator all take this much of it.
const WORD: usize = 8;

/// The graph engine marks value-dependent inputs in a mask of this many bits.
const MASK_BITS: usize = 64;

/// One call of a node.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) inputs: &'a [Operand<'a>],
    pub(super) outputs: &'a [Operand<'a>],
    /// If given, they stand for the tensors.
    pub(super) symbols: Option<&'a [i64]>,
}

impl Request<'_> {
    /// A hash of what usually varies: the inputs' dims, and the values that the tiling reads.
    pub(super) fn hash(self, signature: &Signature) -> u64 {
        if let Some(symbols) = self.symbols {
            return hash_dims(FxHasher::default(), symbols).finish();
        }
        let mut hasher = FxHasher::default();
        for (index, operand) in self.inputs.iter().enumerate() {
            for tensor in operand.tensors() {
                hasher = hash_dims(hasher, tensor.shape);
                if let Some(value) = tensor.value.filter(|_| reads_value(signature.inputs, index)) {
                    hasher.write(&value[..value.len().min(MAX_BYTES)]);
                }
            }
        }
        hasher.finish()
    }

    /// Whether the graph engine would cache it. An invalid call is never stored, so it cannot hit,
    /// and only a miss has to ask.
    pub(super) fn is_cacheable(&self, signature: &Signature) -> bool {
        let inputs =
            || tensors(self.inputs).map(|(at, it)| (it, reads_value(signature.inputs, at)));
        if inputs().count() >= MASK_BITS && inputs().any(|(_, reads_value)| reads_value) {
            return false;
        }
        if tensors(self.outputs)
            .any(|(at, it)| reads_value(signature.outputs, at) && it.value.is_none())
        {
            return false;
        }
        let bytes = match self.symbols {
            Some(symbols) => Some((symbols.len() + 1) * WORD),
            None => inputs().try_fold(0usize, |bytes, (tensor, reads_value)| {
                let dims = tensor.origin_shape.unwrap_or(tensor.shape).len();
                let value = if reads_value { tensor.value?.len() + WORD } else { 0 };
                bytes.checked_add((dims + 1) * WORD)?.checked_add(value)
            }),
        };
        bytes.is_some_and(|bytes| (1..=MAX_BYTES).contains(&bytes))
    }
}

/// Each tensor, with the position of its operand.
fn tensors<'a>(operands: &'a [Operand<'a>]) -> impl Iterator<Item = (usize, &'a TensorRef<'a>)> {
    let each = |(position, operand): (usize, &'a Operand<'a>)| {
        operand.tensors().iter().map(move |tensor| (position, tensor))
    };
    operands.iter().enumerate().flat_map(each)
}

fn reads_value(params: &[TensorParam], index: usize) -> bool {
    params.get(index).is_some_and(|param| param.value_dependent)
}

fn hash_dims(mut hasher: FxHasher, dims: &[i64]) -> FxHasher {
    dims.iter().for_each(|&dim| hasher.write_i64(dim));
    hasher
}

/// A call that a plan is stored under.
pub(super) enum Key {
    Symbols(Box<[i64]>),
    Tensors { inputs: Side, outputs: Side },
}

impl Key {
    pub(super) fn new(request: Request<'_>, signature: &Signature) -> Self {
        match request.symbols {
            Some(symbols) => Self::Symbols(symbols.into()),
            None => Self::Tensors {
                inputs: Side::new(request.inputs, signature.inputs),
                outputs: Side::new(request.outputs, signature.outputs),
            },
        }
    }

    #[inline]
    pub(super) fn matches(&self, request: Request<'_>) -> bool {
        match (self, request.symbols) {
            (Self::Tensors { inputs, outputs }, None) => {
                inputs.matches(request.inputs) && outputs.matches(request.outputs)
            }
            (Self::Symbols(stored), Some(symbols)) => symbols.equals(stored),
            _ => false,
        }
    }
}

/// The input or output tensors of a call, each with the position of its operand, and without values
/// that the tiling cannot read. So a missing operand is an absent one, and a list of one is a tensor.
pub(super) struct Side(Box<[(usize, TensorDesc)]>);

impl Side {
    fn new(operands: &[Operand<'_>], params: &[TensorParam]) -> Self {
        let stored = |(position, &tensor): (usize, &TensorRef<'_>)| {
            let value = tensor.value.filter(|_| reads_value(params, position));
            (position, TensorRef { value, ..tensor }.into())
        };
        Self(tensors(operands).map(stored).collect())
    }

    fn matches(&self, operands: &[Operand<'_>]) -> bool {
        let mut stored = self.0.iter();
        for (position, operand) in operands.iter().enumerate() {
            for given in operand.tensors() {
                match stored.next() {
                    Some((at, tensor)) if *at == position && same_tensor(tensor, given) => {}
                    _ => return false,
                }
            }
        }
        stored.next().is_none()
    }
}

fn same_tensor(stored: &TensorDesc, given: &TensorRef<'_>) -> bool {
    // Spelled out, so that a new field cannot be forgotten here.
    let &TensorRef { dtype, shape, origin_shape, format, origin_format, value, strides, offset } =
        given;
    (stored.dtype, stored.format, stored.origin_format) == (dtype, format, origin_format)
        && shape.equals(&stored.shape)
        && match (stored.origin_shape.as_deref(), origin_shape) {
            (None, None) => true,
            (ours, theirs) => ours.unwrap_or(shape) == theirs.unwrap_or(shape),
        }
        && (stored.strides.as_deref(), stored.offset) == (strides, offset)
        && (stored.value.is_none() || stored.value.as_deref() == value)
}
