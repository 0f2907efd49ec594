//! The bytes of a generic struct, whose size Rust cannot yet write as an array's length.

use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

use bytemuck::{Pod, Zeroable};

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
