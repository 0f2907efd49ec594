//! One declaration, in a namespace or in a class.

use super::attribute::Attributes;
use super::constant::convert;
use super::placement::{Body, Member, Pod};
use super::scope::{Entity, Path};
use super::specifier::{Defined, Specifiers};
use super::types::{FUNDAMENTAL_WORDS, Named, Ty};
use super::{DECLARATION_STARTS, Parser, cann};
use crate::cursor::Descent;
use crate::error::Result;
use crate::expression::{Evaluate, Value};
use crate::lex::{Kind, Token};

impl<'a> Parser<'a> {
    /// `class` is the class that the declaration is a member of.
    pub(super) fn declaration(&mut self, class: Option<&mut Body>) -> Result<()> {
        let start = self.cursor.position;
        match &*self.cursor.peek().text {
            ";" => self.cursor.skip(),
            cann::BEGIN => self.macro_struct(),
            "template" => self.nested("templates", |this| this.template(class))?,
            "using" | "namespace" => {
                // An alias that cannot be read is no reason to refuse the class that declares it.
                if self.alias().is_err() || !self.cursor.at(";") {
                    self.budget.spend(self.cursor.position - start, self.cursor.location())?;
                    self.cursor.position = start + 1;
                }
                self.skip_expression(&[";"])?;
            }
            "static_assert" | "_Static_assert" | "friend" => self.skip_declaration(start, &[]),
            _ => self.simple_declaration(class)?,
        }
        Ok(())
    }

