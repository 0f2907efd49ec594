//! The values of a DAG's `Var`s, as the structs carry them.

use tiling_core::prelude::*;

/// A value that a tiling hands to a `Placeholder::Var` of the DAG: an integer, `bool`, `f32`, `f16`
/// or `bf16`.
///
/// `f64` is left out so that the literal `0.5` is an `f32`. Pass a `double` as its `to_bits()`.
pub trait Scalar: sealed::Bytes {}

mod sealed {
    pub trait Bytes {
        fn bytes(self) -> impl AsRef<[u8]>;
    }
}

macro_rules! scalars {
    ($($ty:ty),*) => {$(
        impl Scalar for $ty {}

        impl sealed::Bytes for $ty {
            fn bytes(self) -> impl AsRef<[u8]> {
                self.to_le_bytes()
            }
        }
    )*};
}

scalars!(i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32);

impl Scalar for bool {}

impl sealed::Bytes for bool {
    fn bytes(self) -> impl AsRef<[u8]> {
        [u8::from(self)]
    }
}

/// Scalars one after the other, with no padding between them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scalars {
    bytes: [u8; 16],
    /// More than `bytes` has room for, if too many were given.
    length: usize,
    pub(crate) count: usize,
}

impl Scalars {
    pub(crate) fn push(&mut self, value: impl Scalar) {
        let bytes = value.bytes();
        let (start, bytes) = (self.length, bytes.as_ref());
        (self.length, self.count) = (start + bytes.len(), self.count + 1);
        if let Some(place) = self.bytes.get_mut(start..self.length) {
            place.copy_from_slice(bytes);
        }
    }

    /// The field `scalarData` of a struct that has `ROOM` bytes for it.
    pub(crate) fn field<const ROOM: usize>(&self) -> [CChar; ROOM] {
        let length = self.length;
        assert!(length <= ROOM, "the scalars have {length} bytes, but the struct holds {ROOM}");
        std::array::from_fn(|index| CChar(self.bytes[index]))
    }
}
