//! Reading a blob by its layout, without the Rust type.

use core::fmt;

use half::{bf16, f16};
use zerocopy::FromBytes;

use super::{FieldLayout, ReadError, Scalar, StructLayout, Type, Variant};

impl StructLayout {
    /// Views `bytes` as this struct.
    ///
    /// # Errors
    ///
    /// If the length differs. A `bool` or an enum that has no such value is no error here: it
    /// reads as [`Value::Invalid`], so that a damaged blob can still be printed.
    pub fn view<'a>(&'static self, bytes: &'a [u8]) -> Result<Record<'a>, ReadError> {
        if bytes.len() != self.size {
            return Err(ReadError::size(self, bytes));
        }
        Ok(Record { layout: self, bytes })
    }
}

/// The bytes of a struct, read by field. `Display` shows C names, and `Debug` Rust names.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    layout: &'static StructLayout,
    bytes: &'a [u8],
}

impl<'a> Record<'a> {
    /// The struct that the bytes are read as.
    pub fn layout(self) -> &'static StructLayout {
        self.layout
    }

    /// Each field with its value.
    pub fn fields(self) -> impl Iterator<Item = (&'static FieldLayout, Value<'a>)> {
        let read = move |field: &FieldLayout| {
            Value::read(field.ty, &self.bytes[field.offset..field.end()])
        };
        self.layout.fields.iter().map(move |field| (field, read(field)))
    }

    /// Checks every `bool` and enum, at any depth.
    ///
    /// # Errors
    ///
    /// Names the first that holds a value it does not have.
    pub fn validate(self) -> Result<(), ReadError> {
        let any_bytes_do = |field: &FieldLayout| matches!(field.ty.innermost(), Type::Scalar(scalar) if *scalar != Scalar::Bool);
        self.fields()
            .filter(|(field, _)| !any_bytes_do(field))
            .try_for_each(|(field, value)| value.validate(self.layout, field))
    }
}

/// The bytes of an array, read by element.
#[derive(Clone, Copy)]
pub struct Array<'a> {
    element: &'static Type,
    bytes: &'a [u8],
}

impl<'a> Array<'a> {
    /// The elements.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value<'a>> {
        let chunks = self.bytes.chunks_exact(self.element.size());
        chunks.map(move |bytes| Value::read(*self.element, bytes))
    }
}

/// What one field holds.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Value<'a> {
    /// An integer or a C `char`.
    Int(i128),
    /// An `f32` or a half float.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// A `bool`.
    Bool(bool),
    /// A variant of an enum.
    Enum(&'static Variant),
    /// A number that the `bool` or enum does not have.
    Invalid(i128),
    /// An array.
    Array(Array<'a>),
    /// A nested struct.
    Struct(Record<'a>),
}

impl<'a> Value<'a> {
    fn read(ty: Type, bytes: &'a [u8]) -> Self {
        match ty {
            Type::Scalar(scalar) => Self::scalar(scalar, bytes),
            Type::Enum(scalar, layout) => match Self::scalar(scalar, bytes) {
                Self::Int(value) => i64::try_from(value)
                    .ok()
                    .and_then(|value| layout.variant(value))
                    .map_or(Self::Invalid(value), Self::Enum),
                other => other,
            },
            Type::Array(element, _) => Self::Array(Array { element, bytes }),
            Type::Struct(layout) => Self::Struct(Record { layout, bytes }),
        }
    }

    /// `bytes` is exactly one `scalar`.
    pub(crate) fn scalar(scalar: Scalar, bytes: &[u8]) -> Self {
        fn read<T: FromBytes>(bytes: &[u8]) -> T {
            T::read_from_bytes(bytes).unwrap_or_else(|_| unreachable!("sized by its layout"))
        }
        match scalar {
            Scalar::I8 => Self::Int(read::<i8>(bytes).into()),
            Scalar::I16 => Self::Int(read::<i16>(bytes).into()),
            Scalar::I32 => Self::Int(read::<i32>(bytes).into()),
            Scalar::I64 => Self::Int(read::<i64>(bytes).into()),
            Scalar::U8 | Scalar::Char => Self::Int(read::<u8>(bytes).into()),
            Scalar::U16 => Self::Int(read::<u16>(bytes).into()),
            Scalar::U32 => Self::Int(read::<u32>(bytes).into()),
            Scalar::U64 => Self::Int(read::<u64>(bytes).into()),
            Scalar::F16 => Self::F32(read::<f16>(bytes).into()),
            Scalar::Bf16 => Self::F32(read::<bf16>(bytes).into()),
            Scalar::F32 => Self::F32(read(bytes)),
            Scalar::F64 => Self::F64(read(bytes)),
            Scalar::Bool => zerocopy::TryFromBytes::try_read_from_bytes(bytes)
                .map_or_else(|_| Self::Invalid(read::<u8>(bytes).into()), Self::Bool),
        }
    }

    fn validate(self, parent: &StructLayout, field: &FieldLayout) -> Result<(), ReadError> {
        match self {
            Self::Invalid(value) => {
                let ty = *field.ty.innermost();
                Err(ReadError::Value { name: parent.name, field: field.name, ty, value })
            }
            Self::Array(array) => array.iter().try_for_each(|item| item.validate(parent, field)),
            Self::Struct(record) => record.validate(),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (field, value)) in self.fields().enumerate() {
            write!(f, "{} {}: {value}", if index == 0 { "{" } else { "," }, field.name)?;
        }
        f.write_str(" }")
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Enum(variant) => write!(f, "{} ({})", variant.value, variant.name),
            Self::Array(array) => {
                for (index, item) in array.iter().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "[" } else { ", " })?;
                }
                f.write_str("]")
            }
            Self::Struct(record) => write!(f, "{record}"),
            other => write!(f, "{other:?}"),
        }
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct(self.layout.name);
        for (field, value) in self.fields() {
            out.field(field.rust_name, &value);
        }
        out.finish()
    }
}

impl fmt::Debug for Array<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => value.fmt(f),
            Self::F32(value) => value.fmt(f),
            Self::F64(value) => value.fmt(f),
            Self::Bool(value) => value.fmt(f),
            Self::Enum(variant) => f.write_str(variant.name),
            Self::Invalid(value) => write!(f, "{value} (invalid)"),
            Self::Array(array) => array.fmt(f),
            Self::Struct(record) => record.fmt(f),
        }
    }
}
