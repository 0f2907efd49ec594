//! The layout of a struct, whichever language it was written in.

use std::fmt;
use std::sync::Arc;

use crate::error::{Error, Location};

/// The way a struct is written, which decides how it is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// `BEGIN_TILING_DATA_DEF`: nested structs and the total size are rounded to 8 bytes.
    Macro,
    /// A plain `struct` or `class`.
    Plain,
}

/// A struct that a header defines, with its layout or the reason why it has none.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition {
    /// The name, without namespaces.
    pub name: String,
    /// The name with its namespaces and enclosing classes, such as `optiling::AddTilingData`.
    pub qualified_name: String,
    /// The way it is written.
    pub dialect: Dialect,
    /// Where the definition starts.
    pub location: Location,
    /// The layout, or the refusal.
    pub layout: Result<Arc<Struct>, Error>,
    /// Whether a member is a bit-field, as in the image of a register or a packed hash key.
    pub has_bit_field: bool,
    pub(crate) is_helper: bool,
}

/// What a layout takes for granted, if its reader was [allowed to](crate::Reader::assume).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    /// A struct of CANN's engines, whose header was not found, is as in the newest CANN.
    NewestEngines,
    /// A template's integer parameters have made-up values.
    TemplateArguments,
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NewestEngines => {
                "`EleBaseTilingData` and `ReduceOpTilingData` are taken as in the newest CANN; for \
                 those of yours, pass -I $ASCEND_HOME_PATH/pkg_inc/op_common"
            }
            Self::TemplateArguments => {
                "templates are laid out with 13, 17, 19 and 23 as their integer arguments"
            }
        })
    }
}

/// A struct with every offset worked out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Struct {
    /// The name, without namespaces.
    pub name: String,
    /// The way it is written.
    pub dialect: Dialect,
    /// The size in bytes, padding included.
    pub size: u64,
    /// The alignment in C++, after `alignas` and packing.
    pub align: u64,
    /// The data members in order, inherited ones first. Placeholders that only fill a gap are
    /// left out.
    pub fields: Vec<Field>,
    /// Where it is defined, if it comes from a header.
    pub location: Option<Location>,
    /// Its comment, as [`Field::comment`] describes.
    pub comment: Arc<[u8]>,
    /// Its own constructor, which may set fields in ways that [`Field::initial`] does not show.
    pub constructor: Option<Location>,
}

impl Struct {
    /// Describes a struct that does not come from a header, to [`compare`](crate::compare) it.
    pub fn new(name: impl Into<String>, dialect: Dialect, size: u64, fields: Vec<Field>) -> Self {
        let (name, comment) = (name.into(), Arc::default());
        let align = fields.iter().map(|field| field.ty.align()).max().unwrap_or(1);
        Self { name, dialect, size, align, fields, location: None, comment, constructor: None }
    }

    /// Whether a field is a byte array with the name that CANN gives to padding: `xPH` before a
    /// field `x`, or `SPH` at the end of a struct `S`.
    pub(crate) fn is_placeholder(&self, index: usize) -> bool {
        let field = &self.fields[index];
        let owner = self.fields.get(index + 1).map_or(&self.name, |next| &next.name);
        matches!((&field.ty, field.dims.len()), (Type::Scalar(Scalar::U8), 1))
            && field.name.strip_suffix("PH") == Some(owner)
    }

    /// The fields without any placeholder, not even one that is wider than alignment calls for.
    pub fn data_fields(&self) -> impl Iterator<Item = &Field> {
        let fields = self.fields.iter().enumerate();
        fields.filter(|&(index, _)| !self.is_placeholder(index)).map(|(_, field)| field)
    }
}

/// A data member.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// The name in C.
    pub name: String,
    /// The type; for an array, that of its elements.
    pub ty: Type,
    /// The lengths of an array, outermost first; empty for anything else.
    pub dims: Vec<u64>,
    /// Bytes from the start of the struct.
    pub offset: u64,
    /// Where it is declared, if it comes from a header.
    pub location: Option<Location>,
    /// The lines of comment directly above and beside it, without their markers. The bytes are in
    /// the file's encoding, except that UTF-16 has become UTF-8.
    pub comment: Arc<[u8]>,
    /// What its initialiser sets it to, unless that is zero.
    pub initial: Option<Initial>,
}

/// The value of an initialiser.
#[derive(Clone, Debug, PartialEq)]
pub enum Initial {
    /// An integer, a `bool` or a `char`.
    Int(i128),
    /// A float, which is finite in the field's type.
    Float(f64),
    /// The first elements of an array. The others are zero.
    List(Arc<[Initial]>),
    /// The text of an initialiser that the reader cannot evaluate.
    Unread(Arc<str>),
}

impl Field {
    /// Describes a field that does not come from a header.
    pub fn new(name: impl Into<String>, ty: Type, dims: Vec<u64>, offset: u64) -> Self {
        let (name, comment) = (name.into(), Arc::default());
        Self { name, ty, dims, offset, location: None, comment, initial: None }
    }

    /// The size in bytes, of all elements for an array.
    pub fn size(&self) -> u64 {
        self.dims.iter().fold(self.ty.size(), |size, &len| size.saturating_mul(len))
    }

    /// The type with its lengths, such as `u32[2][8]`.
    pub fn type_name(&self) -> String {
        self.dims.iter().fold(self.ty.to_string(), |name, len| format!("{name}[{len}]"))
    }
}

/// The type of a field or of an array's elements. An enum counts as its underlying integer.
#[derive(Clone, Debug)]
pub enum Type {
    /// A number, `bool` or `char`.
    Scalar(Scalar),
    /// A nested struct.
    Struct(Arc<Struct>),
}

impl Type {
    /// The size in bytes.
    pub fn size(&self) -> u64 {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Struct(nested) => nested.size,
        }
    }

    /// The alignment in C++.
    pub fn align(&self) -> u64 {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Struct(nested) => nested.align,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Scalar(scalar) => scalar.name(),
            Self::Struct(nested) => &nested.name,
        })
    }
}

/// A type without parts. Its alignment is its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are Rust's")]
pub enum Scalar {
    Bool,
    /// Plain `char`, which is signed on x86-64 and unsigned on AArch64.
    Char,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    Bf16,
    F32,
    F64,
}

impl Scalar {
    /// The scalar with this [short name](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        use Scalar::*;
        let all = [Bool, Char, I8, U8, I16, U16, I32, U32, I64, U64, F16, Bf16, F32, F64];
        all.into_iter().find(|scalar| scalar.name() == name)
    }

    /// The size in bytes.
    pub fn size(self) -> u64 {
        match self {
            Self::Bool | Self::Char | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 | Self::Bf16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The other types that count as this one. The sign of `char` depends on the target, and a
    /// portable header holds a half float as its bits.
    pub fn stand_ins(self) -> &'static [Self] {
        match self {
            Self::Char => &[Self::I8, Self::U8],
            Self::I8 | Self::U8 => &[Self::Char],
            Self::U16 => &[Self::F16, Self::Bf16],
            Self::F16 | Self::Bf16 => &[Self::U16],
            _ => &[],
        }
    }

    /// The short name, such as `u32`, `bf16` or `char`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::I8 => "i8",
            Self::U8 => "u8",
            Self::I16 => "i16",
            Self::U16 => "u16",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::I64 => "i64",
            Self::U64 => "u64",
            Self::F16 => "f16",
            Self::Bf16 => "bf16",
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }
}
