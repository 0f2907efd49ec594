//! Plain structs and classes.

use std::rc::Rc;
use std::sync::Arc;

use super::Parser;
use super::attribute::Attributes;
use super::helper;
use super::placement::{Body, Pod, Record};
use super::scope::{Entity, ScopeId};
use super::specifier::{Defined, Specifiers};
use super::types::{Element, Named, Ty};
use crate::error::{Error, Result};
use crate::lex::Token;
use crate::limits::Budget;
use crate::model::{Definition, Dialect};
use crate::preprocess::Packing;

const ACCESS: &[&str] = &["public", "protected", "private"];

impl<'a> Parser<'a> {
    /// Reads from `struct`, `class` or `union` to the end of the name, or of the body if it has one.
    pub(super) fn record(
        &mut self,
        specifiers: &mut Specifiers,
        mut refusal: Option<Error>,
    ) -> Result<()> {
        let start = self.cursor.position;
        let keyword = self.cursor.next();
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes);
        if let Some(stranger) = self.macro_in_head() {
            refusal.get_or_insert(may_be_macro(stranger));
        }
        let path = if self.cursor.at_any(&["{", ":"]) { None } else { Some(self.path()?) };
        if self.cursor.at("<") {
            self.skip_template_arguments()?;
        }
        self.cursor.eat("final");
        if let Some(path) = path.as_ref().filter(|_| !self.cursor.at_any(&["{", ":"])) {
            if attributes.may_change_layout() {
                self.attributed.insert((self.scope, path.last.text.clone()));
            }
            specifiers.named = Some(self.resolve_type(path));
            return Ok(());
        }
        if path.as_ref().is_some_and(|path| !path.qualifiers.is_empty()) {
            refusal.get_or_insert(
                keyword.location.error("a struct defined outside its own scope is not read"),
            );
        }
        if keyword.is("union") {
            refusal.get_or_insert(keyword.location.error("unions are not read"));
        }

        let tag = path.map(|path| path.last);
        if tag.is_some_and(|tag| self.attributed.contains(&(self.scope, tag.text.clone()))) {
            let cause = "the attributes of an earlier declaration of this struct are not read";
            refusal.get_or_insert(keyword.location.error(cause));
        }
        let scope = self.scopes.add_type(self.scope, tag);
        let mut body =
            Body::new(Dialect::Plain, tag.map_or("", |tag| &tag.text), &keyword.location);
        body.is_public = !keyword.is("class");
        let bases = self.bases(scope, &mut body);
        let head = self.decided(start, bases);
        let open = self.cursor.position;
        self.cursor.expect("{")?;
        let (close, inner_definitions) = (self.cursor.closer(), self.definitions.len());
        let members = self.within(scope, |this| this.members_of(&mut body));
        let closed = if self.cursor.position == close {
            self.cursor.expect("}")
        } else {
            Err(self.cursor.unexpected("a member"))
        };
        self.cursor.position =
            self.cursor.position.max((close + 1).min(self.cursor.tokens.len() - 1));
        self.attributes_after_type(&mut attributes);

