//! Broadcasting, for elementwise operators.

use crate::{Result, Shape, Tensor, ensure};

/// The shape that these tensors broadcast to, by NumPy's rule.
///
/// # Errors
///
/// If two dims of an axis differ and neither is 1.
pub fn broadcast<const N: usize>(tensors: [Tensor<'_>; N]) -> Result<Shape> {
    let mut shape = Shape::ones(tensors.iter().map(|tensor| tensor.rank()).max().unwrap_or(0));
    for tensor in tensors {
        for (out, &dim) in shape.iter_mut().rev().zip(tensor.shape().iter().rev()) {
            let other = *out;
            ensure!(
                dim == other || dim == 1 || other == 1,
                [],
                "{tensors:?} do not broadcast: dims {other} and {dim} must be equal, or one of them 1"
            );
            *out = if dim == 1 { other } else { dim };
        }
    }
    Ok(shape)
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
            let repeats = tensors.map(|tensor| tensor.dim(-axis) == 1);
            if rank == 0 || repeats != repeated {
                for (input, strides) in strides.iter_mut().enumerate() {
                    strides[rank] = if repeats[input] { 0 } else { steps[input] };
                }
                (rank, repeated) = (rank + 1, repeats);
            }
            shape[rank - 1] *= dim;
            steps = std::array::from_fn(|input| steps[input] * tensors[input].dim(-axis));
        }
        for axes in strides.iter_mut().chain([&mut shape]) {
            axes.truncate(rank.max(1));
            axes.reverse();
        }
        Ok(Self { shape, strides })
    }
}
