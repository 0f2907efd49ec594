//! The axes along which a broadcast kernel walks its tensors.

use tiling_core::Error;
use tiling_core::prelude::*;

/// The most axes that a struct holds.
pub(super) const MAX_AXES: usize = 8;

/// An input as the engine sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Input<'a> {
    pub(super) tensor: StridedTensor<'a>,
    /// The tensor's own, or another with as many elements.
    pub(super) shape: &'a [i64],
}

/// How the kernel walks one tensor. Entries past the last axis are 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Walk {
    pub(super) dims: [i64; MAX_AXES],
    pub(super) strides: [i64; MAX_AXES],
}

/// The output's axes without those of length 1. Neighbours along which the same inputs repeat are
/// merged, unless an input is strided.
#[derive(Debug)]
pub(super) struct Axes<const INPUTS: usize> {
    pub(super) rank: usize,
    pub(super) output: Walk,
    pub(super) inputs: [Walk; INPUTS],
    pub(super) has_strided_input: bool,
}

impl<const INPUTS: usize> Axes<INPUTS> {
    pub(super) fn new(inputs: &[Input<'_>; INPUTS], y: Tensor<'_>) -> Result<Self> {
        inputs.iter().try_for_each(|input| input.check_against(y))?;
        let has_strided_input = inputs.iter().any(|input| input.strides().is_some());
        let (output, walks) = (Walk::default(), [Walk::default(); INPUTS]);
        let mut axes = Self { rank: 0, output, inputs: walks, has_strided_input };

        let mut repeated = [false; INPUTS];
        for (axis, &length) in y.shape().iter().enumerate() {
            // Among views CANN keeps the first axis, whatever its length.
            if length == 1 && !(has_strided_input && axis == 0) {
                continue;
            }
            let from_end = y.rank() - axis;
            let repeats = inputs.each_ref().map(|input| input.dim(from_end) == 1);
            if axes.rank == 0 || has_strided_input || repeats != repeated {
                axes.push(inputs, y, from_end)?;
            }
            repeated = repeats;
            let last = axes.rank - 1;
            axes.output.dims[last] *= length;
            for (walk, input) in axes.inputs.iter_mut().zip(inputs) {
                walk.dims[last] *= input.dim(from_end);
            }
        }
        if axes.rank == 0 {
            axes.push(inputs, y, 1)?;
        }
        axes.finish_strides(inputs);
        Ok(axes)
    }

    /// The output's dims.
    pub(super) fn dims(&self) -> &[i64] {
        &self.output.dims[..self.rank]
    }

    /// Starts an axis of length 1, with each view's own stride.
    fn push(&mut self, inputs: &[Input<'_>; INPUTS], y: Tensor<'_>, from_end: usize) -> Result<()> {
        if self.rank == MAX_AXES {
            return Err(too_many_axes(inputs, y));
        }
        self.output.dims[self.rank] = 1;
        for (walk, input) in self.inputs.iter_mut().zip(inputs) {
            walk.dims[self.rank] = 1;
            walk.strides[self.rank] = input.strides().and_then(|it| at(it, from_end)).unwrap_or(0);
        }
        self.rank += 1;
        Ok(())
    }

    fn finish_strides(&mut self, inputs: &[Input<'_>; INPUTS]) {
        self.output.make_dense(self.rank);
        for (walk, input) in self.inputs.iter_mut().zip(inputs) {
            if input.strides().is_none() {
                walk.make_dense(self.rank);
            }
            for axis in 0..self.rank {
                if walk.dims[axis] != self.output.dims[axis] {
                    walk.strides[axis] = 0;
                }
            }
        }
    }
}

impl Walk {
    fn make_dense(&mut self, rank: usize) {
        let mut stride = 1;
        for axis in (0..rank).rev() {
            self.strides[axis] = stride;
            stride *= self.dims[axis];
        }
    }
}

impl<'a> Input<'a> {
    /// Its strides, unless it is contiguous.
    #[inline] // Saves 7% of a `SelectV2` call.
    pub(super) fn strides(&self) -> Option<&'a [i64]> {
        self.tensor.strides()
    }

    fn dim(&self, from_end: usize) -> i64 {
        at(self.shape, from_end).unwrap_or(1)
    }

    fn check_against(&self, y: Tensor<'_>) -> Result<()> {
        let (Self { tensor, shape }, rank) = (*self, y.rank().max(1));
        let mut pairs = shape.iter().rev().zip(y.shape().iter().rev().chain([&1]));
        if shape.len() <= rank && pairs.all(|(&dim, &length)| dim == 1 || dim == length) {
            return Ok(());
        }
        let message = format!("the shape {shape:?} does not broadcast to {:?}", y.shape());
        Err(Error::refused(&[tensor.name(), y.name()], message))
    }
}

/// The entry that is `from_end` before the end, so that 1 is the last.
fn at(entries: &[i64], from_end: usize) -> Option<i64> {
    entries.len().checked_sub(from_end).map(|index| entries[index])
}

fn too_many_axes(inputs: &[Input<'_>], y: Tensor<'_>) -> Error {
    let longest = inputs.iter().rev().max_by_key(|input| input.shape.len());
    let message = format!(
        "broadcasting to {:?} leaves more than {MAX_AXES} axes that do not merge, but the kernel \
         takes {MAX_AXES} at most",
        y.shape()
    );
    Error::refused(
        &Vec::from_iter(longest.map(|it| it.tensor.name()).into_iter().chain([y.name()])),
        message,
    )
}
