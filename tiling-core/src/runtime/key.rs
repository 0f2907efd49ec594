//! What a plan is cached under.
//!
//! The graph engine's key holds only origin dims and values, and assumes the rest. Ours holds all
//! that a tiling can see, so a hit is never a call that the operator would refuse or tile
//! differently. The engine's key still decides which calls are cached at all.
//!
//! A lookup builds nothing: it hashes the call's input dims and compares the call in place.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::op::{Signature, TensorParam};
use crate::{Operand, OperandDesc, TensorDesc, TensorRef};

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
    /// Whether the graph engine would cache it. An invalid call is never stored, so it cannot hit,
    /// and only a miss has to ask.
    pub(super) fn is_cacheable(&self, signature: &Signature) -> bool {
        let inputs = || tensors(self.inputs, signature.inputs);
        if inputs().count() >= MASK_BITS && inputs().any(|(_, reads_value)| reads_value) {
            return false;
        }
        let mut outputs = tensors(self.outputs, signature.outputs);
        if outputs.any(|(tensor, reads_value)| reads_value && tensor.value.is_none()) {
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

/// Each tensor, and whether the tiling may read its values.
fn tensors<'a>(
    operands: &'a [Operand<'a>],
    params: &'a [TensorParam],
) -> impl Iterator<Item = (&'a TensorRef<'a>, bool)> {
    operands.iter().enumerate().flat_map(|(index, operand)| {
        let reads_value = reads_value(params, index);
        operand.tensors().iter().map(move |tensor| (tensor, reads_value))
    })
}

fn reads_value(params: &[TensorParam], index: usize) -> bool {
    params.get(index).is_some_and(|param| param.value_dependent)
}

/// A call that is looked up, or one that is stored.
pub(super) struct Key<'a> {
    hash: u64,
    form: Form<'a>,
}

enum Form<'a> {
    Request(Request<'a>),
    Stored(Stored),
}

#[derive(PartialEq)]
enum Stored {
    Symbols(Box<[i64]>),
    Tensors { inputs: Vec<OperandDesc>, outputs: Vec<OperandDesc> },
}

impl<'a> Key<'a> {
    /// `valued` lists the inputs whose values the tiling reads.
    #[inline(always)]
    pub(super) fn new(request: Request<'a>, valued: &[usize]) -> Self {
        let mut hasher = FxHasher::default();
        match request.symbols {
            Some(symbols) => symbols.hash(&mut hasher),
            None => {
                for tensor in request.inputs.iter().flat_map(Operand::tensors) {
                    tensor.shape.iter().for_each(|&dim| hasher.write_i64(dim));
                }
                if !valued.is_empty() {
                    hasher.write_u64(hash_values(request.inputs, valued));
                }
            }
        }
        Self { hash: hasher.finish(), form: Form::Request(request) }
    }

    /// The same key, owning what it compares.
    pub(super) fn store(self, signature: &Signature) -> Key<'static> {
        let stored = match self.form {
            Form::Stored(stored) => stored,
            Form::Request(Request { symbols: Some(symbols), .. }) => {
                Stored::Symbols(symbols.into())
            }
            Form::Request(Request { inputs, outputs, .. }) => Stored::Tensors {
                inputs: store(inputs, signature.inputs),
                outputs: store(outputs, signature.outputs),
            },
        };
        Key { hash: self.hash, form: Form::Stored(stored) }
    }
}

#[inline(never)]
fn hash_values(inputs: &[Operand<'_>], valued: &[usize]) -> u64 {
    let mut hasher = FxHasher::default();
    let tensors = valued.iter().filter_map(|&index| inputs.get(index)).flat_map(Operand::tensors);
    let values = tensors.filter_map(|tensor| tensor.value);
    values.filter(|value| value.len() <= MAX_BYTES).for_each(|value| hasher.write(value));
    hasher.finish()
}

/// Leaves out the values that the tiling cannot read, and the absent operands at the end.
fn store(operands: &[Operand<'_>], params: &[TensorParam]) -> Vec<OperandDesc> {
    let present = operands.iter().rposition(|operand| !operand.tensors().is_empty());
    let operand = |(index, operand): (usize, &Operand<'_>)| {
        let tensor = |&tensor: &TensorRef<'_>| {
            let value = tensor.value.filter(|_| reads_value(params, index));
            TensorDesc::from(TensorRef { value, ..tensor })
        };
        operand.tensors().iter().map(tensor).collect()
    };
    operands[..present.map_or(0, |last| last + 1)].iter().enumerate().map(operand).collect()
}

impl Stored {
    #[inline(always)]
    fn matches(&self, request: &Request<'_>) -> bool {
        match (self, request.symbols) {
            (Self::Tensors { inputs, outputs }, None) => {
                same_operands(inputs, request.inputs) && same_operands(outputs, request.outputs)
            }
            (Self::Symbols(stored), Some(symbols)) => same_dims(stored, symbols),
            _ => false,
        }
    }
}

#[inline(always)]
fn same_operands(stored: &[OperandDesc], given: &[Operand<'_>]) -> bool {
    let Some((given, rest)) = given.split_at_checked(stored.len()) else { return false };
    let same = |(stored, given): (&OperandDesc, &Operand<'_>)| match (&stored[..], given) {
        ([stored], Operand::One(given)) => same_tensor(stored, given),
        ([], Operand::Absent) => true,
        _ => same_list(stored, given.tensors()),
    };
    stored.iter().zip(given).all(same) && rest.iter().all(|operand| operand.tensors().is_empty())
}

#[cold]
fn same_list(stored: &[TensorDesc], given: &[TensorRef<'_>]) -> bool {
    stored.len() == given.len() && stored.iter().zip(given).all(|(a, b)| same_tensor(a, b))
}

#[inline(always)]
fn same_tensor(stored: &TensorDesc, given: &TensorRef<'_>) -> bool {
    // Spelled out, so that a new field cannot be forgotten here.
    let &TensorRef { dtype, shape, origin_shape, format, origin_format, value: _ } = given;
    let plain = origin_shape.is_none() && stored.origin_shape.is_none() && stored.value.is_none();
    (stored.dtype, stored.format, stored.origin_format) == (dtype, format, origin_format)
        && same_dims(&stored.shape, shape)
        && (plain || same_origin_and_value(stored, given))
}

#[cold]
fn same_origin_and_value(stored: &TensorDesc, given: &TensorRef<'_>) -> bool {
    let origin = stored.origin_shape.as_ref().unwrap_or(&stored.shape);
    same_dims(origin, given.origin_shape.unwrap_or(given.shape))
        && (stored.value.is_none() || stored.value.as_deref() == given.value)
}

#[inline(always)]
fn same_dims(stored: &[i64], given: &[i64]) -> bool {
    crate::Dims::equals(&stored, given)
}

impl PartialEq for Key<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (&self.form, &other.form) {
            (Form::Request(request), Form::Stored(stored)) => stored.matches(request),
            _ => eq_otherwise(&self.form, &other.form),
        }
    }
}

#[cold]
fn eq_otherwise(a: &Form<'_>, b: &Form<'_>) -> bool {
    match (a, b) {
        (Form::Stored(a), Form::Stored(b)) => a == b,
        (Form::Stored(stored), Form::Request(request))
        | (Form::Request(request), Form::Stored(stored)) => stored.matches(request),
        (Form::Request(_), Form::Request(_)) => unreachable!("a request meets only stored keys"),
    }
}

impl Eq for Key<'_> {}

impl Hash for Key<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}
