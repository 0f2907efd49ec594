//! What an `OpDef` says of an operator.

use crate::error::Location;

/// An operator's interface, as CANN's `OpDef` object holds it once its constructor has run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OpDef {
    /// The operator's name.
    pub name: String,
    /// Where the class, or the ini's section, starts.
    pub location: Location,
    /// The attrs, in order.
    pub attrs: Vec<Attr>,
    /// One for each SoC, ordered by name. There is at least one.
    pub configs: Vec<Config>,
    /// Whether float defaults have only the six digits that `op_build` writes into an ini.
    pub rounds_floats: bool,
}

/// The tensors of an operator on one SoC.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Config {
    /// The family as `AddConfig` names it, such as `ascend910b`.
    pub soc: String,
    /// The call of `AddConfig`.
    pub location: Location,
    /// The inputs, in order.
    pub inputs: Vec<Tensor>,
    /// The outputs, in order. One with an input's name is written in place.
    pub outputs: Vec<Tensor>,
    /// The kernel's file without its extension, if `opFile.value` gives it.
    pub kernel_file: Option<String>,
    /// The kernel's function, if `opInterface.value` gives it.
    pub kernel_entry: Option<String>,
}

/// An input or an output.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tensor {
    /// Its name.
    pub name: String,
    /// Where it is declared for this SoC.
    pub location: Location,
    /// How many tensors it stands for.
    pub arity: Arity,
    /// Whether the tiling may read its values.
    pub value_dependent: bool,
    /// Its code of `ge::DataType` in each column. All tensors of a [`Config`] have the same number
    /// of columns.
    pub dtypes: Vec<u8>,
    /// Where its dtypes are given.
    pub dtypes_location: Location,
    /// Its code of `ge::Format` in each column.
    pub formats: Vec<u8>,
}

/// How many tensors an input or an output stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// One.
    Required,
    /// One or none.
    Optional,
    /// A list.
    Dynamic,
}

impl Arity {
    /// The name in an ini: `required`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Required => "required",
            Self::Optional => "optional",
            Self::Dynamic => "dynamic",
        }
    }
}

/// An attr.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attr {
    /// Its name.
    pub name: String,
    /// Where it is declared.
    pub location: Location,
    /// Its type.
    pub ty: AttrType,
    /// Its default, or `None` if it is required.
    pub default: Option<AttrValue>,
}

/// The type of an attr.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants are named as the methods of `OpAttrDef`")]
pub enum AttrType {
    Bool,
    Float,
    Int,
    String,
    ListBool,
    ListFloat,
    ListInt,
    ListListInt,
}

impl AttrType {
    /// The type that this method of `OpAttrDef` sets. An ini has the same names in another case.
    pub(super) fn from_method(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "bool" => Self::Bool,
            "float" => Self::Float,
            "int" => Self::Int,
            "string" | "str" => Self::String,
            "listbool" => Self::ListBool,
            "listfloat" => Self::ListFloat,
            "listint" => Self::ListInt,
            "listlistint" => Self::ListListInt,
            _ => return None,
        })
    }

    /// The default of an optional attr that is given none.
    pub(super) fn zero(self) -> AttrValue {
        match self {
            Self::Bool => AttrValue::Bool(false),
            Self::Float => AttrValue::Float(0.0),
            Self::Int => AttrValue::Int(0),
            Self::String => AttrValue::String(String::new()),
            _ => AttrValue::List(Vec::new()),
        }
    }

    /// The name in case files: `list_int`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Float => "float",
            Self::Int => "int",
            Self::String => "str",
            Self::ListBool => "list_bool",
            Self::ListFloat => "list_float",
            Self::ListInt => "list_int",
            Self::ListListInt => "list_list_int",
        }
    }

    /// The type of a list's elements.
    pub fn element(self) -> Option<Self> {
        match self {
            Self::ListBool => Some(Self::Bool),
            Self::ListFloat => Some(Self::Float),
            Self::ListInt => Some(Self::Int),
            Self::ListListInt => Some(Self::ListInt),
            Self::Bool | Self::Float | Self::Int | Self::String => None,
        }
    }
}

/// The default of an attr.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the variants are named for their contents")]
pub enum AttrValue {
    Bool(bool),
    Float(f32),
    Int(i64),
    String(String),
    List(Vec<AttrValue>),
}
