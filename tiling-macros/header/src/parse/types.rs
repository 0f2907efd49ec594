//! Types, and the names that stand for them.

use std::rc::Rc;

use super::Parser;
use super::helper;
use super::placement::Record;
use super::scope::{Entity, Path, ScopeId};
use crate::cursor::Descent;
use crate::error::{Location, Result};
use crate::expression::Evaluate;
use crate::limits::{NESTING, STRUCT_BYTES, too_deep};
use crate::model::{Scalar, Type};

#[derive(Clone, PartialEq)]
pub(super) struct Ty {
    pub(super) element: Element,
    pub(super) dims: Vec<u64>,
    /// For an enum that names no type: the type of its values in expressions.
    pub(super) promoted: Option<Scalar>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Element {
    Scalar(Scalar),
    Record(Rc<Record>),
}

/// A type, or why it has no layout, with the scope of its members.
#[derive(Clone)]
pub(super) struct Named {
    pub(super) ty: Result<Ty>,
    pub(super) scope: Option<ScopeId>,
}

impl From<Result<Ty>> for Named {
    fn from(ty: Result<Ty>) -> Self {
        Self { ty, scope: None }
    }
}

impl From<Element> for Ty {
    fn from(element: Element) -> Self {
        Self { element, dims: Vec::new(), promoted: None }
    }
}

impl From<Scalar> for Ty {
    fn from(scalar: Scalar) -> Self {
        Element::Scalar(scalar).into()
    }
}

impl Ty {
    pub(super) fn scalar(&self) -> Option<Scalar> {
        match self.element {
            Element::Scalar(scalar) if self.dims.is_empty() => Some(scalar),
            _ => None,
        }
    }

    /// What a cast to this type converts to.
    pub(super) fn operand(&self) -> Option<Scalar> {
        self.scalar().map(|scalar| self.promoted.unwrap_or(scalar))
    }

    /// The struct that this is, or is an array of.
    pub(super) fn record(&self) -> Option<&Rc<Record>> {
        match &self.element {
            Element::Record(record) => Some(record),
            Element::Scalar(_) => None,
        }
    }

    pub(super) fn model(&self) -> Type {
        match &self.element {
            Element::Scalar(scalar) => Type::Scalar(*scalar),
            Element::Record(record) => Type::Struct(record.layout.clone()),
        }
    }

    pub(super) fn size(&self) -> u64 {
        self.dims.iter().fold(self.model().size(), |size, &len| size.saturating_mul(len))
    }

    pub(super) fn align(&self) -> u64 {
        self.record().map_or_else(|| self.model().size(), |record| record.align)
    }

