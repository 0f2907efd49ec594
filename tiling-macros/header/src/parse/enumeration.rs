//! Enums, as the types of fields and as constants.

use super::Parser;
use super::constant::convert;
use super::scope::{Entity, ScopeId};
use super::specifier::{Attributes, Defined, Specifiers};
use super::types::{Named, Ty};
use crate::error::Result;
use crate::expression::Evaluate;
use crate::integer::{Integer, fits};
use crate::model::Scalar::{I32, I64, U32, U64};

impl Parser<'_> {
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
        let scope = self.scopes.add_type(self.scope, name);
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
        if let Some(name) = name.filter(|_| has_body) {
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
        let mut next = Ok(Integer::truth(false));
        let mut values = Vec::new();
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
            let value = self.decided(
                start,
                match fixed {
                    Some(ty) => convert(next, ty.clone(), &name.location),
                    // Promotion makes it an `int` if it can be one.
                    None => next.map(|int| {
                        if fits(int.value, I32) { Integer { ty: I32, ..int } } else { int }
                    }),
                },
            );
            for scope in outer.into_iter().chain([self.scope]) {
                self.scopes.declare(
                    scope,
                    &name.text,
                    Entity::Constant(value.clone()),
                    self.branch,
                );
            }
            next = value.clone().and_then(|int| {
                int.binary("+", Integer::truth(true)).map_err(|why| name.location.error(why))
            });
            values.push(value);
            if !self.cursor.at("}") {
                self.cursor.expect(",")?;
            }
        }
        let values = values.into_iter().collect::<Result<Vec<_>>>()?;
        let ty = [U32, I32, U64, I64]
            .into_iter()
            .find(|&ty| values.iter().all(|int| fits(int.value, ty)));
        ty.map(Ty::from).ok_or_else(|| at.error("no integer type holds every value of this enum"))
    }
}
