//! A short cut to the cache for plain calls, which nearly all are: each operand is absent, or one
//! tensor of low rank with no origin shape and no values to read.
//!
//! It builds nothing and calls nothing. Whatever it does not find is looked up by its [`Key`].

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::key::Key;
use crate::{DType, Format, Operand, OperandDesc};

/// Up to this rank, dims are visited without a loop, whose set-up would cost more than they do.
const MAX_RANK: usize = 5;

/// For a plain call, [`Request::hash`](super::key::Request::hash).
#[inline(always)]
pub(super) fn hash(inputs: &[Operand<'_>]) -> u64 {
    let mut hasher = FxHasher::default();
    for operand in inputs {
        hasher = match operand {
            Operand::One(tensor) => with_dims(hasher, tensor.shape),
            _ => hasher,
        };
    }
    hasher.finish()
}

#[inline(always)]
fn with_dims(mut hasher: FxHasher, dims: &[i64]) -> FxHasher {
    for axis in 0..MAX_RANK {
        let Some(&dim) = dims.get(axis) else { return hasher };
        hasher.write_i64(dim);
    }
    hasher
}

/// A [`Key`] in a form that is quick to compare.
pub(super) struct PlainKey {
    inputs: Box<[Slot]>,
    outputs: Box<[Slot]>,
}

impl PlainKey {
    pub(super) fn new(key: &Key) -> Option<Self> {
        let Key::Tensors { inputs, outputs } = key else { return None };
        let slots =
            |operands: &[OperandDesc]| operands.iter().map(Slot::new).collect::<Option<_>>();
        Some(Self { inputs: slots(inputs)?, outputs: slots(outputs)? })
    }

    /// It is true only where [`Key::matches`] is.
    #[inline(always)]
    pub(super) fn matches(&self, inputs: &[Operand<'_>], outputs: &[Operand<'_>]) -> bool {
        all_match(&self.inputs, inputs) && all_match(&self.outputs, outputs)
    }
}

#[inline(always)]
fn all_match(slots: &[Slot], operands: &[Operand<'_>]) -> bool {
    if slots.len() != operands.len() {
        return false;
    }
    // `Iterator::all` is not inlined here, which would double the cost of a hit.
    for (slot, operand) in slots.iter().zip(operands) {
        if !slot.matches(operand) {
            return false;
        }
    }
    true
}

/// One operand, in one cache line.
struct Slot {
    /// [`ABSENT`] if there is no tensor.
    rank: usize,
    dtype: DType,
    formats: u64,
    dims: [i64; MAX_RANK],
}

const ABSENT: usize = usize::MAX;

impl Slot {
    fn new(operand: &OperandDesc) -> Option<Self> {
        let mut dims = [0; MAX_RANK];
        match operand.as_slice() {
            [] => Some(Self { rank: ABSENT, dtype: DType::Undefined, formats: 0, dims }),
            [tensor]
                if tensor.origin_shape.is_none()
                    && tensor.value.is_none()
                    && tensor.strides.is_none()
                    && tensor.offset == 0 =>
            {
                let (rank, formats) =
                    (tensor.shape.len(), both(tensor.format, tensor.origin_format));
                dims.get_mut(..rank)?.copy_from_slice(&tensor.shape);
                Some(Self { rank, dtype: tensor.dtype, formats, dims })
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn matches(&self, operand: &Operand<'_>) -> bool {
        let Operand::One(tensor) = operand else {
            return self.rank == ABSENT && matches!(operand, Operand::Absent);
        };
        if self.rank != tensor.shape.len()
            || self.dtype != tensor.dtype
            || self.formats != both(tensor.format, tensor.origin_format)
            || tensor.origin_shape.is_some()
            || tensor.strides.is_some()
            || tensor.offset != 0
        {
            return false;
        }
        for axis in 0..MAX_RANK {
            match tensor.shape.get(axis) {
                None => break,
                Some(&dim) if dim != self.dims[axis] => return false,
                Some(_) => {}
            }
        }
        true
    }
}

#[inline(always)]
fn both(format: Format, origin: Format) -> u64 {
    u64::from(format.code()) | u64::from(origin.code()) << 32
}
