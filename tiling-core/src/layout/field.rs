//! The types that a tiling struct may hold, and how each is written.

#![allow(unsafe_code, reason = "byte access: `Field` vouches for a type's representation")]

use half::{bf16, f16};
use static_assertions::{assert_eq_size, const_assert, const_assert_eq};

use super::{Scalar, Type};

// The device reads these bytes as they are, so the host must represent values as it does.
const_assert!(cfg!(target_endian = "little"));
const_assert_eq!(align_of::<u64>(), 8);
const_assert_eq!(align_of::<f64>(), 8);
assert_eq_size!(bool, CChar, u8);
assert_eq_size!(f16, bf16, u16);

/// A type that may be a field of a tiling struct.
///
/// # Safety
///
/// `TYPE` describes `Self` exactly: the size and offsets agree, and any bytes that are valid for
/// `TYPE` are a valid `Self`, which is plain data without interior mutability. Only this crate and
/// its macros implement the trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a tiling struct",
    label = "a kernel could not read this",
    note = "use an integer of 8 to 64 bits, a float, `bool`, an array, a `#[tiling_data]` struct, \
            or a `#[tiling_enum]` enum with an integer `repr`"
)]
pub unsafe trait Field: Sized + 'static {
    /// What the bytes hold.
    const TYPE: Type;

    /// Writes all of `out`, which is as long as `Self`.
    #[doc(hidden)]
    fn store(&self, out: &mut [u8]);

    #[doc(hidden)]
    #[inline]
    fn store_all(items: &[Self], out: &mut [u8]) {
        for (item, out) in items.iter().zip(out.chunks_exact_mut(size_of::<Self>())) {
            item.store(out);
        }
    }
}

/// C's `char`, for structs that hold a name. Rust's `char` has four bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct CChar(pub u8);

// SAFETY: a transparent `u8`.
unsafe impl bytemuck::Zeroable for CChar {}
// SAFETY: a transparent `u8`.
unsafe impl bytemuck::Pod for CChar {}

macro_rules! scalar_fields {
    ($($ty:ty => $scalar:ident,)*) => {$(
        // SAFETY: the scalar is the one of that name; the assertions above cover the target.
        #[diagnostic::do_not_recommend]
        unsafe impl Field for $ty {
            const TYPE: Type = Type::Scalar(Scalar::$scalar);

            #[inline]
            fn store(&self, out: &mut [u8]) {
                out.copy_from_slice(bytemuck::bytes_of(self));
            }

            #[inline]
            fn store_all(items: &[Self], out: &mut [u8]) {
                out.copy_from_slice(bytemuck::cast_slice(items));
            }
        }
    )*};
}

scalar_fields! {
    i8 => I8, i16 => I16, i32 => I32, i64 => I64,
    u8 => U8, u16 => U16, u32 => U32, u64 => U64,
    f16 => F16, bf16 => Bf16, f32 => F32, f64 => F64,
    bool => Bool, CChar => Char,
}

// SAFETY: an array is its elements, back to back.
unsafe impl<T: Field, const N: usize> Field for [T; N] {
    const TYPE: Type = Type::Array(&T::TYPE, N);

    #[inline]
    fn store(&self, out: &mut [u8]) {
        T::store_all(self, out);
    }
}

/// Hands out the bytes of each field in turn, and zeroes the gaps between them.
///
/// Every offset is a constant, so once inlined this is a plain series of stores.
#[derive(Debug)]
pub struct Cursor<'a> {
    out: &'a mut [u8],
    fields: &'static [super::FieldLayout],
    written: usize,
    index: usize,
}

impl<'a> Cursor<'a> {
    /// Starts before the first field of `layout`.
    #[inline(always)]
    pub fn new(layout: &'static super::StructLayout, out: &'a mut [u8]) -> Self {
        Self { out: &mut out[..layout.size], fields: layout.fields, written: 0, index: 0 }
    }

    /// The bytes of the next field.
    #[inline(always)]
    pub fn field<T>(&mut self, _: &T) -> &mut [u8] {
        let offset = self.fields[self.index].offset;
        self.out[self.written..offset].fill(0);
        self.written = offset + size_of::<T>();
        self.index += 1;
        &mut self.out[offset..self.written]
    }

    /// Zeroes what follows the last field.
    #[inline(always)]
    pub fn finish(self) {
        self.out[self.written..].fill(0);
    }
}
