//! Which bytes are a valid struct, for the traits of bytemuck that depend on it.
//!
//! The macro cannot tell an enum from a struct by its name, but constant metadata can. `Contents` and
//! `Zero` turn such a constant into a bound.

#![allow(unsafe_code, reason = "byte access: any bytes are a `Bits`")]

use bytemuck::{AnyBitPattern, Zeroable};

use super::{Field, Scalar, TilingData, Type};

/// Whether `ty` is free of `bool`s and enums, at any depth.
pub const fn takes_any_bytes(ty: &Type) -> bool {
    match *ty.innermost() {
        Type::Struct(layout) => {
            let mut rest = layout.fields;
            while let [field, others @ ..] = rest
                && takes_any_bytes(&field.ty)
            {
                rest = others;
            }
            rest.is_empty()
        }
        Type::Scalar(scalar) => !matches!(scalar, Scalar::Bool),
        Type::Enum(..) | Type::Array(..) => false,
    }
}

/// What a struct holds, as a type.
pub trait Contents {
    /// [`OnlyNumbers`] or [`BoolsOrEnums`].
    type Are;
}

/// Any bytes are a valid struct.
pub enum OnlyNumbers {}

/// Some bytes are not.
pub enum BoolsOrEnums {}

/// Holds for an enum that may be zeroed.
#[diagnostic::on_unimplemented(
    message = "an enum needs a variant that is 0 to be an argument of a tiling struct"
)]
pub trait HasZero {}

/// Whether an enum has a variant that is 0.
pub struct Zero<const IS_A_VARIANT: bool>;

impl HasZero for Zero<true> {}

/// Any `SIZE` bytes, aligned for a `T`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Bits<T, const SIZE: usize>([T; 0], [u8; SIZE]);

impl<T: TilingData, const SIZE: usize> Bits<T, SIZE> {
    /// Whether they are a valid `T`.
    pub fn are_valid(&self) -> bool {
        super::data::check::<T>(&self.1).is_ok()
    }
}

// SAFETY: it holds no `T`, only bytes.
unsafe impl<T: Field, const SIZE: usize> Zeroable for Bits<T, SIZE> {}
// SAFETY: it holds only bytes, and a `Field` brings no interior mutability.
unsafe impl<T: Field + Copy, const SIZE: usize> AnyBitPattern for Bits<T, SIZE> {}
