//! What comes before the name in a declaration: the type, keywords and attributes.

use super::Parser;
use super::attribute::Attributes;
use super::types::{FUNDAMENTAL_WORDS, Named, fundamental};
use crate::cursor::Descent;
use crate::error::Result;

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

impl Parser<'_> {
    /// `class_name` tells a constructor from a type.
    pub(super) fn specifiers(&mut self, class_name: Option<&str>) -> Result<Specifiers> {
        let mut specifiers = Specifiers::default();
        let mut words = Vec::new();
        let at = self.cursor.location();
        loop {
            let untyped = specifiers.named.is_none() && words.is_empty();
            if untyped {
                self.attributes(&mut specifiers.attributes);
            } else {
                self.attributes_after_type(&mut specifiers.attributes);
            }
            let token = self.cursor.peek();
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
                "decltype" => {
                    self.cursor.next();
                    specifiers.named =
                        Some(Err(token.location.error("`decltype` is not read")).into());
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
}
