//! The name of a generic struct's instance, and its bytes, whose number Rust cannot yet write as an
//! array's length.

use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

use bytemuck::{Pod, Zeroable};

use super::Type;
use super::message::Message;

impl Message {
    /// Appends a const argument to a C name: `_3`, or `_m3` for −3.
    #[must_use]
    pub const fn const_argument(self, value: i128) -> Self {
        self.text(if value < 0 { "_m" } else { "_" }).number(value.saturating_abs())
    }

    /// Appends a type argument to a C name: `_u32`, or `_u32x4` for an array.
    #[must_use]
    pub const fn type_argument(self, ty: &Type) -> Self {
        match *ty {
            Type::Scalar(scalar) => self.text("_").text(scalar.name()),
            Type::Enum(_, layout) => self.text("_").text(layout.name),
            Type::Struct(layout) => self.text("_").text(layout.name),
            Type::Array(element, len) => self.type_argument(element).text("x").count(len),
        }
    }
}

/// The bytes of a `T`, at the start of a `Room` that is at least as large.
#[derive(Clone, Copy)]
pub struct InstanceBytes<T, Room>(Room, PhantomData<T>);

#[allow(unsafe_code, reason = "byte access: zeroed bytes")]
// SAFETY: any bytes are a `Room`, and the other field has none.
unsafe impl<T, Room: Pod> Zeroable for InstanceBytes<T, Room> {}

impl<T, Room: Pod> Deref for InstanceBytes<T, Room> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &bytemuck::bytes_of(&self.0)[..size_of::<T>()]
    }
}

impl<T, Room: Pod> AsRef<[u8]> for InstanceBytes<T, Room> {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl<T, Room: Pod> AsMut<[u8]> for InstanceBytes<T, Room> {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::bytes_of_mut(&mut self.0)[..size_of::<T>()]
    }
}

impl<T, Room: Pod> fmt::Debug for InstanceBytes<T, Room> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}
