//! CANN's `BEGIN_TILING_DATA_DEF` dialect.

use super::Parser;
use super::attribute::Attributes;
use super::placement::{Body, Member};
use super::scope::Entity;
use crate::error::Result;
use crate::expression::Evaluate;
use crate::model::Dialect;

pub(super) const BEGIN: &str = "BEGIN_TILING_DATA_DEF";
pub(super) const END: &str = "END_TILING_DATA_DEF";
const SCALAR: &str = "TILING_DATA_FIELD_DEF";
const ARRAY: &str = "TILING_DATA_FIELD_DEF_ARR";
const NESTED: &str = "TILING_DATA_FIELD_DEF_STRUCT";

impl<'a> Parser<'a> {
    pub(super) fn macro_struct(&mut self) {
        let start = self.cursor.position;
        let at = &self.cursor.next().location;
        let name = self.cursor.ahead(1);
        let head = self
            .cursor
            .expect("(")
            .and_then(|()| self.cursor.name())
            .and_then(|_| self.cursor.expect(")"));
        let mut outcome = self.decided(start, head);
        let mut body = Body::new(Dialect::Macro, &name.text, at);
        body.comment = self.comment(start, self.end_of_call());

        let scope = self.scopes.add_type(self.scope, Some(name));
        self.within(scope, |this| {
            while !this.cursor.at_any(&[END, BEGIN, "}", ""]) {
                let read = this.macro_member(&mut body);
                outcome = outcome.clone().and(read);
            }
        });
        let end = self.cursor.position;
        let ended = self.cursor.expect(END);
        let record = outcome
            .and(self.decided(end, ended))
            .and_then(|()| body.place(&Attributes::default(), None, self.budget));
        let ty = self.define(Some(&name.text), &body, record, false);
        self.declare(name, Entity::Type(ty, Some(scope)));
    }

    /// The last token of the call just read, which is its semicolon if it has one.
    fn end_of_call(&self) -> usize {
        self.cursor.position - usize::from(!self.cursor.at(";"))
    }

    fn macro_member(&mut self, body: &mut Body) -> Result<()> {
        let start = self.cursor.position;
        if self.cursor.at_any(&[SCALAR, ARRAY, NESTED]) {
            let kind = self.cursor.next();
            let end = self.cursor.after_group();
            let member = self.macro_field(&kind.text, start);
            self.cursor.position = self.cursor.position.max(end);
            return body.add(self.decided(start, member)?);
        }
        if self.cursor.ahead(1).is(":") && self.cursor.at_any(&["public", "protected", "private"]) {
            self.cursor.position += 2;
            return Ok(());
        }
        // Methods and ordinary members are the host's own: the kernel never sees them.
        let mut host_only = Body::new(Dialect::Plain, &body.name, self.cursor.location());
        let read = self.declaration(Some(&mut host_only));
        if read.is_err() {
            self.skip_declaration(start, &[SCALAR, ARRAY, NESTED, END, BEGIN]);
        }
        let swallowed =
            self.cursor.since(start).iter().find(|token| token.text.starts_with(SCALAR));
        self.budget.spend(self.cursor.position - start, self.cursor.location())?;
        read.and(
            swallowed.map_or(Ok(()), |field| {
                Err(field.location.error("expected `;` before this field"))
            }),
        )
    }

    fn macro_field(&mut self, kind: &str, start: usize) -> Result<Member<'a>> {
        self.cursor.expect("(")?;
        let type_name = self.cursor.peek();
        let known = (kind == NESTED).then(|| self.undeclared_library_struct()).flatten();
        let named = self.type_id()?.ty;
        let mut ty = known.unwrap_or(named)?;
        let is_bare = self.cursor.position == start + 3;
        self.cursor.expect(",")?;
        let fault = match (kind, ty.record().map(|record| &record.layout)) {
            (NESTED, Some(nested)) if nested.dialect == Dialect::Macro && ty.dims.is_empty() => {
                let found_by_cann = is_bare && type_name.is(&nested.name);
                (!found_by_cann).then(|| {
                    format!(
                        "CANN finds a nested struct's size by its bare name; write `{}`",
                        nested.name
                    )
                })
            }
            (NESTED, _) => Some(format!("`{NESTED}` takes a struct made with `{BEGIN}`")),
            _ => {
                ty.scalar().is_none().then(|| format!("`{kind}` takes a number, `bool` or `char`"))
            }
        };
        if let Some(cause) = fault {
            return Err(type_name.location.error(cause));
        }
        if kind == ARRAY {
            ty = ty.array(self.expression()??.value, &type_name.location)?;
            self.cursor.expect(",")?;
        }
        let name = self.cursor.name()?;
        self.cursor.expect(")")?;
        Ok(Member {
            name,
            ty,
            attributes: Attributes::default(),
            comment: self.comment(start, self.end_of_call()),
            initial: None,
        })
    }
}
