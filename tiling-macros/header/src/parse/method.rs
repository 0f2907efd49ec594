//! Member functions, which are stepped over once it is sure that they are functions.

use super::Parser;
use super::placement::{Body, Pod};
use super::specifier::Specifiers;
use crate::error::Result;
use crate::lex::{Kind, Token};

/// What may follow a function's parameters.
const AFTER_PARAMETERS: &[&str] = &[
    ";",
    "{",
    "=",
    ":",
    "const",
    "volatile",
    "&",
    "&&",
    "->",
    "noexcept",
    "throw",
    "override",
    "final",
    "__attribute__",
];

impl Parser<'_> {
    pub(super) fn at_function(&self, specifiers: &Specifiers, in_class: bool) -> bool {
        // Outside a class, `const int N(4);` is a constant.
        let is_constant =
            !in_class && specifiers.is_const && self.cursor.ahead(2).kind == Kind::Number;
        self.cursor.at_any(&["operator", "~"])
            || (self.cursor.peek().is_name() && self.cursor.ahead(1).is("(") && !is_constant)
    }

    pub(super) fn method(
        &mut self,
        start: usize,
        specifiers: &Specifiers,
        body: &mut Body,
    ) -> Result<()> {
        let mut head = self.cursor.since(start).iter().filter(|token| !token.is_reserved());
        let name = self.cursor.next();
        // Whether the whole method is compiled does not matter; whether part of it is may.
        if specifiers.named.is_some()
            && let Some(odd) = head.find(|token| token.branch != name.branch)
        {
            self.check_decided([odd, name])?;
        }
        let is_assignment = name.is("operator") && self.cursor.at("=");
        let is_special = name.is("~") || name.is(&body.name);
        // An unknown macro that declares fields can pass for a return type or for a method.
        let suspect = self.cursor.token_at(start);
        let refusal = |token: &Token| {
            token.location.error(format!(
                "`{}` may be a macro that declares fields; pass -I or -D",
                token.text
            ))
        };
        if specifiers.named.is_some() && is_special {
            return Err(refusal(suspect));
        }
        if name.is("operator") && self.cursor.at("(") {
            self.cursor.skip();
        }
        while !self.cursor.at_any(&["(", ";", "}", ""]) {
            self.cursor.skip();
        }
        self.cursor.skip();
        let shouts = name.text.len() > 2 && !is_special && name.is_upper_case();
        if !self.cursor.at_any(AFTER_PARAMETERS) || (shouts && self.cursor.at_any(&[";", "="])) {
            return Err(refusal(name));
        }
        let qualifiers = self.cursor.position;
        let is_defaulted = self.skip_function_body();
        let rest = self.cursor.since(qualifiers);
        let is_virtual = specifiers.is_virtual
            || rest.iter().take(4).any(|word| word.is("override") || word.is("final"));
        body.has_outside_code |=
            is_virtual || (!is_defaulted && rest.last().is_some_and(|end| end.is(";")));
        if is_virtual {
            return Err(name
                .location
                .not_data("a class with virtual functions holds a hidden pointer"));
        }
        // With neither a body nor initialisers, only `{}` follows the parameters.
        if name.is(&body.name) && !is_defaulted && rest.len() != 2 {
            body.constructor.get_or_insert(name.location.clone());
        }
        if is_special && !is_defaulted && name.branch == self.branch {
            body.pod = Pod::No;
        } else if is_special || is_assignment {
            body.pod = body.pod.max(Pod::Disputed);
        }
        Ok(())
    }

    /// Moves past the end of a function. Returns whether it is `= default` or `= delete`.
    pub(super) fn skip_function_body(&mut self) -> bool {
        let (mut has_initializers, mut is_defaulted) = (false, false);
        while !self.cursor.at_any(&["}", ""]) {
            let previous = self.cursor.token_at(self.cursor.position - 1);
            let initializes = has_initializers && (previous.is_name() || previous.is(">"));
            let ends = self.cursor.at(";") || (self.cursor.at("{") && !initializes);
            has_initializers |= self.cursor.at(":");
            is_defaulted |= self.cursor.at_any(&["default", "delete"]);
            self.cursor.skip();
            if ends {
                break;
            }
        }
        is_defaulted
    }
}
