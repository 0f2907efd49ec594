//! Expressions.

use super::value::{Float, Function, Value};
use super::{Machine, api, beyond};
use crate::cursor::Descent;
use crate::error::{Location, Result};
use crate::expression::precedence;
use crate::ge;
use crate::integer::Integer;
use crate::lex::{Kind, Token};

/// The enumerators of `Option` and `FollowType`.
const WORDS: &str = "REQUIRED OPTIONAL DYNAMIC VIRTUAL IGNORE ALL DTYPE FORMAT SHAPE TILING";

impl<'a> Machine<'a> {
    pub(super) fn expression(&mut self) -> Result<Value<'a>> {
        self.operation(1)
    }

    /// Reads `(a, b)` or `{a, b}`.
    pub(super) fn arguments(&mut self) -> Result<Vec<Value<'a>>> {
        let close = if self.cursor.eat("{") { "}" } else { self.expect("(").map(|()| ")")? };
        let mut values = Vec::new();
        while !self.cursor.eat(close) {
            values.push(self.expression()?);
            if !self.cursor.at(close) {
                self.expect(",")?;
            }
        }
        Ok(values)
    }

    fn operation(&mut self, weakest: u8) -> Result<Value<'a>> {
        let mut left = self.nested("expressions", Self::operand)?;
        loop {
            let operator = self.cursor.peek();
            let is_arithmetic = self.cursor.at_any(&["+", "-", "*", "/", "<<"]);
            let strength = precedence(&operator.text).filter(|&it| is_arithmetic && it >= weakest);
            let Some(strength) = strength else { return Ok(left) };
            self.cursor.next();
            left = arithmetic(&left, operator, &self.operation(strength + 1)?)?;
        }
    }

    fn operand(&mut self) -> Result<Value<'a>> {
        let first = self.cursor.peek();
        self.budget.spend(1, &first.location)?;
        if self.cursor.eat("-") {
            let negated = match self.nested("expressions", Self::operand)? {
                Value::Float(float) => Some(Value::Float(Float { value: -float.value, ..float })),
                other => other.integer().and_then(|it| it.unary("-").ok()).map(Value::Int),
            };
            return negated.ok_or_else(|| beyond("this `-`", &first.location));
        }
        // A pointer is its object here, so taking or following one changes nothing.
        while self.cursor.at_any(&["*", "&", "+"]) {
            self.cursor.next();
        }
        let mut value = self.primary()?;
        loop {
            let at = self.cursor.location();
            value = match value {
                _ if self.cursor.eat(".") || self.cursor.eat("->") => self.member(value)?,
                Value::Function(function) if self.cursor.at("(") => {
                    let arguments = self.arguments()?;
                    self.call(&function, arguments, at)?
                }
                _ => return Ok(value),
            };
        }
    }

    fn member(&mut self, object: Value<'a>) -> Result<Value<'a>> {
        let name = self.path()?;
        if matches!(object, Value::Op)
            && !api::is_op_method(&name.text)
            && let Some(member) = self.look_up(name, true)?
        {
            return Ok(member);
        }
        self.method(object, name)
    }

    fn primary(&mut self) -> Result<Value<'a>> {
        let token = self.cursor.peek();
        let value = match (token.kind, &*token.text) {
            (Kind::Number, text) => {
                let number = Integer::literal(text, false).map(Value::Int);
                number.or_else(|cause| {
                    Float::literal(text)
                        .map(Value::Float)
                        .ok_or_else(|| token.location.error(cause))
                })?
            }
            (_, "true" | "false") => Value::Int(Integer::truth(token.is("true"))),
            (_, "this") => Value::Op,
            (Kind::Quoted, _) => return self.text(),
            (_, "{") => return self.arguments().map(Value::list),
            (_, "[") => return self.lambda(),
            (_, "(") => return self.parenthesized(),
            (_, "static_cast") => {
                self.cursor.next();
                self.expect("<")?;
                let ty = self.type_id()?;
                self.expect(">")?;
                return self.construct_value(ty);
            }
            _ => return self.named(),
        };
        self.cursor.next();
        Ok(value)
    }

    fn parenthesized(&mut self) -> Result<Value<'a>> {
        let at = &self.cursor.next().location;
        let start = self.cursor.position;
        if let Some(ty) = self.type_id().ok().filter(|ty| ty.is_known() && self.cursor.eat(")")) {
            let value = self.nested("expressions", Self::operand)?;
            return self.convert(value, ty, at);
        }
        self.cursor.position = start;
        let value = self.expression()?;
        self.expect(")")?;
        Ok(value)
    }

    fn text(&mut self) -> Result<Value<'a>> {
        let mut text = String::new();
        while self.cursor.peek().kind == Kind::Quoted {
            let token = self.cursor.next();
            self.budget.spend(token.cost(), &token.location)?;
            let plain = token.text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            let unescaped = plain.and_then(unescape);
            text += &unescaped
                .ok_or_else(|| beyond(format_args!("{:.80}", token.text), &token.location))?;
        }
        Ok(Value::Text(text.into()))
    }

    fn lambda(&mut self) -> Result<Value<'a>> {
        let start = self.cursor.position;
        self.cursor.skip();
        let captures = self.cursor.since(start);
        let parameters = self.cursor.position;
        while !self.cursor.at("{") {
            if self.cursor.at_any(&[";", "}", ")"]) || self.cursor.at_end() {
                return Err(self.stuck());
            }
            self.cursor.skip();
        }
        let body = self.cursor.position;
        self.cursor.skip();

        let (at, copies_all) = (&captures[0].location, self.cursor.token_at(start + 1).is("="));
        self.budget.spend(self.locals.len() * captures.len(), at)?;
        let captured = self.locals.iter().map(|(name, value)| {
            let named = captures.windows(2).find(|pair| pair[1].is(name));
            let is_copied = named.map_or(copies_all, |pair| !pair[0].is("&"));
            Ok((*name, if is_copied { self.copy(value, None, at)? } else { value.clone() }))
        });
        let captured = captured.collect::<Result<_>>()?;
        Ok(Value::Function(Function { parameters, body, captured }.into()))
    }

    fn named(&mut self) -> Result<Value<'a>> {
        let start = self.cursor.position;
        if let Some(ty) = self.type_id().ok().filter(|ty| ty.is_known()) {
            return self.construct_value(ty);
        }
        self.cursor.position = start;
        let name = self.path()?;
        let position = self.cursor.position - 1;
        let is_canns = position > start && self.cursor.token_at(position - 2).is("ge");
        // A file may have its own `FORMAT_ND` beside `ge::FORMAT_ND`.
        if let Some(value) = enumerator(&name.text).filter(|_| is_canns) {
            return Ok(value);
        }
        if let Some(value) = self.look_up(name, position > start)? {
            return Ok(value);
        }
        let text = &*name.text;
        if api::is_op_method(text) {
            return self.method(Value::Op, name);
        }
        if text == "for_each" {
            return self.for_each(&name.location);
        }
        enumerator(text).ok_or_else(|| match self.cursor.token_at(start).is("std") {
            true => beyond(format_args!("`std::{text}`"), &name.location),
            false => self.unit.unknown(position),
        })
    }

    fn for_each(&mut self, at: &Location) -> Result<Value<'a>> {
        let other = || beyond("this `for_each`", at);
        let [begin, end, Value::Function(function)] = &self.arguments()?[..] else {
            return Err(other());
        };
        for item in begin.range_to(end).ok_or_else(other)? {
            self.call(function, vec![item], at)?;
        }
        Ok(Value::Void)
    }
}

