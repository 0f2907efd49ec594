//! Enums, as the types of fields and as constants.

use super::Parser;
use super::attribute::Attributes;
use super::constant::convert;
use super::scope::{Entity, ScopeId};
use super::specifier::{Defined, Specifiers};
use super::types::{Named, Ty};
use crate::error::Result;
use crate::expression::{Evaluate, Value};
use crate::integer::{Integer, fits};
use crate::lex::Token;
use crate::model::Scalar::{self, I32, I64, U32, U64};

impl<'a> Parser<'a> {
    pub(super) fn enumeration(&mut self, specifiers: &mut Specifiers) -> Result<()> {
        let start = self.cursor.position;
        let keyword = self.cursor.next();
        let scoped = self.cursor.eat("class") || self.cursor.eat("struct");
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes);
        let path = if self.cursor.at_any(&["{", ":"]) { None } else { Some(self.path()?) };
        let fixed = match &path {
            _ if self.cursor.eat(":") => Some(self.type_id()?.ty),
            _ if scoped => Some(Ok(I32.into())),
            Some(path) if !self.cursor.at("{") => {
                specifiers.named = Some(self.resolve_type(path));
                return Ok(());
            }
            _ => None,
        };
        let fixed = fixed.map(|ty| self.decided(start, ty));
        let name = path.map(|path| path.last);
        // An enum may be declared without its body first. Both declarations are then one entity.
        let earlier = name.and_then(|name| match self.scopes.own(self.scope, &name.text) {
            [.., (Entity::Type(_, scope), branch)] if *branch == self.branch => *scope,
            _ => None,
        });
        let scope = earlier.unwrap_or_else(|| self.scopes.add_type(self.scope, name));
        let has_body = self.cursor.at("{");
        let mut deduced = Err(self.cursor.unexpected("`{`"));
        if has_body {
            let (end, outer) = (self.cursor.after_group(), (!scoped).then_some(self.scope));
            deduced = self.within(scope, |this| this.enumerators(fixed.as_ref(), outer));
            self.cursor.position = self.cursor.position.max(end);
            self.attributes(&mut attributes);
        }
        let ty = attributes
            .check_absent(keyword)
            .and(fixed.unwrap_or_else(|| self.decided(start, deduced)));
        if let Some(name) = name.filter(|_| has_body || self.cursor.at(";")) {
            self.declare(name, Entity::Type(ty.clone(), Some(scope)));
        }
        specifiers.named = Some(Named { ty, scope: Some(scope) });
        specifiers.defines = Some(Defined::Other);
        Ok(())
    }

    /// Declares the enumerators, in `outer` too, and returns the type that GCC and Clang pick
    /// for an enum that names none.
    fn enumerators(&mut self, fixed: Option<&Result<Ty>>, outer: Option<ScopeId>) -> Result<Ty> {
        let at = &self.cursor.next().location;
        // Until the closing brace an enumerator has its initialiser's type, and then the enum's.
        let (draft, mut listed) = (self.scopes.add_type(self.scope, None), Vec::new());
        let read = self.within(draft, |this| this.enumerator_list(fixed, &mut listed));
        let holder = |types: [Scalar; 4]| {
            let known = || listed.iter().flat_map(|(_, value)| value);
            types.into_iter().find(|&ty| known().all(|int| fits(int.value, ty)))
        };
        let promoted = holder([I32, U32, I64, U64]).filter(|_| fixed.is_none());
        for (name, value) in &listed {
            let value = value.clone().map(|int| Integer { ty: promoted.unwrap_or(int.ty), ..int });
            for scope in outer.into_iter().chain([self.scope]) {
                self.scopes.declare(
                    scope,
                    &name.text,
                    Entity::Constant(value.clone()),
                    self.branch,
                );
            }
        }
        read?;
        listed.iter().try_for_each(|(_, value)| value.clone().map(drop))?;
        let ty = holder([U32, I32, U64, I64]).map(|ty| Ty { promoted, ..ty.into() });
        ty.ok_or_else(|| at.error("no integer type holds every value of this enum"))
    }

    fn enumerator_list(
        &mut self,
        fixed: Option<&Result<Ty>>,
        listed: &mut Vec<(&'a Token, Value)>,
    ) -> Result<()> {
        let mut next = Ok(Integer::truth(false));
        while !self.cursor.at("}") {
            let start = self.cursor.position;
            let name = self.cursor.name()?;
            self.attributes(&mut Attributes::default());
            if self.cursor.eat("=") {
                next = self.expression().and_then(|value| value);
                while !self.cursor.at_any(&[",", "}", ""]) {
                    next = next.and(Err(self.cursor.unexpected("`,`")));
                    self.cursor.skip();
                }
            }
            if let Some(ty) = fixed {
                next = convert(next, ty.clone(), &name.location);
            }
            let value = self.decided(start, next);
            self.declare(name, Entity::Constant(value.clone()));
            next = value.clone().and_then(|int| successor(int, name));
            listed.push((name, value));
            if !self.cursor.at("}") {
                self.cursor.expect(",")?;
            }
        }
        Ok(())
    }
}

/// The value of the enumerator after `name`, in a wider type if it needs one.
fn successor(int: Integer, name: &Token) -> Value {
    let value = int.value + 1;
    let ty = [int.ty, U32, I64, U64].into_iter().find(|&ty| fits(value, ty));
    let too_large = || name.location.error(format!("no integer follows `{}`", name.text));
    ty.map(|ty| Integer { value, ty }).ok_or_else(too_large)
}
