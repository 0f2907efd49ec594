//! What a plan is cached under.
//!
//! The graph engine's key holds only origin dims and values, and assumes the rest. Ours holds all
//! that a tiling can see, so a hit is never a call that the operator would refuse or tile
//! differently. The engine's key still decides which calls are cached at all.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::op::{Signature, TensorParam};
use crate::{Dims, Operand, TensorRef};

/// The longest key of the graph engine, in bytes.
const MAX_BYTES: usize = 8192;

/// A dim, a symbol and a separator all take this much of it.
const WORD: usize = 8;

/// The graph engine marks value-dependent inputs in a mask of this many bits.
const MASK_BITS: usize = 64;

/// A loop with this bound is unrolled. Calls that differ only in a later dim share a hash.
const HASHED_DIMS: usize = 5;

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
    #[inline(always)]
    pub(super) fn hash(self, signature: &Signature) -> u64 {
        if let Some(symbols) = self.symbols {
            return hash_dims(FxHasher::default(), symbols).finish();
        }
        let mut hasher = FxHasher::default();
        for (position, operand) in self.inputs.iter().enumerate() {
            for tensor in operand.tensors() {
                hasher = hash_dims(hasher, &tensor.shape[..tensor.shape.len().min(HASHED_DIMS)]);
                if let Some(value) = tensor.value {
                    hasher = hash_value(hasher, value, signature, position);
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

#[cold]
fn hash_value(mut hasher: FxHasher, value: &[u8], signature: &Signature, input: usize) -> FxHasher {
    if reads_value(signature.inputs, input) {
        hasher.write(&value[..value.len().min(MAX_BYTES)]);
    }
    hasher
}

/// The words that a plan is stored under.
pub(super) struct Key(Vec<i64>);

impl Key {
    pub(super) fn new(request: Request<'_>, signature: &Signature) -> Self {
        Self(spell(&request, signature, Vec::new()).unwrap_or_default())
    }

    #[inline(always)]
    pub(super) fn matches(&self, request: &Request<'_>, signature: &Signature) -> bool {
        matches!(spell(request, signature, Unmatched(&self.0)), Some(Unmatched([])))
    }
}

/// Takes the words of a key, a few at a time. `None` says that it wants no more.
trait Sink: Sized {
    fn take(self, words: &[i64]) -> Option<Self>;

    fn take_part(self, part: Part, words: &[i64]) -> Option<Self> {
        self.take(&[part as i64, words.len() as i64])?.take(words)
    }
}

impl Sink for Vec<i64> {
    fn take(mut self, words: &[i64]) -> Option<Self> {
        self.extend(words);
        Some(self)
    }
}

/// The end of a stored key, which the words to come must equal.
struct Unmatched<'a>(&'a [i64]);

impl Sink for Unmatched<'_> {
    #[inline(always)]
    fn take(self, words: &[i64]) -> Option<Self> {
        let (stored, rest) = self.0.split_at_checked(words.len())?;
        words.equals(stored).then_some(Self(rest))
    }
}

/// The first word of what only some calls have. That of a tensor is never negative.
enum Part {
    Symbols = -1,
    OriginShape = -2,
    Strides = -3,
    Offset = -4,
    Value = -5,
}

/// Spells out the key of a call. An absent operand adds nothing, and a list of one adds what its
/// tensor would.
#[inline(always)]
fn spell<S: Sink>(request: &Request<'_>, signature: &Signature, mut sink: S) -> Option<S> {
    if let Some(symbols) = request.symbols {
        return sink.take_part(Part::Symbols, symbols);
    }
    for (position, operand) in request.inputs.iter().enumerate() {
        for tensor in operand.tensors() {
            sink = spell_tensor(2 * position, tensor, signature, sink)?;
        }
    }
    for (position, operand) in request.outputs.iter().enumerate() {
        for tensor in operand.tensors() {
            sink = spell_tensor(2 * position + 1, tensor, signature, sink)?;
        }
    }
    Some(sink)
}

/// `place` is twice the operand's position, plus one for an output.
#[inline(always)]
fn spell_tensor<S: Sink>(
    place: usize,
    tensor: &TensorRef<'_>,
    signature: &Signature,
    sink: S,
) -> Option<S> {
    let kind = (place as i64) << 8 | tensor.dtype as i64;
    let formats = i64::from(tensor.origin_format.code()) << 32 | i64::from(tensor.format.code());
    let sink = sink.take(&[kind, formats, tensor.shape.len() as i64])?.take(tensor.shape)?;
    match tensor {
        // Every field is named, so that a new one cannot be forgotten here.
        TensorRef {
            dtype: _,
            shape: _,
            format: _,
            origin_format: _,
            origin_shape: None,
            strides: None,
            offset: 0,
            value: None,
        } => Some(sink),
        _ => spell_parts(place, tensor, signature, sink),
    }
}

#[cold]
fn spell_parts<S: Sink>(
    place: usize,
    tensor: &TensorRef<'_>,
    signature: &Signature,
    mut sink: S,
) -> Option<S> {
    if let Some(origin) = tensor.origin_shape.filter(|&origin| origin != tensor.shape) {
        sink = sink.take_part(Part::OriginShape, origin)?;
    }
    if let Some(strides) = tensor.strides {
        sink = sink.take_part(Part::Strides, strides)?;
    }
    if tensor.offset != 0 {
        sink = sink.take_part(Part::Offset, &[tensor.offset])?;
    }
    let params = [signature.inputs, signature.outputs][place % 2];
    if let Some(value) = tensor.value.filter(|_| reads_value(params, place / 2)) {
        sink = sink.take(&[Part::Value as i64, value.len() as i64])?;
        for bytes in value.chunks(WORD) {
            sink = sink.take(&[bytes.iter().fold(0, |word, &byte| word << 8 | i64::from(byte))])?;
        }
    }
    Some(sink)
}