    /// Reads `using a = b`, `using a::b, c::d`, `using namespace a` or `namespace a = b`.
    fn alias(&mut self) -> Result<()> {
        let start = self.cursor.position;
        let is_using = self.cursor.next().is("using");
        let is_directive = self.cursor.eat("namespace");
        let mut name = self.path()?;
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes);
        if is_using && self.cursor.eat("=") {
            let named = self.type_id().unwrap_or_else(|fault| Err(fault).into());
            let whole = attributes.check_absent(name.last).and(self.check_at(&[";"]));
            let ty = self.decided(start, named.ty.and_then(|ty| whole.map(|()| ty)));
            self.declare(name.last, Entity::Type(ty, named.scope));
            return Ok(());
        }
        let mut from = start;
        loop {
            let target = if self.cursor.eat("=") { Some(self.path()?) } else { None };
            self.check_at(&[",", ";"])?;
            let found = self.decided(from, self.look_up(target.as_ref().unwrap_or(&name)));
            self.bring_in(&name, found, is_directive);
            from = self.cursor.position;
            if !self.cursor.eat(",") {
                return Ok(());
            }
            name = self.path()?;
        }
    }

    /// Makes what was `found` known by the last part of `name`, or for a directive its members.
    fn bring_in(&mut self, name: &Path, found: Result<Option<Entity>>, is_directive: bool) {
        match found {
            Ok(Some(Entity::Namespace(scope))) if is_directive => {
                self.scopes.import(self.scope, scope, self.branch)
            }
            _ if is_directive => {}
            Ok(Some(entity)) => self.declare(name.last, entity),
            Ok(None) => self.declare(name.last, Entity::Type(self.resolve_type(name).ty, None)),
            Err(doubt) => self.declare(name.last, Entity::Type(Err(doubt), None)),
        }
    }

    fn check_at(&self, ends: &[&str]) -> Result<()> {
        if self.cursor.at_any(ends) { Ok(()) } else { Err(self.cursor.unexpected("`;`")) }
    }

    fn simple_declaration(&mut self, mut class: Option<&mut Body>) -> Result<()> {
        let start = self.cursor.position;
        let specifiers = self.specifiers(class.as_ref().map(|body| &*body.name))?;
        let ends = self.cursor.at_any(&[";", "}", ""]) || self.cursor.at_any(DECLARATION_STARTS);
        let declares_type = specifiers.defines.is_some()
            || matches!(&*self.cursor.token_at(start).text, "struct" | "class" | "union" | "enum");
        if ends && declares_type {
            return match specifiers.defines {
                Some(Defined::AnonymousRecord) => Err(self
                    .cursor
                    .token_at(start)
                    .location
                    .error("anonymous structs and unions are not read")),
                _ => Ok(()),
            };
        }
        // A type defined here has been checked on its own terms.
        let checked_from = if specifiers.defines.is_some() { self.cursor.position } else { start };
        let specified = self.check_decided(self.cursor.since(checked_from));
        let mut comment_from = start;
        loop {
            let declarator = self.cursor.position;
            let Named { ty, scope } = specifiers
                .named
                .clone()
                .unwrap_or_else(|| Err(self.cursor.unexpected("a type")).into());
            let ty = self.pointers(specified.clone().and(ty));
            self.declare_unreadable(&specifiers, ty.is_ok(), class.is_some());
            if self.at_function(&specifiers, class.is_some()) {
                return match class {
                    Some(body) => self.method(start, &specifiers, body),
                    // The caller skips it with more care, in case it is a macro's call.
                    None => Err(self.cursor.unexpected("a variable")),
                };
            }
            if !self.cursor.peek().is_name()
                || self.cursor.at_any(DECLARATION_STARTS)
                || self.cursor.at_any(FUNDAMENTAL_WORDS)
            {
                return Err(ty.err().unwrap_or_else(|| self.cursor.unexpected("a name")));
            }
            let name = self.cursor.next();
            let mut attributes = specifiers.attributes.clone();
            self.attributes(&mut attributes);
            let ty = self.dimensions(ty);
            self.attributes_after_type(&mut attributes);
            let ty = self.decided(declarator, ty);

            if specifiers.is_typedef {
                let ty = attributes.check_absent(name).and(self.check_at(&[",", ";"])).and(ty);
                // `typedef struct A A;` may come before the definition, and adds nothing.
                if !self.cursor.token_at(declarator - 1).is(&name.text) {
                    self.declare(name, Entity::Type(ty, scope));
                }
            } else if let (Some(body), false) = (class.as_deref_mut(), specifiers.is_static) {
                let ty = ty?;
                if self.cursor.at(":") {
                    body.has_bit_field = true;
                    return Err(name.location.error(format!(
                        "`{}` is a bit-field, and bit-fields are not read",
                        name.text
                    )));
                }
                let initializer = self.cursor.position;
                if self.skip_initializer()? {
                    body.pod = Pod::No;
                }
                self.decided(declarator, self.check_at(&[",", ";"]))?;
                let initial = self.initial(initializer, &ty)?;
                let comment = match specifiers.defines {
                    Some(_) => self.comment(declarator, self.cursor.position),
                    None => self.comment(comment_from, self.cursor.position),
                };
                body.add(Member { name, ty, attributes, comment, initial })?;
            } else if ty.is_err() && !self.cursor.at_any(&["=", "{", "(", ",", ";"]) {
                // In `MACRO uint32_t Halve(..)` the second word is no variable, and hides nothing.
                return Err(self.cursor.unexpected("`;`"));
            } else {
                let value = self.initial_value(name, specifiers.is_const)?;
                // `static` under a conditional may leave a field behind.
                self.check_decided(
                    [self.cursor.token_at(start)]
                        .into_iter()
                        .filter(|first| first.branch != name.branch),
                )?;
                let value = self.decided(declarator, convert(value, ty, &name.location));
                self.declare(name, Entity::Constant(value));
            }
            if !self.cursor.eat(",") {
                return self.cursor.expect(";");
            }
            comment_from = self.cursor.position;
        }
    }

    /// A declarator that will be skipped still hides the outer types and constants of its name.
    fn declare_unreadable(&mut self, specifiers: &Specifiers, is_typed: bool, in_class: bool) {
        // Anything else is as likely to be the call of an unknown macro.
        if !(specifiers.is_typedef || (specifiers.is_const && is_typed)) {
            return;
        }
        let at = usize::from(self.cursor.ahead(1).is("*") || self.cursor.ahead(1).is("&")) + 1;
        let (name, cause) = if self.cursor.at("(") && self.cursor.ahead(at + 1).is(")") {
            (self.cursor.ahead(at), "is declared in parentheses, which are not read")
        } else if !in_class && self.at_function(specifiers, in_class) {
            (self.cursor.peek(), "is a function, or has its value in parentheses")
        } else {
            return;
        };
        let why = name.location.error(format!("`{}` {cause}", name.text));
        let entity = match specifiers.is_typedef {
            true => Entity::Type(Err(why), None),
            false => Entity::Constant(Err(why)),
        };
        self.declare(name, entity);
    }

    pub(super) fn pointers(&mut self, mut ty: Result<Ty>) -> Result<Ty> {
        while self.cursor.at_any(&["*", "&", "&&", "const", "__restrict"]) {
            ty = Err(self
                .cursor
                .next()
                .location
                .not_data("a pointer or reference cannot be part of tiling data"));
        }
        ty
    }

    pub(super) fn dimensions(&mut self, element: Result<Ty>) -> Result<Ty> {
        let mut lengths = Vec::new();
        while self.cursor.at("[") && !self.cursor.ahead(1).is("[") {
            let end = self.cursor.after_group();
            let at = &self.cursor.next().location;
            let len = self
                .expression()
                .and_then(|len| len.and_then(|len| self.cursor.expect("]").map(|()| len)));
            lengths.push((len, at));
            self.cursor.position = self.cursor.position.max(end);
        }
        lengths.into_iter().rev().try_fold(element?, |ty, (len, at)| ty.array(len?.value, at))
    }

    /// The value of a variable or a static member, if it is a constant that can be evaluated.
    fn initial_value(&mut self, name: &Token, is_const: bool) -> Result<Value> {
        let start = self.cursor.position;
        let assigned = self.cursor.eat("=");
        let value = if !is_const || self.cursor.at_any(&[",", ";"]) {
            Err(name
                .location
                .error(format!("`{}` is not a constant with an initialiser", name.text)))
        } else if assigned && !self.cursor.at("{") {
            self.expression().and_then(|value| value)
        } else {
            self.bracketed().and_then(|value| value)
        };
        let value = value.and_then(|value| self.check_at(&[",", ";"]).map(|()| value));
        if value.is_err() && !self.cursor.at_any(&[",", ";"]) {
            // Going back is paid for, so that nested declarations cannot multiply the work.
            self.budget.spend(self.cursor.position - start, &name.location)?;
            self.cursor.position = start;
            self.skip_initializer()?;
        }
        Ok(value)
    }

    /// Returns whether there was one.
    fn skip_initializer(&mut self) -> Result<bool> {
        if self.cursor.at_any(&["{", "("]) {
            self.cursor.skip();
        } else if self.cursor.eat("=") {
            self.skip_expression(&[",", ";"])?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Fails where two operands meet across lines: for want of a semicolon, the rest is the next
    /// member and must not be swallowed.
    fn skip_expression(&mut self, ends: &[&str]) -> Result<()> {
        while !self.cursor.at_any(ends) && !self.cursor.at_any(&["}", ""]) {
            let (previous, token) =
                (self.cursor.token_at(self.cursor.position - 1), self.cursor.peek());
            let after_operand =
                previous.kind != Kind::Punctuation || previous.is(")") || previous.is("}");
            if token.kind == Kind::Hole || (after_operand && token.is_name() && token.starts_line) {
                return Err(self.cursor.unexpected("`;`"));
            }
            self.cursor.skip();
        }
        Ok(())
    }
}
