//! The layout of a tiling struct, as constant metadata.
//!
//! [`TilingData::LAYOUT`] describes every field. From it any blob can be checked and printed
//! without the Rust type:
//!
//! ```
//! use tiling_core::prelude::*;
//!
//! #[tiling_data]
//! struct Scale {
//!     row_num: i64,
//!     min_scale: f32,
//! }
//!
//! let bytes = Scale { row_num: 7, min_scale: 0.5 }.to_bytes();
//! let record = Scale::LAYOUT.view(&bytes)?;
//! assert_eq!(record.to_string(), "{ rowNum: 7, minScale: 0.5 }");
//! assert_eq!(Scale::LAYOUT.fields[1].offset, 8);
//! # Ok::<(), tiling_core::layout::ReadError>(())
//! ```

pub(crate) mod bits;
pub(crate) mod check;
pub(crate) mod data;
mod field;
pub(crate) mod instance;
pub(crate) mod matches;
pub(crate) mod message;
mod no_data;
pub(crate) mod store;
mod value;

use core::fmt;
use core::ops::Range;

pub use data::{ReadError, TilingData};
pub use field::{CChar, Field, TypeArgument};
pub use no_data::NoData;
pub use value::{Array, Record, Value};

/// A struct: its name, size and fields.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StructLayout {
    /// The name that kernels use.
    pub name: &'static str,
    /// The doc comment.
    pub doc: &'static str,
    /// The rule that placed the fields.
    pub rule: Rule,
    /// What its `repr` changes about that rule.
    pub alignment: Alignment,
    /// The size in bytes, padding included.
    pub size: usize,
    /// The fields, by rising offset.
    pub fields: &'static [FieldLayout],
}

impl StructLayout {
    /// The padding before field `index`, or at the end if `index` is past the last field.
    pub const fn gap_before(&self, index: usize) -> Range<usize> {
        let count = self.fields.len();
        let index = if index < count { index } else { count };
        let start = if index == 0 { 0 } else { self.fields[index - 1].end() };
        start..if index < count { self.fields[index].offset } else { self.size }
    }
}

/// How a struct's fields are placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// That of `BEGIN_TILING_DATA_DEF`: as in C, but every struct starts and ends on a multiple of 8.
    Cann,
    /// That of a plain C struct.
    C,
}

/// What a struct's `repr` says about alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Alignment {
    /// Nothing: the rule and the fields decide.
    Natural,
    /// `repr(align(N))`, in C++ `alignas(N)`: the struct starts and ends on a multiple of `N`.
    AtLeast(usize),
    /// `repr(packed(N))`, in C++ `#pragma pack(N)`: no field is aligned to more than `N`.
    Packed(usize),
}

impl Alignment {
    /// The alignment of a field whose type has `natural`.
    pub(crate) const fn of_field(self, natural: usize) -> usize {
        match self {
            Self::Packed(limit) if limit < natural => limit,
            _ => natural,
        }
    }

    /// The alignment of a struct that would otherwise have `natural`.
    pub(crate) const fn of_struct(self, natural: usize) -> usize {
        match self {
            Self::AtLeast(least) if least > natural => least,
            _ => self.of_field(natural),
        }
    }
}

/// One field of a struct.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldLayout {
    /// The name that kernels use.
    pub name: &'static str,
    /// The name in Rust.
    pub rust_name: &'static str,
    /// The doc comment.
    pub doc: &'static str,
    /// The type.
    pub ty: Type,
    /// Bytes from the start of the struct.
    pub offset: usize,
}

impl FieldLayout {
    /// The offset of the first byte after the field.
    pub const fn end(&self) -> usize {
        self.offset + self.ty.size()
    }

    /// The struct that it holds, alone or in an array.
    #[cfg(feature = "host")]
    pub(crate) fn nested(&self) -> Option<&'static StructLayout> {
        match *self.ty.innermost() {
            Type::Struct(layout) => Some(layout),
            _ => None,
        }
    }
}

