//! Between a tiling struct and its bytes.

#![allow(unsafe_code, reason = "byte access: checked bytes become a struct")]

use core::fmt;
use core::mem::MaybeUninit;

use bytemuck::Zeroable;
use zerocopy::FromBytes;

use super::{Field, StructLayout, Type};

/// A struct that a kernel reads as raw bytes. Implemented by [`tiling_data`](crate::tiling_data).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tiling struct",
    note = "put `#[tiling_data]` on its definition"
)]
pub trait TilingData: Field + Zeroable {
    /// The name, size and fields.
    const LAYOUT: &'static StructLayout = layout_of::<Self>();

    /// The size in bytes.
    const SIZE: usize = size_of::<Self>();

    /// `[u8; Self::SIZE]`.
    type Bytes: AsRef<[u8]> + AsMut<[u8]> + Copy + Zeroable;

    /// The bytes that the kernel gets, with all padding zero.
    fn to_bytes(&self) -> Self::Bytes {
        let mut bytes = Self::Bytes::zeroed();
        super::store::store(self, bytes.as_mut());
        bytes
    }

    /// Reads `bytes` in place, without a copy.
    ///
    /// # Errors
    ///
    /// As [`read_from_bytes`](Self::read_from_bytes), and if `bytes` is not aligned for `Self`.
    fn ref_from_bytes(bytes: &[u8]) -> Result<&Self, ReadError> {
        check::<Self>(bytes)?;
        let pointer = bytes.as_ptr().cast::<Self>();
        if !pointer.is_aligned() {
            return Err(ReadError::Alignment {
                name: Self::LAYOUT.name,
                align: align_of::<Self>(),
            });
        }
        // SAFETY: the bytes are aligned, and `check` found them a valid `Self`, which `Field`
        // promises to be free of interior mutability. The result borrows them.
        Ok(unsafe { &*pointer })
    }

    /// Copies the struct out of `bytes`, which may have any alignment.
    ///
    /// # Errors
    ///
    /// If the length is not [`SIZE`](Self::SIZE), or a `bool` or an enum has no such value.
    fn read_from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        check::<Self>(bytes)?;
        let copy = MaybeUninit::<Self>::read_from_bytes(bytes)
            .map_err(|_| ReadError::size(Self::LAYOUT, bytes))?;
        // SAFETY: `check` found the bytes a valid `Self`.
        Ok(unsafe { copy.assume_init() })
    }
}

/// Goes by `TYPE`, which an unsafe trait vouches for, and not by `LAYOUT`, which safe code could
/// override.
pub(super) fn check<T: TilingData>(bytes: &[u8]) -> Result<(), ReadError> {
    match T::TYPE {
        Type::Struct(layout) => layout.view(bytes)?.validate(),
        _ => Err(ReadError::size(T::LAYOUT, bytes)),
    }
}

/// Why bytes are not a tiling struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReadError {
    /// There are too few or too many bytes.
    #[non_exhaustive]
    Size {
        /// The struct.
        name: &'static str,
        /// Its size.
        expected: usize,
        /// The number of bytes given.
        actual: usize,
    },
    /// The bytes cannot be read in place.
    #[non_exhaustive]
    Alignment {
        /// The struct.
        name: &'static str,
        /// The alignment that it needs.
        align: usize,
    },
    /// A `bool` or an enum holds a value that it does not have.
    #[non_exhaustive]
    Value {
        /// The innermost struct around the field.
        name: &'static str,
        /// The field's C name.
        field: &'static str,
        /// The type that has no such value.
        ty: Type,
        /// What the bytes hold.
        value: i128,
    },
}

impl ReadError {
    pub(super) fn size(layout: &StructLayout, bytes: &[u8]) -> Self {
        Self::Size { name: layout.name, expected: layout.size, actual: bytes.len() }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Size { name, expected, actual } => {
                write!(f, "`{name}` has {expected} bytes, but {actual} were given")
            }
            Self::Alignment { name, align } => write!(
                f,
                "`{name}` can be read in place only at a multiple of {align}; \
                 `read_from_bytes` takes any address"
            ),
            Self::Value { name, field, ty, value } => {
                write!(f, "`{name}.{field}` is {value}, but `{ty}` allows only ")?;
                let Type::Enum(_, layout) = ty else { return f.write_str("0, 1") };
                layout.variants.iter().enumerate().try_for_each(|(index, variant)| {
                    write!(f, "{}{}", if index == 0 { "" } else { ", " }, variant.value)
                })
            }
        }
    }
}

impl core::error::Error for ReadError {}

/// As `T::LAYOUT`, which safe code could override.
#[doc(hidden)]
pub const fn layout_of<T: TilingData>() -> &'static StructLayout {
    match T::TYPE {
        Type::Struct(layout) => layout,
        _ => panic!("only a struct is tiling data"),
    }
}
