//! Shapes that need no allocation.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::Dims;
use crate::error::cold;
use crate::{Error, Result, ensure};

/// The highest rank that CANN has.
pub const MAX_RANK: usize = 25;

/// Up to [`MAX_RANK`] dims or strides, stored inline.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    rank: usize,
    dims: [i64; MAX_RANK],
}

impl Shape {
    /// The shape with these dims.
    ///
    /// # Errors
    ///
    /// If there are more than [`MAX_RANK`].
    pub fn new(dims: impl Dims) -> Result<Self> {
        let rank = dims.rank();
        if rank > MAX_RANK {
            return Err(cold(move || too_many_dims(rank)));
        }
        let mut shape = Self { rank, ..Self::default() };
        dims.copy_to(&mut shape);
        Ok(shape)
    }

    /// The dims as an array for a tiling struct, followed by as many `filler` as it takes.
    ///
    /// # Errors
    ///
    /// If there are more than `N`.
    pub fn padded<const N: usize>(&self, filler: i64) -> Result<[i64; N]> {
        let rank = self.rank;
        ensure!(rank <= N, [], "the plan needs {rank} axes, but the kernel has {N} at most");
        Ok(std::array::from_fn(|axis| self.get(axis).copied().unwrap_or(filler)))
    }

    /// `rank` ones; `rank` is that of a checked tensor.
    pub(crate) fn ones(rank: usize) -> Self {
        Self { rank, dims: [1; MAX_RANK] }
    }

    pub(crate) fn truncate(&mut self, rank: usize) {
        self.rank = self.rank.min(rank);
    }
}

pub(crate) fn too_many_dims(rank: usize) -> Error {
    Error::refused(&[], format_args!("a shape has rank {rank}, but at most {MAX_RANK} is allowed"))
}

impl Deref for Shape {
    type Target = [i64];

    #[inline]
    fn deref(&self) -> &[i64] {
        &self.dims[..self.rank]
    }
}

impl DerefMut for Shape {
    #[inline]
    fn deref_mut(&mut self) -> &mut [i64] {
        &mut self.dims[..self.rank]
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Shape {}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
