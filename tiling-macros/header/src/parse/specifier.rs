//! What comes before the name in a declaration: the type, keywords and attributes.

use super::Parser;
use super::types::{FUNDAMENTAL_WORDS, Named, fundamental};
use crate::cursor::Descent;
use crate::error::{Error, Result};
use crate::expression::Evaluate;
use crate::lex::Token;
use crate::limits::STRUCT_BYTES;

#[derive(Default)]
pub(super) struct Specifiers {
    /// `None` for a constructor, a destructor or a conversion.
    pub(super) named: Option<Named>,
    pub(super) is_typedef: bool,
    pub(super) is_static: bool,
    pub(super) is_const: bool,
    pub(super) is_virtual: bool,
    pub(super) defines: Option<Defined>,
    pub(super) attributes: Attributes,
}

/// A type whose body is part of the declaration.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Defined {
    AnonymousRecord,
    Other,
}

#[derive(Clone, Default)]
pub(super) struct Attributes {
    pub(super) align: Option<u64>,
    pub(super) packed: bool,
    /// An attribute that may change a layout in a way that the reader does not know.
    pub(super) unknown: Option<Error>,
}

impl Attributes {
    pub(super) fn check_known(&self) -> Result<()> {
        self.unknown.clone().map_or(Ok(()), Err)
    }

    /// For an alias or an enum, where compilers differ over what alignment and packing mean.
    pub(super) fn check_absent(&self, name: &Token) -> Result<()> {
        if self.align.is_some() || self.packed {
            return Err(name
                .location
                .error(format!("alignment or packing on `{}` is not read", name.text)));
        }
        self.check_known()
    }

    fn add_unknown(&mut self, name: &Token) {
        let cause =
            format!("`{}` may change the layout; if it is a macro, pass -I or -D", name.text);
        self.unknown.get_or_insert_with(|| name.location.error(cause));
    }
}

const HARMLESS_ATTRIBUTES: &[&str] =
    &["may_alias", "unused", "maybe_unused", "used", "deprecated", "nodiscard", "visibility"];

impl Parser<'_> {
    /// `class_name` tells a constructor from a type.
    pub(super) fn specifiers(&mut self, class_name: Option<&str>) -> Result<Specifiers> {
        let mut specifiers = Specifiers::default();
        let mut words = Vec::new();
        let at = self.cursor.location();
        loop {
            self.attributes(&mut specifiers.attributes);
            let token = self.cursor.peek();
            let untyped = specifiers.named.is_none() && words.is_empty();
            match &*token.text {
                "typedef" => specifiers.is_typedef = true,
                "static" | "extern" => specifiers.is_static = true,
                "const" | "constexpr" => specifiers.is_const = true,
                "virtual" => specifiers.is_virtual = true,
                "inline" | "explicit" | "volatile" | "mutable" | "typename" => {}
                word if FUNDAMENTAL_WORDS.contains(&word) && specifiers.named.is_none() => {
                    words.push(word)
                }
                _ if !untyped => break,
                "struct" | "class" | "union" => {
                    self.nested("structs", |this| this.record(&mut specifiers, None))?;
                    continue;
                }
                "enum" => {
                    self.nested("enums", |this| this.enumeration(&mut specifiers))?;
                    continue;
                }
                // A qualifier of the device compiler, such as `__aicore__` or `[aicore]`.
                word if word == "[" || (token.is_reserved() && word.ends_with("__")) => {
                    specifiers.attributes.add_unknown(token);
                }
                word if word == "operator"
                    || (Some(word) == class_name && self.cursor.ahead(1).is("(")) =>
                {
                    break;
                }
                word if word == "::" || token.is_name() => {
                    specifiers.named = Some(self.named_type()?);
                    continue;
                }
                _ => break,
            }
            self.cursor.skip();
        }
        if !words.is_empty() {
            specifiers.named = Some(fundamental(&words, at).into());
        }
        Ok(specifiers)
    }

    /// Reads a type without a name, as in a cast or an alias.
    pub(super) fn type_id(&mut self) -> Result<Named> {
        let first = self.cursor.peek();
        let specifiers = self.nested("types", |this| this.specifiers(None))?;
        let named = specifiers.named.ok_or_else(|| self.cursor.unexpected("a type"))?;
        let ty = self.pointers(named.ty);
        let ty = specifiers.attributes.check_absent(first).and(self.dimensions(ty));
        Ok(Named { ty, ..named })
    }

    /// Reads `alignas(..)`, `__attribute__((..))` and `[[..]]`, as many as come next.
    pub(super) fn attributes(&mut self, attributes: &mut Attributes) {
        loop {
            let keyword = self.cursor.peek();
            let listed = match &*keyword.text {
                "alignas" | "_Alignas" => false,
                "__attribute__" => true,
                "[" if self.cursor.ahead(1).is("[") => true,
                _ => return,
            };
            if keyword.is_name() {
                self.cursor.next();
            }
            let end = self.cursor.after_group();
            let read = self.nested("attributes", |this| {
                if listed { this.attribute_list(attributes) } else { this.alignment(attributes) }
            });
            attributes.unknown = attributes.unknown.take().or(read.err());
            self.cursor.position = self.cursor.position.max(end);
        }
    }

    fn attribute_list(&mut self, attributes: &mut Attributes) -> Result<()> {
        for _ in 0..2 {
            if !self.cursor.eat("[") {
                self.cursor.expect("(")?;
            }
        }
        while !self.cursor.at_any(&[")", "]"]) {
            let name = self.path()?.last;
            match name.text.trim_matches('_') {
                "aligned" => self.alignment(attributes)?,
                "packed" => attributes.packed = true,
                harmless if HARMLESS_ATTRIBUTES.contains(&harmless) => {}
                _ => attributes.add_unknown(name),
            }
            if self.cursor.at("(") {
                self.cursor.skip();
            }
            self.cursor.eat(",");
        }
        Ok(())
    }

    fn alignment(&mut self, attributes: &mut Attributes) -> Result<()> {
        let (at, end) = (self.cursor.location(), self.cursor.after_group());
        self.cursor.expect("(")?;
        let is_type = self.at_type() && !self.cursor.token_at(end - 2).is(")");
        let value =
            if is_type { self.type_id()?.ty?.align().into() } else { self.expression()??.value };
        self.cursor.expect(")")?;
        match u64::try_from(value) {
            Ok(0) => {}
            Ok(align) if align.is_power_of_two() && align <= STRUCT_BYTES => {
                attributes.align = attributes.align.max(Some(align));
            }
            _ => {
                return Err(at.error(format!(
                    "the alignment {value} is not a power of two up to {STRUCT_BYTES}"
                )));
            }
        }
        Ok(())
    }
}
