//! Attrs: as a host passes them, and the Rust types that a tiling takes them as.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::layout::{EnumLayout, TilingEnum};
use crate::text::choices;
use crate::{DType, Error, Result};

/// An attr as a host passes it. Two floats are equal if their bits are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AttrValue {
    /// An integer, or the code of a dtype.
    Int(i64),
    /// A float.
    Float(f32),
    /// A `bool`.
    Bool(bool),
    /// A string, or the name of a variant or a dtype.
    Str(String),
    /// A list.
    List(Vec<AttrValue>),
}

impl AttrValue {
    /// For a value that has been coerced to the kind of `T`.
    pub(super) fn stored<T: Stored>(&self) -> Result<T> {
        T::parse(self).ok_or_else(|| Error::bug(format_args!("attr {self} has the wrong type")))
    }
}

impl PartialEq for AttrValue {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Str(a), Self::Str(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for AttrValue {}

impl Hash for AttrValue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(int) => int.hash(state),
            Self::Float(float) => float.to_bits().hash(state),
            Self::Bool(flag) => flag.hash(state),
            Self::Str(text) => text.hash(state),
            Self::List(items) => items.hash(state),
        }
    }
}

/// Strings are quoted.
impl fmt::Display for AttrValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(int) => write!(f, "{int}"),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Str(text) => write!(f, "{text:?}"),
            Self::List(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(","))
            }
        }
    }
}