fn enumerator(name: &str) -> Option<Value<'_>> {
    let dtype = name.strip_prefix("DT_").and_then(ge::dtype_code).map(Value::DType);
    let format = || name.strip_prefix("FORMAT_").and_then(ge::format_code).map(Value::Format);
    let word = || WORDS.split(' ').any(|word| word == name).then_some(Value::Word(name));
    dtype.or_else(format).or_else(word)
}

fn arithmetic<'a>(left: &Value, operator: &Token, right: &Value) -> Result<Value<'a>> {
    let at = &operator.location;
    if let (Some(left), Some(right)) = (left.integer(), right.integer()) {
        return left.binary(&operator.text, right).map(Value::Int).map_err(|cause| at.error(cause));
    }
    let floats = left.float().zip(right.float()).and_then(|(left, right)| {
        let is_double = left.is_double || right.is_double;
        let [a, b] = [left, right].map(|float| Float::new(float.value, is_double).value);
        let value = match &*operator.text {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a / b,
            _ => return None,
        };
        Some(Value::Float(Float::new(value, is_double)))
    });
    floats.ok_or_else(|| beyond(format_args!("this `{}`", operator.text), at))
}

/// `None` for an escape by number, and for text that is not UTF-8.
fn unescape(literal: &str) -> Option<String> {
    let mut letters = literal.chars();
    let unescaped = std::iter::from_fn(|| {
        Some(match letters.next()? {
            '\\' => match letters.next()? {
                'n' => Some('\n'),
                't' => Some('\t'),
                same => Some(same).filter(|same| "\\\"'?".contains(*same)),
            },
            plain => Some(plain).filter(|&plain| plain != char::REPLACEMENT_CHARACTER),
        })
    });
    unescaped.collect()
}