/// The type of a field, with aliases and constant lengths resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// A number, `bool` or C `char`.
    Scalar(Scalar),
    /// An enum, stored as this integer.
    Enum(Scalar, &'static EnumLayout),
    /// An array of this many elements.
    Array(&'static Type, usize),
    /// A nested struct.
    Struct(&'static StructLayout),
}

impl Type {
    /// The size in bytes.
    pub const fn size(&self) -> usize {
        match *self {
            Type::Scalar(scalar) | Type::Enum(scalar, _) => scalar.size(),
            Type::Array(element, len) => element.size() * len,
            Type::Struct(layout) => layout.size,
        }
    }

    /// The alignment in Rust.
    pub(crate) const fn align(&self) -> usize {
        let Type::Struct(layout) = self.innermost() else { return self.innermost().size() };
        let mut widest = if matches!(layout.rule, Rule::Cann) { 8 } else { 1 };
        let mut rest = layout.fields;
        while let [field, others @ ..] = rest {
            let align = field.ty.align();
            (widest, rest) = (if align > widest { align } else { widest }, others);
        }
        layout.alignment.of_struct(widest)
    }

    /// The type that is left when all array dimensions are taken off.
    pub const fn innermost(&self) -> &Type {
        match self {
            Type::Array(element, _) => element.innermost(),
            other => other,
        }
    }

    /// The array dimensions, outermost first.
    pub fn dims(&self) -> impl Iterator<Item = usize> + use<> {
        let mut ty = *self;
        core::iter::from_fn(move || {
            let Type::Array(element, len) = ty else { return None };
            ty = *element;
            Some(len)
        })
    }
}

/// As written in Rust: `[u32; 4]`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Scalar(scalar) => f.write_str(scalar.name()),
            Type::Enum(_, layout) => f.write_str(layout.name),
            Type::Array(element, len) => write!(f, "[{element}; {len}]"),
            Type::Struct(layout) => f.write_str(layout.name),
        }
    }
}

macro_rules! scalars {
    ($($variant:ident $name:literal $c_name:literal $size:literal,)*) => {
        /// A type without parts.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Scalar {
            $(#[doc = concat!("`", $name, "`, in C `", $c_name, "`.")] $variant,)*
        }

        impl Scalar {
            /// The short name: `u32`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The C type that holds it: `uint32_t`. Half floats are held as their bits.
            pub const fn c_name(self) -> &'static str {
                match self { $(Self::$variant => $c_name,)* }
            }

            /// The size in bytes, which is also the alignment.
            pub const fn size(self) -> usize {
                match self { $(Self::$variant => $size,)* }
            }
        }
    };
}

scalars! {
    I8 "i8" "int8_t" 1,
    I16 "i16" "int16_t" 2,
    I32 "i32" "int32_t" 4,
    I64 "i64" "int64_t" 8,
    U8 "u8" "uint8_t" 1,
    U16 "u16" "uint16_t" 2,
    U32 "u32" "uint32_t" 4,
    U64 "u64" "uint64_t" 8,
    F16 "f16" "uint16_t" 2,
    Bf16 "bf16" "uint16_t" 2,
    F32 "f32" "float" 4,
    F64 "f64" "double" 8,
    Bool "bool" "bool" 1,
    Char "char" "char" 1,
}

/// An enum declared with [`tiling_enum`](crate::tiling_enum).
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EnumLayout {
    /// The name in Rust.
    pub name: &'static str,
    /// The variants, in the order declared.
    pub variants: &'static [Variant],
}

impl EnumLayout {
    /// The variant with this discriminant.
    pub const fn variant(&self, value: i64) -> Option<&'static Variant> {
        let mut rest = self.variants;
        while let [variant, others @ ..] = rest {
            if variant.value == value {
                return Some(variant);
            }
            rest = others;
        }
        None
    }
}

/// One variant of an enum.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variant {
    /// The string that selects it as an attr.
    pub name: &'static str,
    /// The discriminant.
    pub value: i64,
}

/// An enum that can be an attr, a key or a part of one. Implemented by
/// [`tiling_enum`](crate::tiling_enum).
pub trait TilingEnum: Copy + Send + Sync + 'static {
    /// The names and discriminants.
    const LAYOUT: &'static EnumLayout;

    /// CANN passes a dtype attr as its code, and any other enum as a string.
    #[doc(hidden)]
    const IS_DTYPE: bool = false;

    /// The discriminant.
    fn value(self) -> i64;

    /// The variant with this discriminant.
    fn from_value(value: i64) -> Option<Self>;

    /// The string that selects this variant as an attr.
    fn name(self) -> &'static str {
        Self::LAYOUT.variant(self.value()).map_or("", |variant| variant.name)
    }
}
