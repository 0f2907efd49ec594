//! The values that initialisers give to fields. They never decide whether a struct is read.

use super::Parser;
use super::types::{Element, Ty};
use crate::error::Result;
use crate::expression::Evaluate;
use crate::lex::{Kind, excerpt, float_literal};
use crate::model::{Initial, Scalar};

impl Parser<'_> {
    /// Evaluates the initialiser that has just been stepped over, from `start` on.
    pub(super) fn initial(&mut self, start: usize, ty: &Ty) -> Result<Option<Initial>> {
        let end = self.cursor.position;
        let tokens = self.cursor.since(start + usize::from(self.cursor.token_at(start).is("=")));
        self.budget.spend(tokens.len(), self.cursor.location())?;
        // A zero in a struct's braces overrides the initialiser of its first field.
        let nested = ty.record().map(|record| &record.layout);
        let zero_counts =
            nested.is_some_and(|it| it.fields.first().is_some_and(|first| first.initial.is_some()));
        let sets_nothing = tokens.iter().all(|token| match &*token.text {
            "{" | "}" | "(" | ")" | "," => true,
            "0" => !zero_counts,
            name => nested.is_some_and(|nested| nested.name == name),
        });
        if sets_nothing {
            return Ok(None);
        }
        self.cursor.position = end - tokens.len();
        let value = match ty.element {
            Element::Scalar(scalar) => self.elements(scalar, &ty.dims),
            Element::Record(_) => None,
        };
        let value = value.filter(|_| self.cursor.position == end);
        self.cursor.position = end;
        Ok(Some(value.unwrap_or_else(|| Initial::Unread(excerpt(tokens).into())))
            .filter(|it| !is_zero(it)))
    }

    fn elements(&mut self, scalar: Scalar, dims: &[u64]) -> Option<Initial> {
        let is_braced = self.cursor.eat("{");
        let Some((&len, inner)) = dims.split_first() else {
            return self.number(scalar).filter(|_| !is_braced || self.cursor.eat("}"));
        };
        let mut items = Vec::new();
        while is_braced && !self.cursor.at("}") && (items.len() as u64) < len {
            items.push(self.elements(scalar, inner)?);
            self.cursor.eat(",");
        }
        (is_braced && self.cursor.eat("}")).then(|| Initial::List(items.into()))
    }

    fn number(&mut self, scalar: Scalar) -> Option<Initial> {
        let is_negated = self.cursor.at("-");
        let digits = self.cursor.ahead(is_negated.into());
        let Some(float) = float_literal(&digits.text).filter(|_| digits.kind == Kind::Number)
        else {
            let integer = self.expression().ok()?.ok()?;
            return match integer.cast(scalar) {
                Ok(cast) => Some(Initial::Int(cast.value)),
                Err(_) => float_of(integer.value as f64, scalar),
            };
        };
        self.cursor.position += 1 + usize::from(is_negated);
        float_of(if is_negated { -float } else { float }, scalar)
    }
}

fn float_of(value: f64, scalar: Scalar) -> Option<Initial> {
    let fits = match scalar {
        Scalar::F64 => value.is_finite(),
        Scalar::F32 | Scalar::F16 | Scalar::Bf16 => (value as f32).is_finite(),
        _ => return (value == 0.0).then_some(Initial::Int(0)),
    };
    fits.then_some(Initial::Float(value))
}

fn is_zero(initial: &Initial) -> bool {
    match initial {
        Initial::Int(value) => *value == 0,
        Initial::Float(value) => value.to_bits() == 0,
        Initial::List(items) => items.iter().all(is_zero),
        Initial::Unread(_) => false,
    }
}