    pub(super) fn array(mut self, len: i128, at: &Location) -> Result<Self> {
        if self.dims.len() == NESTING {
            return Err(too_deep("arrays", at));
        }
        if !(0..=i128::from(STRUCT_BYTES / self.size().max(1))).contains(&len) {
            return Err(at.error(format!(
                "the length {len} is negative, or takes the array past the limit of {STRUCT_BYTES} bytes"
            )));
        }
        self.dims.insert(0, len as u64);
        Ok(self)
    }
}

pub(super) const FUNDAMENTAL_WORDS: &[&str] = &[
    "unsigned", "signed", "int", "long", "short", "char", "bool", "_Bool", "float", "double",
    "void", "auto",
];

/// The type that keywords such as `unsigned long int` make on a 64-bit Linux target.
pub(super) fn fundamental(written: &[&str], at: &Location) -> Result<Ty> {
    let mut words = written.to_vec();
    words.sort_unstable();
    let (rest, unsigned) = match &*words {
        [rest @ .., "unsigned"] => (rest, Some(true)),
        [rest @ .., "signed"] => (rest, Some(false)),
        rest => (rest, None),
    };
    let [signed, positive] = match (rest, unsigned) {
        (["bool" | "_Bool"], None) => [Scalar::Bool; 2],
        (["float"], None) => [Scalar::F32; 2],
        (["double"], None) => [Scalar::F64; 2],
        (["char"], None) => [Scalar::Char; 2],
        (["char"], _) => [Scalar::I8, Scalar::U8],
        (["short"] | ["int", "short"], _) => [Scalar::I16, Scalar::U16],
        ([] | ["int"], _) => [Scalar::I32, Scalar::U32],
        (["long"] | ["long", "long"] | ["int", "long"] | ["int", "long", "long"], _) => {
            [Scalar::I64, Scalar::U64]
        }
        _ => {
            return Err(at.error(format!(
                "`{:.80}` is not a type that a tiling struct can hold",
                written.join(" ")
            )));
        }
    };
    Ok(if unsigned == Some(true) { positive } else { signed }.into())
}

/// The types of the standard library and of Ascend C, which headers use without declaring them.
fn predeclared(name: &str) -> Option<Scalar> {
    Some(match name.strip_prefix("std::").unwrap_or(name) {
        "int8_t" => Scalar::I8,
        "uint8_t" => Scalar::U8,
        "int16_t" => Scalar::I16,
        "uint16_t" | "char16_t" => Scalar::U16,
        "int32_t" => Scalar::I32,
        "uint32_t" | "char32_t" => Scalar::U32,
        "int64_t" | "ptrdiff_t" | "intptr_t" | "ssize_t" => Scalar::I64,
        "uint64_t" | "size_t" | "uintptr_t" => Scalar::U64,
        "half" | "_Float16" | "__fp16" => Scalar::F16,
        "bfloat16_t" | "__bf16" => Scalar::Bf16,
        _ => return None,
    })
}

impl Parser<'_> {
    /// Reads a type's name, with any template arguments.
    pub(super) fn named_type(&mut self) -> Result<Named> {
        let path = self.path()?;
        if !self.cursor.at("<") {
            return Ok(self.resolve_type(&path));
        }
        let is_undeclared = || matches!(self.look_up(&path), Ok(None));
        if path.spelled() == "std::array" || (path.spelled() == "array" && is_undeclared()) {
            return self.nested("template arguments", Self::std_array).map(Named::from);
        }
        while self.cursor.at("<") {
            self.skip_template_arguments()?;
            if self.cursor.at("::") && self.cursor.ahead(1).is_name() {
                self.path()?;
            }
        }
        let cause = format!("`{}<...>` is a template, and templates are not read", path.spelled());
        let at = &path.last.location;
        let may_be_data = helper::names_tiling_data(&path.last.text) || path.last.is("array");
        Ok(Err(if may_be_data { at.error(cause) } else { at.not_data(cause) }).into())
    }

    pub(super) fn resolve_type(&self, path: &Path) -> Named {
        let (name, at) = (path.spelled(), &path.last.location);
        match self.look_up(path) {
            Ok(Some(Entity::Type(ty, scope))) => Named {
                ty: ty.map_err(|why| why.seen_from(at, format!("`{name}` has no layout"))),
                scope,
            },
            Ok(Some(_)) => Err(at.error(format!("`{name}` is not a type"))).into(),
            Ok(None) => match predeclared(&name) {
                Some(scalar) => Ok(scalar.into()).into(),
                None if helper::is_program_type(path) => {
                    Err(at
                        .not_data(format!("`{name}` is not a type that a tiling struct can hold")))
                    .into()
                }
                None => {
                    self.library_struct(path).unwrap_or_else(|| Err(self.undeclared(path))).into()
                }
            },
            Err(doubt) => Err(doubt).into(),
        }
    }

    /// Whether a type comes next, where an expression might instead.
    pub(super) fn at_type(&mut self) -> bool {
        if self.cursor.at_any(FUNDAMENTAL_WORDS) || self.cursor.at_any(&["const", "struct", "enum"])
        {
            return true;
        }
        let start = self.cursor.position;
        let is_type = self.path().is_ok_and(|path| match self.look_up(&path) {
            Ok(None) => {
                predeclared(&path.spelled()).is_some() || self.library_struct(&path).is_some()
            }
            found => matches!(found, Ok(Some(Entity::Type(..)))),
        });
        self.cursor.position = start;
        is_type
    }

    fn std_array(&mut self) -> Result<Result<Ty>> {
        let at = self.cursor.location();
        self.cursor.expect("<")?;
        let element = self.type_id()?.ty;
        self.cursor.expect(",")?;
        let len = self.arithmetic()?;
        self.cursor.expect(">")?;
        Ok(element.and_then(|element| element.array(len?.value, at)))
    }

    pub(super) fn skip_template_arguments(&mut self) -> Result<()> {
        let mut depth = 0;
        loop {
            depth += match &*self.cursor.peek().text {
                "<" => 1,
                ">" => -1,
                ">>" => -2,
                ";" | "}" | "" => return Err(self.cursor.unexpected("`>`")),
                _ => 0,
            };
            self.cursor.skip();
            if depth <= 0 {
                return Ok(());
            }
        }
    }
}
