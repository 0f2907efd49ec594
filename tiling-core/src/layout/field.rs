//! The types that a tiling struct may hold.

#![allow(unsafe_code, reason = "byte access: `Field` vouches for a type's representation")]

use bytemuck::Pod;
use half::{bf16, f16};
use static_assertions::{assert_eq_size, const_assert, const_assert_eq};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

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

    /// Bytes, aligned to 1, and at least as many as `Self` has.
    #[doc(hidden)]
    type Room: Pod;

    /// Gives each field inside that has a `#[tiling(default = ..)]` its value.
    #[doc(hidden)]
    fn set_defaults(&mut self) {}
}

/// A type that a generic tiling struct can take as an argument: any [`Field`] but an enum that has
/// no variant 0. Code that is generic over such a struct needs this bound.
///
/// # Safety
///
/// Zeroed bytes are a valid `Self`. Only this crate and its macros implement the trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an argument of a tiling struct",
    note = "use a type that can be a field; an enum needs a variant that is 0"
)]
pub unsafe trait TypeArgument: Field + Copy {}

/// C's `char`, for structs that hold a name. Rust's `char` has four bytes.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    FromBytes,
    Immutable,
    IntoBytes,
    KnownLayout,
    Unaligned,
)]
#[repr(transparent)]
pub struct CChar(pub u8);

// SAFETY: a transparent `u8`.
unsafe impl bytemuck::Zeroable for CChar {}
// SAFETY: a transparent `u8`.
unsafe impl Pod for CChar {}

macro_rules! scalar_fields {
    ($($ty:ty => $scalar:ident,)*) => {$(
        // SAFETY: the scalar is the one of that name; the assertions above cover the target.
        #[diagnostic::do_not_recommend]
        unsafe impl Field for $ty {
            const TYPE: Type = Type::Scalar(Scalar::$scalar);
            type Room = [u8; size_of::<$ty>()];
        }

        // SAFETY: zeroed bytes are the number 0, or `false`.
        #[diagnostic::do_not_recommend]
        unsafe impl TypeArgument for $ty {}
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
    type Room = [T::Room; N];

    fn set_defaults(&mut self) {
        self.iter_mut().for_each(T::set_defaults);
    }
}

// SAFETY: each element may be zeroed.
#[diagnostic::do_not_recommend]
unsafe impl<T: TypeArgument, const N: usize> TypeArgument for [T; N] {}
