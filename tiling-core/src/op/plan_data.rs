//! What a plan hands the kernel: one struct, or the one of several that the key chooses.

use crate::layout::StructLayout;
use crate::layout::store::store;
use crate::{Result, TilingData};

/// The data of a [`Plan`](crate::Plan) whose key is a `K`.
///
/// Every [`TilingData`] is such data. Implement it for an enum of structs if one tiling finds out
/// only as it plans which struct the kernel reads. That function then counts as one
/// [`Strategy`](super::Strategy) for each struct, with the keys that choose it.
///
/// ```
/// # use tiling_core::{layout::StructLayout, op::PlanData, prelude::*};
/// # #[tiling_data] struct Short { length: u16 }
/// # #[tiling_data] struct Long { length: i64, tile: i64 }
/// # #[tiling_enum] enum Key { Short, Long }
/// #[derive(Clone, Copy)]
/// enum Data {
///     Short(Short),
///     Long(Long),
/// }
///
/// impl PlanData<Key> for Data {
///     const STRUCTS: &[&StructLayout] = &[Short::LAYOUT, Long::LAYOUT];
///
///     fn position_for(key: Key) -> usize {
///         usize::from(key == Key::Long)
///     }
///
///     fn position(&self) -> usize {
///         usize::from(matches!(self, Self::Long(_)))
///     }
///
///     fn write(&self, bytes: &mut [u8]) {
///         match self {
///             Self::Short(data) => bytes.copy_from_slice(&data.to_bytes()),
///             Self::Long(data) => bytes.copy_from_slice(&data.to_bytes()),
///         }
///     }
///
///     fn read(key: Key, bytes: &[u8]) -> Result<Self> {
///         Ok(match key {
///             Key::Short => Self::Short(Short::read_from_bytes(bytes)?),
///             Key::Long => Self::Long(Long::read_from_bytes(bytes)?),
///         })
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tiling struct",
    note = "put `#[tiling_data]` on its definition"
)]
pub trait PlanData<K>: Copy {
    /// The structs that it may be.
    const STRUCTS: &'static [&'static StructLayout];

    /// The position in [`STRUCTS`](Self::STRUCTS) of the struct that the kernel of `key` reads.
    fn position_for(key: K) -> usize;

    /// The position of the struct that this is. A plan fails unless its key has the same.
    fn position(&self) -> usize;

    /// Writes the struct to `bytes`, which has its size.
    fn write(&self, bytes: &mut [u8]);

    /// Reads the struct that `key` chooses.
    ///
    /// # Errors
    ///
    /// If `bytes` are not such a struct.
    fn read(key: K, bytes: &[u8]) -> Result<Self>;

    /// As `write`, of the struct as `fill` completes it.
    #[doc(hidden)]
    fn write_filled(&self, bytes: &mut [u8], fill: fn(&mut Self)) {
        let mut data = *self;
        fill(&mut data);
        data.write(bytes);
    }
}

#[diagnostic::do_not_recommend]
impl<D: TilingData + Copy, K> PlanData<K> for D {
    const STRUCTS: &'static [&'static StructLayout] = &[D::LAYOUT];

    fn position_for(_: K) -> usize {
        0
    }

    fn position(&self) -> usize {
        0
    }

    #[inline(always)]
    fn write(&self, bytes: &mut [u8]) {
        store(self, bytes);
    }

    fn read(_: K, bytes: &[u8]) -> Result<Self> {
        Ok(D::read_from_bytes(bytes)?)
    }

    #[inline(always)]
    fn write_filled(&self, bytes: &mut [u8], fill: fn(&mut Self)) {
        store(self, bytes).edit(fill);
    }
}
