//! What may stand for a shape, and how a tensor is compared with it.

use super::{HostTensor, Shape, StridedTensor, Tensor};

/// A dim that is not known while a graph is compiled.
pub const UNKNOWN_DIM: i64 = -1;

/// The shape of a tensor whose rank is not known while a graph is compiled.
pub const UNKNOWN_RANK: &[i64] = &[-2];

/// What stands for one shape: a [`Tensor`], a slice or array of dims, a [`Shape`], or a pair of
/// these, which stands for one after the other: `(x.leading(1), [blocks])`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shape",
    note = "use a tensor, a slice or array of `i64`, a `Shape`, or a pair of these"
)]
pub trait Dims: Copy {
    #[doc(hidden)]
    const PARTIAL: bool = false;

    #[doc(hidden)]
    fn rank(&self) -> usize;

    /// `out` has as many dims.
    #[doc(hidden)]
    fn copy_to(&self, out: &mut [i64]);

    #[doc(hidden)]
    fn equals(&self, dims: &[i64]) -> bool;

    /// The product, if these are plainly the dims of a valid tensor.
    #[doc(hidden)]
    fn positive_product(&self) -> Option<i64>;
}

/// `None`, on a path that the optimiser should keep out of the way.
#[cold]
#[inline(always)]
pub(crate) fn unusual<T>() -> Option<T> {
    None
}

#[inline(always)]
fn times_positive(product: i64, dim: i64) -> Option<i64> {
    if dim > 0 { product.checked_mul(dim).or_else(unusual) } else { unusual() }
}

/// Low ranks are written out, here and below: the optimiser unrolls a loop too late to make use of
/// what its checks have shown.
#[inline(always)]
pub(super) fn positive_product(dims: &[i64]) -> Option<i64> {
    use times_positive as times;
    match *dims {
        [a] => times(1, a),
        [a, b] => times(times(1, a)?, b),
        [a, b, c] => times(times(times(1, a)?, b)?, c),
        [a, b, c, d] => times(times(times(times(1, a)?, b)?, c)?, d),
        _ => dims.iter().copied().try_fold(1, times),
    }
}

/// Shapes are short, so this beats a call of `memcmp`.
#[inline(always)]
fn same_dims(ours: &[i64], theirs: &[i64]) -> bool {
    match (ours, theirs) {
        ([], []) => true,
        ([a], [x]) => a == x,
        ([a, b], [x, y]) => a == x && b == y,
        ([a, b, c], [x, y, z]) => a == x && b == y && c == z,
        _ => ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a == b),
    }
}

macro_rules! contiguous_dims {
    ($([$($generics:tt)*] $ty:ty => |$this:ident| $dims:expr, $product:expr;)*) => {$(
        impl<$($generics)*> Dims for $ty {
            fn rank(&self) -> usize {
                let $this = self;
                $dims.len()
            }

            fn copy_to(&self, out: &mut [i64]) {
                let $this = self;
                out.copy_from_slice(&$dims[..]);
            }

            #[inline(always)]
            fn equals(&self, dims: &[i64]) -> bool {
                let $this = self;
                same_dims(&$dims[..], dims)
            }

            #[inline(always)]
            fn positive_product(&self) -> Option<i64> {
                let $this = self;
                $product
            }
        }
    )*};
}

contiguous_dims! {
    [] &[i64] => |dims| dims, positive_product(dims);
    [const N: usize] [i64; N] => |dims| dims, positive_product(dims);
    [] Shape => |shape| shape, positive_product(shape);
    [] Tensor<'_> => |tensor| tensor.shape(), Some(tensor.elements);
    [] HostTensor<'_> => |tensor| tensor.shape(), Some(tensor.elements);
    [] StridedTensor<'_> => |tensor| tensor.shape(), Some(tensor.elements);
}

impl<A: Dims, B: Dims> Dims for (A, B) {
    fn rank(&self) -> usize {
        self.0.rank() + self.1.rank()
    }

    fn copy_to(&self, out: &mut [i64]) {
        let (head, tail) = out.split_at_mut(self.0.rank());
        self.0.copy_to(head);
        self.1.copy_to(tail);
    }

    #[inline(always)]
    fn equals(&self, dims: &[i64]) -> bool {
        let (head, rank) = (self.0.rank(), self.rank());
        dims.len() == rank && self.1.equals(&dims[head..]) && self.0.equals(&dims[..head])
    }

    #[inline(always)]
    fn positive_product(&self) -> Option<i64> {
        self.0.positive_product()?.checked_mul(self.1.positive_product()?)
    }
}

/// The result of a function that makes a shape, and that carries unknown dims through by itself.
///
/// Inference gives a tensor to any other function only once all its dims are known. One that
/// returns this also gets tensors with an [`UNKNOWN_DIM`], and must return that for each dim that
/// depends on one.
///
/// ```
/// use tiling_core::{PartialDims, UNKNOWN_DIM, prelude::*};
///
/// /// For `shape = halved(x)`.
/// fn halved(x: Tensor<'_>) -> PartialDims<(&[i64], [i64; 1])> {
///     let last = x.dim(-1);
///     PartialDims((x.leading(1), [if last == UNKNOWN_DIM { last } else { last / 2 }]))
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct PartialDims<D>(pub D);

impl<D: Dims> Dims for PartialDims<D> {
    const PARTIAL: bool = true;

    fn rank(&self) -> usize {
        self.0.rank()
    }

    fn copy_to(&self, out: &mut [i64]) {
        self.0.copy_to(out);
    }

    #[inline(always)]
    fn equals(&self, dims: &[i64]) -> bool {
        self.0.equals(dims)
    }

    #[inline(always)]
    fn positive_product(&self) -> Option<i64> {
        self.0.positive_product()
    }
}
