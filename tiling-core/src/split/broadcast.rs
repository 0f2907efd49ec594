//! Broadcasting, for elementwise operators.

use crate::error::cold;
use crate::{Error, Result, Shape, Tensor, UNKNOWN_DIM, ensure};

/// The shape that these tensors broadcast to, by NumPy's rule.
///
/// # Errors
///
/// A refusal that blames two tensors whose dims of an axis differ, if neither is 1.
pub fn broadcast<'a, const N: usize>(tensors: [impl Into<Tensor<'a>>; N]) -> Result<Shape> {
    let tensors = tensors.map(Into::into);
    let mut shape = Shape::ones(tensors.iter().map(|tensor| tensor.rank()).max().unwrap_or(0));
    for tensor in tensors {
        for ((out, &dim), axis) in shape.iter_mut().rev().zip(tensor.shape().iter().rev()).zip(1..)
        {
            // Only inference has unknown dims. One is either 1, or as long as the others.
            if *out == 1 || (*out == UNKNOWN_DIM && dim != 1) {
                *out = dim;
            } else if dim != *out && dim != 1 && dim != UNKNOWN_DIM {
                return Err(cold(move || mismatch(&tensors, tensor, -axis)));
            }
        }
    }
    Ok(shape)
}

/// Blames `later`, and the first tensor that gave the axis its length.
fn mismatch(tensors: &[Tensor<'_>], later: Tensor<'_>, axis: i64) -> Error {
    let first = tensors
        .iter()
        .copied()
        .find(|tensor| !matches!(tensor.dim_or_one(axis), 1 | UNKNOWN_DIM))
        .unwrap_or(later);
    let (a, b) = (first.dim_or_one(axis), later.dim_or_one(axis));
    Error::refused(
        &[first.name(), later.name()],
        format_args!(
            "{first} and {later} do not broadcast: dims {a} and {b} must be equal, or one of them 1"
        ),
    )
}

/// How a kernel walks `N` broadcast inputs: the output's axes, and each input's stride on them.
///
/// Axes of length 1 are dropped, and neighbours that every input walks as one are merged. At least
/// one axis remains. So `[8, 4, 16] + [4, 16]` has the shape `[8, 64]`, and the strides `[64, 1]`
/// and `[0, 1]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Broadcast<const N: usize> {
    /// The merged axes of the output, outermost first.
    pub shape: Shape,
    /// For each input, the elements from one index of an axis to the next: 0 where it repeats.
    pub strides: [Shape; N],
}

impl<const N: usize> Broadcast<N> {
    /// Broadcasts these tensors and merges their axes.
    ///
    /// # Errors
    ///
    /// As [`broadcast`], and if the output has 2^63 elements or more.
    pub fn new(tensors: [Tensor<'_>; N]) -> Result<Self> {
        let full = broadcast(tensors)?;
        let fits = full.iter().try_fold(1i64, |all, &dim| all.checked_mul(dim.max(1))).is_some();
        ensure!(
            fits,
            [],
            "{tensors:?} broadcast to {full:?}, but that must have under 2^63 elements"
        );

        // Built from the innermost axis outward, and then turned around.
        let mut shape = Shape::ones(full.len().max(1));
        let mut strides = [shape; N];
        let (mut rank, mut steps, mut repeated) = (0, [1; N], [false; N]);
        for (&dim, axis) in full.iter().rev().zip(1..).filter(|(dim, _)| **dim != 1) {
            let repeats = tensors.map(|tensor| tensor.dim_or_one(-axis) == 1);
            if rank == 0 || repeats != repeated {
                for (input, strides) in strides.iter_mut().enumerate() {
                    strides[rank] = if repeats[input] { 0 } else { steps[input] };
                }
                (rank, repeated) = (rank + 1, repeats);
            }
            shape[rank - 1] *= dim;
            steps = std::array::from_fn(|input| steps[input] * tensors[input].dim_or_one(-axis));
        }
        for axes in strides.iter_mut().chain([&mut shape]) {
            axes.truncate(rank.max(1));
            axes.reverse();
        }
        Ok(Self { shape, strides })
    }
}
