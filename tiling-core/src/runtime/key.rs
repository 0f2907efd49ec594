//! What a plan is cached under.
//!
//! The graph engine's key holds only origin dims and values, and assumes the rest. Ours holds all
//! that a tiling can see, so a hit is never a call that the operator would refuse or tile
//! differently. The engine's key still decides which calls are cached at all.
//!
//! A lookup builds nothing: it hashes the call's input dims and compares the call in place.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::op::{Signature, TensorParam};
use crate::{DType, Dims, Operand, OperandDesc, TensorDesc, TensorRef};

/// The longest key of the graph engine, in bytes.
const MAX_BYTES: usize = 8192;

/// A dim, a symbol and a separator all take this much of it.
const WORD: usize = 8;

/// The graph engine marks value-dependent inputs in a mask of this many bits.
const MASK_BITS: usize = 64;

/// Up to this rank, dims are visited without a loop, whose set-up would cost more than they do.
const UNROLLED: usize = 4;

/// One call of a node.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) inputs: &'a [Operand<'a>],
    pub(super) outputs: &'a [Operand<'a>],
    /// If given, they stand for the tensors.
    pub(super) symbols: Option<&'a [i64]>,
}

impl Request<'_> {
    /// A hash of what usually varies: the inputs' dims, and the values of those listed in `valued`.
    #[inline(always)]
    pub(super) fn hash(self, valued: &[usize]) -> u64 {
        if let Some(symbols) = self.symbols {
            return with_dims(FxHasher::default(), symbols).finish();
        }
        let mut hasher = FxHasher::default();
        for operand in self.inputs {
            hasher = match operand {
                Operand::One(tensor) => with_dims(hasher, tensor.shape),
                other => with_list(hasher, other),
            };
        }
        if valued.is_empty() { hasher } else { with_values(hasher, self.inputs, valued) }.finish()
    }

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

#[inline(always)]
fn with_dims(mut hasher: FxHasher, dims: &[i64]) -> FxHasher {
    for axis in 0..UNROLLED {
        let Some(&dim) = dims.get(axis) else { return hasher };
        hasher.write_i64(dim);
    }
    if dims.len() == UNROLLED { hasher } else { with_more_dims(hasher, &dims[UNROLLED..]) }
}

#[cold]
#[inline(never)]
fn with_more_dims(mut hasher: FxHasher, dims: &[i64]) -> FxHasher {
    dims.iter().for_each(|&dim| hasher.write_i64(dim));
    hasher
}

/// Out of line, so that the caller tells one tensor from the rest by a single comparison.
#[inline(never)]
fn with_list(hasher: FxHasher, operand: &Operand<'_>) -> FxHasher {
    operand.tensors().iter().map(|tensor| tensor.shape).fold(hasher, with_dims)
}