        // `typedef struct { .. } Name;` and `struct { .. } member;` are known by what follows.
        let follower = Some(self.cursor.peek()).filter(|token| token.is_name());
        let second = self.cursor.ahead(1);
        let alias =
            follower.filter(|_| specifiers.is_typedef && !second.is_name() && !second.is("["));
        body.name = match (alias.or(tag), follower) {
            (Some(name), _) => name.text.to_string(),
            (None, Some(member)) => {
                format!("{}_{}", self.scopes.names(self.scope).last().unwrap_or(&""), member.text)
            }
            (None, None) => String::new(),
        };
        let first = start
            - usize::from(
                specifiers.is_typedef
                    && self.cursor.token_at(start.saturating_sub(1)).is("typedef"),
            );
        body.comment = self.comment(first, open);
        let record = refusal
            .map_or(Ok(()), Err)
            .and(head)
            .and(members)
            .and(self.decided(close, closed))
            .and_then(|()| {
                self.check_surroundings(first, specifiers.is_typedef)?;
                body.place(&attributes, self.packing(start, close)?, self.budget)
            });
        let name = alias.or(tag).filter(|_| !keyword.is("union")).map(|_| &*body.name);
        let is_helper = self.is_helper(keyword, &body, &record, open..close);
        // What such a class declares for its own use, as its `Params`, goes with it.
        for inner in self.definitions[inner_definitions..].iter_mut().filter(|_| is_helper) {
            inner.is_helper |= inner.layout.is_err() && !helper::names_tiling_data(&inner.name);
        }
        let ty = self.define(name, &body, record, is_helper);
        if let Some(tag) = tag {
            self.declare(tag, Entity::Type(ty.clone(), Some(scope)));
        }
        specifiers.named = Some(Named { ty, scope: Some(scope) });
        specifiers.defines =
            Some(if tag.is_some() { Defined::Other } else { Defined::AnonymousRecord });
        Ok(())
    }

    /// Lists a struct among the header's, if it has a name.
    pub(super) fn define(
        &mut self,
        name: Option<&str>,
        body: &Body,
        record: Result<Record>,
        is_helper: bool,
    ) -> Result<Ty> {
        if let Some(name) = name {
            let qualified_name = [self.scopes.names(self.scope), vec![name]].concat().join("::");
            self.budget.spend(Budget::tokens_in(qualified_name.len()), &body.location)?;
            let layout = record.as_ref().map(|record| record.layout.clone()).map_err(Error::clone);
            self.definitions.push(Definition {
                name: name.into(),
                qualified_name,
                dialect: body.dialect,
                location: body.location.clone(),
                layout,
                has_bit_field: body.has_bit_field,
                is_helper,
            });
        }
        Ok(Element::Record(Rc::new(record?)).into())
    }

    /// Steps over the `PACKED` of `struct PACKED Name {`, or the `ALIGN(8)` in its place.
    fn macro_in_head(&mut self) -> Option<&'a Token> {
        let start = self.cursor.position;
        let stranger = self.cursor.next();
        if self.cursor.at("(") {
            self.cursor.skip();
        }
        let opens = self.cursor.ahead(1).is("{") || self.cursor.ahead(1).is(":");
        if stranger.is_name() && self.cursor.peek().is_name() && !self.cursor.at("final") && opens {
            return Some(stranger);
        }
        self.cursor.position = start;
        None
    }

    /// Refuses a name just before or after a definition that may be a macro which packs it.
    fn check_surroundings(&self, first: usize, is_typedef: bool) -> Result<()> {
        let looks_like_macro = |token: &Token| token.is_reserved() || token.is_upper_case();
        let before = first.checked_sub(1).map(|position| self.cursor.token_at(position));
        let before = before.filter(|token| looks_like_macro(token) && !token.is(super::cann::END));
        let (next, second) = (self.cursor.peek(), self.cursor.ahead(1));
        let is_declarator = is_typedef || self.scopes.is_type(self.scope);
        let after =
            if is_declarator && next.is_name() && second.is_name() && !second.is("__attribute__") {
                Some(if looks_like_macro(next) { next } else { second })
            } else {
                Some(next).filter(|next| {
                    !is_declarator && looks_like_macro(next) && !next.is(super::cann::BEGIN)
                })
            };
        before.or(after).map_or(Ok(()), |stranger| Err(may_be_macro(stranger)))
    }

    fn packing(&self, start: usize, close: usize) -> Packing {
        let packings = &self.unit.packings;
        let [first, last] =
            [start, close].map(|position| packings.partition_point(|(from, _)| *from <= position));
        let packing = packings[..first].last().map_or(Ok(None), |(_, packing)| packing.clone());
        self.budget.spend(last - first, self.cursor.location())?;
        match packings[first..last].iter().find(|(_, inner)| *inner != packing) {
            Some((from, _)) => Err(self
                .cursor
                .token_at(*from)
                .location
                .error("compilers disagree on a `#pragma pack` inside a struct")),
            None => packing,
        }
    }

    fn bases(&mut self, scope: ScopeId, body: &mut Body) -> Result<()> {
        let mut outcome = Ok(());
        while self.cursor.eat(":") || self.cursor.eat(",") {
            while self.cursor.at_any(ACCESS) || self.cursor.at("virtual") {
                let word = self.cursor.next();
                if word.is("virtual") {
                    outcome = outcome
                        .and(Err(word.location.error("a virtual base adds a hidden pointer")));
                }
            }
            let at = self.cursor.location();
            let base = self.named_type()?;
            if let Some(base) = base.scope {
                self.scopes.import(scope, base, self.branch);
            }
            let inherited = base.ty.and_then(|ty| body.inherit(&ty, at));
            outcome = outcome.and(body.note(inherited));
        }
        outcome
    }

    /// Reads on after a refusal, for the types and constants that other structs may use.
    fn members_of(&mut self, body: &mut Body) -> Result<()> {
        let mut outcome = Ok(());
        while !self.cursor.at_any(&["}", ""]) {
            let start = self.cursor.position;
            if self.cursor.at_any(ACCESS) && self.cursor.ahead(1).is(":") {
                body.is_public = self.cursor.at("public");
                if self.cursor.peek().branch != self.branch {
                    (body.is_public, body.pod) = (true, body.pod.max(Pod::Disputed));
                }
                self.cursor.position += 2;
            } else if let Err(refusal) = self.declaration(Some(body)) {
                outcome = outcome.and(body.note(Err(refusal)));
                self.skip_declaration(start, ACCESS);
            }
        }
        outcome
    }

    /// The comment above the token at `first`, and those beside it and the rest up to `last`.
    pub(super) fn comment(&self, first: usize, last: usize) -> Arc<[u8]> {
        let tokens = &self.cursor.tokens[first..=last];
        let above = tokens[0].comments.iter().map(|comments| &comments.above[..]);
        let beside = tokens.iter().filter_map(|token| Some(&token.comments.as_ref()?.beside[..]));
        above.chain(beside).collect::<Vec<_>>().concat().trim_ascii().into()
    }
}

fn may_be_macro(name: &Token) -> Error {
    name.location.error(format!(
        "`{}` may be a macro that packs or aligns the struct; pass -I or -D",
        name.text
    ))
}
