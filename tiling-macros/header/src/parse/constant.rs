//! The operands that C++ adds to the preprocessor's: constants, casts and `sizeof`.

use super::Parser;
use super::scope::Entity;
use super::types::Ty;
use crate::error::{Location, Result};
use crate::expression::{Evaluate, Value, cast};
use crate::integer::Integer;
use crate::lex::Token;
use crate::model::{Dialect, Scalar};

impl<'a> Evaluate<'a> for Parser<'a> {
    const WIDE: bool = false;

    fn cast_prefix(&mut self) -> Option<Scalar> {
        let (start, end) = (self.cursor.position, self.cursor.after_group());
        // A type's name is short; anything longer is not worth reading twice.
        let is_short = end <= start + 12;
        let ty = (is_short && self.cursor.eat("(") && self.at_type())
            .then(|| self.type_id().ok()?.ty.ok()?.operand());
        let ty = ty.flatten().filter(|_| self.cursor.eat(")"));
        if ty.is_none() {
            self.cursor.position = start;
        }
        ty
    }

    fn named_operand(&mut self) -> Result<Value> {
        let first = self.cursor.peek();
        let at = &first.location;
        if self.cursor.at_any(&["sizeof", "alignof", "_Alignof", "__alignof__"]) {
            return self.measure(first);
        }
        if self.cursor.eat("static_cast") {
            self.cursor.expect("<")?;
            let ty = self.type_id()?.ty;
            self.cursor.expect(">")?;
            return Ok(convert(self.parenthesized()?, ty, at));
        }
        if self.at_type() {
            let ty = self.type_id()?.ty;
            return Ok(convert(self.bracketed()?, ty, at));
        }
        let path = self.path()?;
        let name = path.spelled();
        if self.cursor.at("(") {
            self.cursor.skip();
            return Ok(Err(at.error(format!(
                "`{name}(...)` is a function or an unknown macro, and is not evaluated"
            ))));
        }
        Ok(self.look_up(&path).and_then(|entity| match entity {
            Some(Entity::Constant(value)) => {
                value.map_err(|why| why.seen_from(at, format!("`{name}` has no known value")))
            }
            Some(_) => Err(at.error(format!("`{name}` is not a constant"))),
            None => Err(self.undeclared(&path)),
        }))
    }
}

pub(super) fn convert(value: Value, ty: Result<Ty>, at: &Location) -> Value {
    cast(value, ty?.operand().ok_or_else(|| at.error("only integer constants are evaluated"))?, at)
}

impl Parser<'_> {
    /// Reads `(expression)` or `{expression}`.
    pub(super) fn bracketed(&mut self) -> Result<Value> {
        if !self.cursor.eat("{") {
            return self.parenthesized();
        }
        let value = self.expression()?;
        self.cursor.expect("}")?;
        Ok(value)
    }

    fn measure(&mut self, operator: &Token) -> Result<Value> {
        self.cursor.next();
        self.cursor.expect("(")?;
        let ty = self.type_id()?.ty;
        self.cursor.expect(")")?;
        Ok(ty.and_then(|ty| match ty.record() {
            Some(record) if record.layout.dialect == Dialect::Macro => {
                Err(operator.location.error(format!(
                    "`{}` of `{}` differs between host and kernel",
                    operator.text, record.layout.name
                )))
            }
            _ => Ok(Integer::size(if operator.is("sizeof") { ty.size() } else { ty.align() })),
        }))
    }
}