macro_rules! into_values {
    ($($variant:ident: $($ty:ty),*;)*) => {$($(
        impl From<$ty> for AttrValue {
            fn from(value: $ty) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

into_values! {
    Int: i64, i32, u32;
    Float: f32;
    Bool: bool;
    Str: &str, String;
}

/// Rounds, since CANN's float attrs have 32 bits.
impl From<f64> for AttrValue {
    fn from(float: f64) -> Self {
        Self::Float(float as f32)
    }
}

impl<T: Into<AttrValue>, const N: usize> From<[T; N]> for AttrValue {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

impl<E: TilingEnum> From<E> for AttrValue {
    fn from(variant: E) -> Self {
        if E::IS_DTYPE { Self::Int(variant.value()) } else { variant.name().into() }
    }
}

impl<T: Into<AttrValue>> From<Vec<T>> for AttrValue {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

/// The type of an attr. `Display` says what it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttrKind {
    /// An `i64`.
    Int,
    /// An `f32`.
    Float,
    /// A `bool`.
    Bool,
    /// Any string.
    Str,
    /// A string that names a variant.
    Enum(&'static EnumLayout),
    /// A dtype. CANN passes its code as an `i64`.
    DType,
    /// A list of this.
    List(&'static AttrKind),
}

impl AttrKind {
    /// `value` as CANN would pass it, if it can stand for this kind: a whole number for a float,
    /// `"NaN"` or `"inf"` for a float, or a dtype's name for its code.
    pub fn coerce(self, value: &AttrValue) -> Option<AttrValue> {
        use AttrValue as V;
        Some(match (self, value) {
            (Self::Int, V::Int(_))
            | (Self::Float, V::Float(_))
            | (Self::Bool, V::Bool(_))
            | (Self::Str, V::Str(_)) => value.clone(),
            (Self::Float, &V::Int(int)) => V::Float(int as f32),
            (Self::Float, V::Str(text)) if !text.contains(|c: char| c.is_ascii_digit()) => {
                V::Float(text.parse().ok()?)
            }
            (Self::Bool, &V::Int(int @ (0 | 1))) => V::Bool(int == 1),
            (Self::Enum(layout), V::Str(name)) => {
                layout.variants.iter().find(|variant| variant.name == name)?.name.into()
            }
            (Self::DType, &V::Int(code)) => DType::from_code(code)?.into(),
            (Self::DType, V::Str(name)) => DType::from_name(name)?.into(),
            (Self::List(kind), V::List(items)) => {
                V::List(items.iter().map(|item| kind.coerce(item)).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    /// `value` for people: as its `Display`, but a dtype by name and code.
    pub fn show(self, value: &AttrValue) -> String {
        match (self, value) {
            (Self::DType, &AttrValue::Int(code)) => {
                DType::from_code(code).map_or(code.to_string(), |dtype| format!("{dtype} ({code})"))
            }
            _ => value.to_string(),
        }
    }
}

impl fmt::Display for AttrKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => f.write_str("an integer"),
            Self::Float => f.write_str("a float"),
            Self::Bool => f.write_str("true or false"),
            Self::Str => f.write_str("a string"),
            Self::DType => f.write_str("a dtype"),
            Self::Enum(layout) => {
                f.write_str(&choices(layout.variants.iter().map(|v| format!("{:?}", v.name))))
            }
            Self::List(kind) => write!(f, "a list, each item {kind}"),
        }
    }
}

/// The owned form of an attr, which a prepared operator keeps.
#[doc(hidden)]
pub trait Stored: Clone + Into<AttrValue> + Send + Sync + 'static {
    const KIND: AttrKind;

    /// `value` has been coerced to `KIND`.
    fn parse(value: &AttrValue) -> Option<Self>;
}

/// A type that an `#[attr]` parameter may have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an attr",
    note = "use `i64`, `f32`, `bool`, `&str`, `DType`, a `#[tiling_enum]` enum, \
            `&[i64]`, `&[f32]`, `&[bool]`, `&[String]`, `&[DType]` or `&[Vec<i64>]`"
)]
#[doc(hidden)]
pub trait Attr<'a>: Copy {
    type Stored: Stored;

    fn load(stored: &'a Self::Stored) -> Self;

    fn into_value(self) -> AttrValue;
}

macro_rules! copied_attrs {
    ($([$($generics:tt)*] $ty:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Attr<'_> for $ty {
            type Stored = Self;

            fn load(stored: &Self) -> Self {
                *stored
            }

            fn into_value(self) -> AttrValue {
                self.into()
            }
        }
    )*};
}

copied_attrs! { [] i64; [] f32; [] bool; [E: TilingEnum] E; }

macro_rules! stored {
    ($($ty:ty => $kind:ident,)*) => {$(
        impl Stored for $ty {
            const KIND: AttrKind = AttrKind::$kind;

            fn parse(value: &AttrValue) -> Option<Self> {
                let AttrValue::$kind(value) = value else { return None };
                Some(value.to_owned())
            }
        }
    )*};
}

stored! { i64 => Int, f32 => Float, bool => Bool, String => Str, }

impl<E: TilingEnum> Stored for E {
    const KIND: AttrKind = if E::IS_DTYPE { AttrKind::DType } else { AttrKind::Enum(E::LAYOUT) };

    fn parse(value: &AttrValue) -> Option<Self> {
        E::from_value(match value {
            AttrValue::Int(code) => *code,
            AttrValue::Str(name) => E::LAYOUT.variants.iter().find(|v| v.name == name)?.value,
            _ => return None,
        })
    }
}

impl<T: Stored> Stored for Vec<T> {
    const KIND: AttrKind = AttrKind::List(&T::KIND);

    fn parse(value: &AttrValue) -> Option<Self> {
        let AttrValue::List(items) = value else { return None };
        items.iter().map(T::parse).collect()
    }
}

#[diagnostic::do_not_recommend]
impl<'a> Attr<'a> for &'a str {
    type Stored = String;

    fn load(stored: &'a String) -> Self {
        stored
    }

    fn into_value(self) -> AttrValue {
        self.into()
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Stored> Attr<'a> for &'a [T] {
    type Stored = Vec<T>;

    fn load(stored: &'a Vec<T>) -> Self {
        stored
    }

    fn into_value(self) -> AttrValue {
        self.to_vec().into()
    }
}
