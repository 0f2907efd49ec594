//! What may stand for a shape in a declaration, and how a tensor is compared with it.

use super::{Shape, Tensor};

/// What `shape = ...` takes: a [`Tensor`], a slice or array of dims, a [`Shape`], or a pair of
/// these, which stands for one after the other: `(x.leading(1), [blocks])`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shape",
    note = "use a tensor, a slice or array of `i64`, a `Shape`, or a pair of these"
)]
pub trait Dims: Copy {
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
fn positive_product(dims: &[i64]) -> Option<i64> {
    let times = |product: i64, &dim: &i64| {
        if dim > 0 { product.checked_mul(dim).or_else(unusual) } else { unusual() }
    };
    match dims {
        [only] => times(1, only),
        _ => dims.iter().try_fold(1, times),
    }
}

/// Shapes are short, so this beats a call of `memcmp`.
#[inline(always)]
fn same_dims(ours: &[i64], theirs: &[i64]) -> bool {
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a == b)
}

/// What a declaration asks of a shape: some [`Dims`], or [`AnyShape`].
#[doc(hidden)]
pub trait Expected: Copy {
    /// The elements of `shape`, if it is as expected, has no dim below 1, and does not overflow.
    fn elements_of(self, shape: &[i64]) -> Option<i64>;
}

#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct AnyShape;

impl Expected for AnyShape {
    #[inline(always)]
    fn elements_of(self, shape: &[i64]) -> Option<i64> {
        positive_product(shape)
    }
}

impl<D: Dims> Expected for D {
    #[inline(always)]
    fn elements_of(self, shape: &[i64]) -> Option<i64> {
        if self.equals(shape) { self.positive_product() } else { unusual() }
    }
}

macro_rules! contiguous_dims {
    ($([$($generics:tt)*] $ty:ty => |$this:ident| $dims:expr, $product:expr;)*) => {$(
        impl<$($generics)*> Dims for $ty {
            #[inline(always)]
            fn rank(&self) -> usize {
                let $this = self;
                $dims.len()
            }

            #[inline]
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
}

impl<A: Dims, B: Dims> Dims for (A, B) {
    #[inline(always)]
    fn rank(&self) -> usize {
        self.0.rank() + self.1.rank()
    }

    #[inline]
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
