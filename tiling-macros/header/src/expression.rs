//! Integer constant expressions, for `#if` and for array lengths alike.

use crate::cursor::Descent;
use crate::error::{Location, Result};
use crate::integer::Integer;
use crate::lex::Kind;
use crate::model::Scalar;

/// The value of a well-formed expression, or why it is unknown. Unlike a syntax error, an unknown
/// value need not spread: `0 && UNKNOWN` is 0.
pub(crate) type Value = Result<Integer>;

const ADDITIVE: u8 = 9;

pub(crate) fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | ">" | "<=" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => ADDITIVE,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

pub(crate) fn cast(value: Value, ty: Scalar, at: &Location) -> Value {
    value?.cast(ty).map_err(|cause| at.error(cause))
}

fn apply(left: Value, operator: &str, right: Value, at: &Location) -> Value {
    if let "&&" | "||" = operator {
        let decisive = operator == "||";
        if [&left, &right].into_iter().flatten().any(|side| (side.value != 0) == decisive) {
            return Ok(Integer::truth(decisive));
        }
    }
    left?.binary(operator, right?).map_err(|cause| at.error(cause))
}

fn choose(condition: Value, yes: Value, no: Value, at: &Location) -> Value {
    let (condition, yes, no) = (condition?, yes?, no?);
    cast(Ok(if condition.value != 0 { yes } else { no }), yes.common_type(no), at)
}

pub(crate) trait Evaluate<'a>: Descent<'a> {
    /// Whether every integer has 64 bits, as in an `#if`.
    const WIDE: bool;

    /// Reads an operand that is neither a literal nor in parentheses.
    fn named_operand(&mut self) -> Result<Value>;

    /// Reads a cast's `(type)`, if that is what comes next.
    fn cast_prefix(&mut self) -> Option<Scalar> {
        None
    }

    fn expression(&mut self) -> Result<Value> {
        let condition = self.operation(1)?;
        let at = self.cursor().location();
        if !self.cursor().eat("?") {
            return Ok(condition);
        }
        self.nested("expressions", |this| {
            let yes = this.expression()?;
            this.cursor().expect(":")?;
            Ok(choose(condition, yes, this.expression()?, at))
        })
    }

    /// Reads an expression of arithmetic alone, so that a `>` after it can close template arguments.
    fn arithmetic(&mut self) -> Result<Value> {
        self.operation(ADDITIVE)
    }

    fn parenthesized(&mut self) -> Result<Value> {
        self.cursor().expect("(")?;
        let value = self.expression()?;
        self.cursor().expect(")")?;
        Ok(value)
    }

    fn operation(&mut self, weakest: u8) -> Result<Value> {
        let mut left = self.nested("expressions", Self::operand)?;
        loop {
            if Self::WIDE {
                left = left.map(|int| Integer {
                    ty: int.common_type(Integer { ty: Scalar::I64, ..int }),
                    ..int
                });
            }
            let operator = self.cursor().peek();
            let Some(strength) = precedence(&operator.text).filter(|&p| p >= weakest) else {
                return Ok(left);
            };
            self.cursor().next();
            let right = self.nested("expressions", |this| this.operation(strength + 1))?;
            left = apply(left, &operator.text, right, &operator.location);
        }
    }

    fn operand(&mut self) -> Result<Value> {
        let token = self.cursor().peek();
        let located = |cause| token.location.error(cause);
        if let Some(ty) = self.cast_prefix() {
            return Ok(cast(self.nested("expressions", Self::operand)?, ty, &token.location));
        }
        let value = match (token.kind, &*token.text) {
            (Kind::Number | Kind::Quoted, text) => {
                Integer::literal(text, Self::WIDE).map_err(located)
            }
            (_, "true" | "false") => Ok(Integer::truth(token.is("true"))),
            (_, "+" | "-" | "~" | "!") => {
                self.cursor().next();
                let operand = self.nested("expressions", Self::operand)?;
                return Ok(operand.and_then(|int| int.unary(&token.text).map_err(located)));
            }
            (_, "(") => return self.parenthesized(),
            _ => return self.named_operand(),
        };
        self.cursor().next();
        Ok(value)
    }
}
