//! The types of variables, as far as they change a value.

use super::value::Value;
use super::{Machine, beyond};
use crate::error::{Location, Result};
use crate::ge;
use crate::integer::Integer;
use crate::lex::Token;
use crate::model::Scalar;

const QUALIFIERS: &[&str] = &["static", "const", "constexpr", "inline", "typename"];

#[derive(Clone, Copy)]
pub(super) struct Type<'a> {
    /// Without namespaces and template arguments.
    pub(super) name: &'a Token,
    /// Whether it is a reference or a pointer.
    pub(super) is_shared: bool,
    /// The type of a vector's elements, if they are numbers.
    element: Option<Scalar>,
}

fn scalar(name: &str) -> Option<Scalar> {
    match name {
        "bool" => Some(Scalar::Bool),
        "float" => Some(Scalar::F32),
        "double" => Some(Scalar::F64),
        "int" => Some(Scalar::I32),
        "long" => Some(Scalar::I64),
        "size_t" => Some(Scalar::U64),
        sized => {
            Scalar::from_name(&sized.strip_suffix("_t")?.replace("uint", "u").replace("int", "i"))
        }
    }
}

fn known(code: &Integer, name: fn(u8) -> &'static str) -> Option<u8> {
    u8::try_from(code.value).ok().filter(|&code| name(code) != ge::UNKNOWN)
}

impl Type<'_> {
    fn is_list(self) -> bool {
        self.name.is("vector") || self.name.is("initializer_list")
    }

    /// Whether `Type(..)` and `Type{..}` can be evaluated.
    pub(super) fn is_known(self) -> bool {
        self.is_list() || self.name.is("OpAICoreConfig") || scalar(&self.name.text).is_some()
    }
}

impl<'a> Machine<'a> {
    /// Reads `a::b::c`, and returns the last name.
    pub(super) fn path(&mut self) -> Result<&'a Token> {
        self.cursor.eat("::");
        loop {
            if !self.cursor.peek().is_name() {
                return Err(self.stuck());
            }
            let name = self.cursor.next();
            if !self.cursor.eat("::") {
                return Ok(name);
            }
        }
    }

    pub(super) fn type_id(&mut self) -> Result<Type<'a>> {
        while self.cursor.at_any(QUALIFIERS) || self.cursor.at("[") {
            self.cursor.skip();
        }
        let mut ty = Type { name: self.path()?, is_shared: false, element: None };
        if self.cursor.at("<") {
            let start = self.cursor.position;
            self.cursor.skip_angles();
            let arguments = self.cursor.since(start);
            self.budget.spend(arguments.len(), &ty.name.location)?;
            ty.element = arguments.iter().find_map(|token| scalar(&token.text));
        }
        while self.cursor.at_any(&["const", "constexpr", "&", "&&", "*"]) {
            ty.is_shared |= !self.cursor.next().is_name();
        }
        Ok(ty)
    }

    /// The value that a variable or a parameter of this type has when it is given `value`.
    pub(super) fn convert(
        &self,
        value: Value<'a>,
        ty: Type<'a>,
        at: &Location,
    ) -> Result<Value<'a>> {
        let name = &*ty.name.text;
        let converted = match (&value, scalar(name)) {
            (_, Some(scalar)) => value.cast(scalar),
            (Value::Int(code), _) if name == "DataType" => {
                known(code, ge::dtype_name).map(Value::DType)
            }
            (Value::Int(code), _) if name == "Format" => {
                known(code, ge::format_name).map(Value::Format)
            }
            (Value::List(_), _) if !ty.is_list() && name != "auto" => None,
            (Value::Int(_) | Value::Float(_), _) if name != "auto" => None,
            _ if ty.is_shared => Some(value),
            (Value::List(_), _) => Some(self.copy(&value, ty.element, at)?),
            (Value::Config(_), _) => Some(self.copy(&value, None, at)?),
            (Value::Op | Value::Core | Value::Tensor(_) | Value::Attr(_), _) => None,
            _ => Some(value),
        };
        converted.ok_or_else(|| beyond(format_args!("this value of the type `{name}`"), at))
    }

    /// A copy that shares nothing. The numbers of a list become `element`.
    pub(super) fn copy(
        &self,
        value: &Value<'a>,
        element: Option<Scalar>,
        at: &Location,
    ) -> Result<Value<'a>> {
        self.budget.spend(1, at)?;
        Ok(match value {
            Value::List(items) => {
                let items = items.borrow();
                Value::list(
                    items.iter().map(|item| self.copy(item, element, at)).collect::<Result<_>>()?,
                )
            }
            Value::Config(config) => {
                self.budget.spend(config.borrow().cost(), at)?;
                Value::config(config.borrow().clone())
            }
            other => element.and_then(|ty| other.cast(ty)).unwrap_or_else(|| other.clone()),
        })
    }

    /// Reads the `(..)` or `{..}` of a constructor, if there is one.
    pub(super) fn construct_value(&mut self, ty: Type<'a>) -> Result<Value<'a>> {
        let at = self.cursor.location();
        let is_braced = self.cursor.at("{");
        let arguments =
            if is_braced || self.cursor.at("(") { self.arguments()? } else { Vec::new() };
        // A count is no dtype, so even in braces it selects the constructor that repeats.
        let is_repetition = ty.element.is_none()
            && matches!(arguments[..], [Value::Int(_), Value::DType(_) | Value::Format(_)]);
        let value = match &arguments[..] {
            [] | [Value::Text(_)] if ty.name.is("OpAICoreConfig") => {
                Some(Value::config(Default::default()))
            }
            [] if ty.is_list() => Some(Value::list(arguments)),
            _ if ty.is_list() && is_braced && !is_repetition => Some(Value::list(arguments)),
            [Value::Int(count), item] if ty.is_list() => {
                let count = usize::try_from(count.value).unwrap_or(usize::MAX);
                self.budget.spend(count, at)?;
                Some(Value::list(vec![item.clone(); count]))
            }
            [begin, end] => begin.range_to(end).map(Value::list),
            [Value::Int(_)] if ty.is_list() => None,
            [only] => Some(only.clone()),
            _ => None,
        };
        let unknown = || beyond(format_args!("this way to make a `{}`", ty.name.text), at);
        self.convert(value.ok_or_else(unknown)?, ty, at)
    }
}
