//! The values that a constructor computes with.

use std::rc::Rc;

use crate::integer::Integer;
use crate::lex::float_literal;
use crate::model::Scalar;
use crate::opdef::draft::{Attr, Config, Shared, Tensor};
use crate::opdef::model::{AttrType, AttrValue};

/// A clone is a C++ reference to the same list or config.
#[derive(Clone)]
pub(super) enum Value<'a> {
    Int(Integer),
    Float(Float),
    Text(Rc<str>),
    DType(u8),
    Format(u8),
    /// One of CANN's other enumerators, such as `REQUIRED`.
    Word(&'a str),
    List(Shared<Vec<Value<'a>>>),
    /// A list's `begin()`.
    Begin(Shared<Vec<Value<'a>>>),
    /// A list's `end()`.
    End(Shared<Vec<Value<'a>>>),
    Function(Rc<Function<'a>>),
    /// `this`.
    Op,
    /// `AICore()`.
    Core,
    Config(Shared<Config>),
    Tensor(Shared<Tensor>),
    Attr(Shared<Attr>),
    /// A part of the definition that has no bearing on a tiling, such as `AICPU()`.
    Unrelated,
    Void,
}

#[derive(Clone, Copy)]
pub(super) struct Float {
    pub(super) value: f64,
    pub(super) is_double: bool,
}

impl Float {
    pub(super) fn new(value: f64, is_double: bool) -> Self {
        Self { value: if is_double { value } else { (value as f32).into() }, is_double }
    }

    pub(super) fn literal(text: &str) -> Option<Self> {
        Some(Self { value: float_literal(text)?, is_double: !text.ends_with(['f', 'F']) })
    }
}

pub(super) struct Function<'a> {
    /// The positions of its `(` and its `{`.
    pub(super) parameters: usize,
    pub(super) body: usize,
    pub(super) captured: Vec<(&'a str, Value<'a>)>,
}

impl<'a> Value<'a> {
    pub(super) fn list(items: Vec<Self>) -> Self {
        Self::List(Rc::new(items.into()))
    }

    pub(super) fn config(config: Config) -> Self {
        Self::Config(Rc::new(config.into()))
    }

    pub(super) fn integer(&self) -> Option<Integer> {
        match *self {
            Self::Int(integer) => Some(integer),
            Self::DType(code) | Self::Format(code) => {
                Some(Integer { value: code.into(), ty: Scalar::I32 })
            }
            _ => None,
        }
    }

    pub(super) fn float(&self) -> Option<Float> {
        match self {
            Self::Float(float) => Some(*float),
            other => Some(Float { value: other.integer()?.value as f64, is_double: false }),
        }
    }

    /// The number as C++ converts it to `ty`.
    pub(super) fn cast(&self, ty: Scalar) -> Option<Self> {
        Some(match (self, ty) {
            (_, Scalar::F32 | Scalar::F64) => {
                Self::Float(Float::new(self.float()?.value, ty == Scalar::F64))
            }
            (Self::Float(float), Scalar::Bool) => Self::Int(Integer::truth(float.value != 0.0)),
            (Self::Float(float), _) => {
                let whole = Integer { value: float.value as i128, ty: Scalar::I64 };
                // Out of range, the conversion is undefined.
                Self::Int(whole.cast(ty).ok().filter(|cast| cast.value == whole.value)?)
            }
            _ => Self::Int(self.integer()?.cast(ty).ok()?),
        })
    }

    /// The items from `self` up to `end`, if they are the two ends of one list.
    pub(super) fn range_to(&self, end: &Self) -> Option<Vec<Self>> {
        let (Self::Begin(list), Self::End(same)) = (self, end) else { return None };
        Rc::ptr_eq(list, same).then(|| list.borrow().clone())
    }

    pub(super) fn to_attr(&self, ty: AttrType) -> Option<AttrValue> {
        let whole = |ty| self.cast(ty)?.integer();
        Some(match (self, ty.element()) {
            (Self::List(items), Some(element)) => AttrValue::List(
                items.borrow().iter().map(|item| item.to_attr(element)).collect::<Option<_>>()?,
            ),
            (Self::Text(text), _) if ty == AttrType::String => AttrValue::String(text.to_string()),
            _ if ty == AttrType::Float => AttrValue::Float(self.float()?.value as f32),
            _ if ty == AttrType::Bool => AttrValue::Bool(whole(Scalar::Bool)?.value != 0),
            _ if ty == AttrType::Int => AttrValue::Int(whole(Scalar::I64)?.value.try_into().ok()?),
            _ => return None,
        })
    }
}