#[cold]
fn with_values(mut hasher: FxHasher, inputs: &[Operand<'_>], valued: &[usize]) -> FxHasher {
    let tensors = valued.iter().filter_map(|&index| inputs.get(index)).flat_map(Operand::tensors);
    let values = tensors.filter_map(|tensor| tensor.value);
    values.filter(|value| value.len() <= MAX_BYTES).for_each(|value| hasher.write(value));
    hasher
}

/// A call that a plan is stored under.
pub(super) enum Key {
    Symbols(Box<[i64]>),
    Tensors { inputs: Box<[Slot]>, outputs: Box<[Slot]> },
}

impl Key {
    pub(super) fn new(request: Request<'_>, signature: &Signature) -> Self {
        let slots = |operands: &[Operand<'_>], params| {
            let slot = |(index, operand)| Slot::new(operand, reads_value(params, index));
            operands.iter().enumerate().map(slot).collect()
        };
        match request.symbols {
            Some(symbols) => Self::Symbols(symbols.into()),
            None => Self::Tensors {
                inputs: slots(request.inputs, signature.inputs),
                outputs: slots(request.outputs, signature.outputs),
            },
        }
    }

    #[inline(always)]
    pub(super) fn matches(&self, request: Request<'_>) -> bool {
        match (self, request.symbols) {
            (Self::Tensors { inputs, outputs }, None) => {
                (plainly_equal(inputs, request.inputs) || equal(inputs, request.inputs))
                    && (plainly_equal(outputs, request.outputs) || equal(outputs, request.outputs))
            }
            (Self::Symbols(stored), Some(symbols)) => symbols.equals(stored),
            _ => false,
        }
    }
}

/// One operand of a stored call, in one cache line.
#[repr(align(64))]
pub(super) struct Slot {
    /// Without the values that the tiling cannot read.
    tensors: OperandDesc,
    /// Set for one tensor with no origin shape and no values, as most operands are. With the next
    /// two, it then repeats that tensor in a form that is quick to compare.
    dtype: Option<DType>,
    formats: u64,
    shape: Box<[i64]>,
}

impl Slot {
    fn new(operand: &Operand<'_>, reads_value: bool) -> Self {
        let store = |&tensor: &TensorRef<'_>| {
            TensorRef { value: tensor.value.filter(|_| reads_value), ..tensor }.into()
        };
        let tensors = operand.tensors().iter().map(store).collect();
        match operand.tensors() {
            [tensor] if tensor.origin_shape.is_none() && !reads_value => {
                let (dtype, shape) = (Some(tensor.dtype), tensor.shape.into());
                Self { tensors, dtype, formats: formats(tensor), shape }
            }
            _ => Self { tensors, dtype: None, formats: 0, shape: Box::default() },
        }
    }
}

#[inline(always)]
fn formats(tensor: &TensorRef<'_>) -> u64 {
    u64::from(tensor.format.code()) | u64::from(tensor.origin_format.code()) << 32
}

/// A short cut: it is true only where [`equal`] is.
#[inline(always)]
fn plainly_equal(slots: &[Slot], operands: &[Operand<'_>]) -> bool {
    if slots.len() != operands.len() {
        return false;
    }
    // `Iterator::all` is not inlined here, which would double the cost of a hit.
    for (slot, operand) in slots.iter().zip(operands) {
        let same = match operand {
            Operand::One(tensor) => {
                slot.dtype == Some(tensor.dtype)
                    && slot.formats == formats(tensor)
                    && tensor.origin_shape.is_none()
                    && same_dims(&slot.shape, tensor.shape)
            }
            other => slot.tensors.is_empty() && other.tensors().is_empty(),
        };
        if !same {
            return false;
        }
    }
    true
}

#[inline(always)]
fn same_dims(a: &[i64], b: &[i64]) -> bool {
    if a.len() != b.len() {
        return false;
    }
    for axis in 0..UNROLLED {
        if axis == a.len() {
            return true;
        }
        if a[axis] != b[axis] {
            return false;
        }
    }
    (UNROLLED..a.len()).all(|axis| a[axis] == b[axis])
}

/// Operands that are missing at the end are absent, and a list of one is that tensor.
#[cold]
#[inline(never)]
fn equal(slots: &[Slot], operands: &[Operand<'_>]) -> bool {
    (0..slots.len().max(operands.len())).all(|index| {
        let stored = slots.get(index).map_or(&[][..], |slot| &slot.tensors);
        let given = operands.get(index).map_or(&[][..], Operand::tensors);
        stored.len() == given.len() && stored.iter().zip(given).all(|(a, b)| same_tensor(a, b))
    })
}

fn same_tensor(stored: &TensorDesc, given: &TensorRef<'_>) -> bool {
    // Spelled out, so that a new field cannot be forgotten here.
    let &TensorRef { dtype, shape, origin_shape, format, origin_format, value } = given;
    (stored.dtype, stored.format, stored.origin_format) == (dtype, format, origin_format)
        && shape.equals(&stored.shape)
        && origin_shape.unwrap_or(shape).equals(stored.origin_shape.as_deref().unwrap_or(shape))
        && (stored.value.is_none() || stored.value.as_deref() == value)
}
