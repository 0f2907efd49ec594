//! Parses as much C++ as decides a layout, and steps over the rest.

mod attribute;
mod cann;
mod constant;
mod declaration;
mod enumeration;
mod helper;
mod initial;
mod library;
mod method;
mod placement;
mod record;
mod scope;
mod specifier;
mod template;
mod types;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use crate::branch::Branch;
use crate::cursor::{Cursor, Descent};
use crate::error::Result;
use crate::lex::Token;
use crate::limits::{Budget, NESTING, too_deep};
use crate::model::{Assumption, Definition};
use crate::preprocess::Unit;
pub(crate) use helper::registered;
use scope::{Entity, ScopeId, Scopes};

struct Parser<'a> {
    unit: &'a Unit,
    budget: &'a Budget,
    cursor: Cursor<'a>,
    scopes: Scopes,
    scope: ScopeId,
    /// The branch of the declaration being read. Names must be sure to exist there.
    branch: Branch,
    /// Structs that were declared with attributes, which a later definition may inherit.
    attributed: HashSet<(ScopeId, Rc<str>)>,
    /// The structs that the header hands to a kernel by name.
    registered: HashSet<&'a str>,
    /// Whether it may make [`Assumption`]s, and those that it has made.
    assumes: bool,
    assumptions: RefCell<BTreeSet<Assumption>>,
    definitions: Vec<Definition>,
}

impl<'a> Descent<'a> for Parser<'a> {
    fn cursor(&mut self) -> &mut Cursor<'a> {
        &mut self.cursor
    }
}

/// Words at which skipping stops, since a macro call before them often lacks its semicolon.
const DECLARATION_STARTS: &[&str] = &[
    cann::BEGIN,
    "namespace",
    "struct",
    "class",
    "union",
    "enum",
    "typedef",
    "using",
    "template",
    "constexpr",
    "const",
    "static",
    "inline",
    "extern",
];

pub(crate) fn run(
    unit: &Unit,
    assumes: bool,
    budget: &Budget,
) -> Result<(Vec<Definition>, BTreeSet<Assumption>)> {
    let mut parser = Parser {
        unit,
        budget,
        cursor: Cursor::new(&unit.tokens),
        scopes: Scopes::new(),
        scope: ScopeId::GLOBAL,
        branch: Branch::CERTAIN,
        attributed: HashSet::new(),
        registered: registered(&unit.tokens).map(|name| &*name.text).collect(),
        assumes,
        assumptions: RefCell::default(),
        definitions: Vec::new(),
    };
    parser.namespace_body(unit.tokens.len() - 1)?;
    Ok((parser.definitions, parser.assumptions.into_inner()))
}

impl<'a> Parser<'a> {
    /// Only a limit fails here. Any other fault stays with the declaration that has it.
    fn namespace_body(&mut self, end: usize) -> Result<()> {
        while self.cursor.position < end {
            let start = self.cursor.position;
            self.branch = self.cursor.peek().branch;
            if let Some(inner) = self.namespace_head()? {
                let end = self.cursor.closer();
                self.nested("namespaces", |this| {
                    this.within(inner, |this| this.namespace_body(end))
                })?;
            } else if self.cursor.at("}") || self.at_stray_macro() {
                self.cursor.next();
            } else if self.declaration(None).is_err() {
                self.skip_declaration(start, DECLARATION_STARTS);
            }
            self.budget.spend(0, self.cursor.location())?;
        }
        Ok(())
    }

    /// Whether an unknown macro without arguments stands before a declaration.
    fn at_stray_macro(&mut self) -> bool {
        self.cursor.peek().is_upper_case()
            && DECLARATION_STARTS.contains(&&*self.cursor.ahead(1).text)
            && !self.at_type()
    }

    /// Reads `namespace a::b {` or `extern "C" {`, if that comes next.
    fn namespace_head(&mut self) -> Result<Option<ScopeId>> {
        if self.cursor.at("extern") && self.cursor.ahead(2).is("{") {
            self.cursor.position += 3;
            return Ok(Some(self.scope));
        }
        let mut inline = self.cursor.at("inline");
        if !self.cursor.ahead(inline.into()).is("namespace") || self.cursor.ahead(2).is("=") {
            return Ok(None);
        }
        self.cursor.position += 1 + usize::from(inline);
        let mut scope = self.scope;
        while self.cursor.peek().is_name() || self.cursor.at_any(&["::", "(", "["]) {
            let token = self.cursor.peek();
            self.cursor.skip();
            if token.is("inline") {
                inline = true;
            } else if token.is_name() && !self.cursor.at("(") {
                scope = self.scopes.namespace(scope, &token.text, std::mem::take(&mut inline));
            }
            if self.scopes.names(scope).len() > NESTING {
                return Err(too_deep("namespaces", &token.location));
            }
        }
        Ok(self.cursor.eat("{").then_some(scope))
    }

    fn within<T>(&mut self, scope: ScopeId, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.scope, scope), self.branch);
        let result = parse(self);
        (self.scope, self.branch) = outer;
        result
    }

    /// Moves past the rest of a declaration that began at `start`, by at least one token in all.
    fn skip_declaration(&mut self, start: usize, stop_at: &[&str]) {
        loop {
            let previous = self.cursor.token_at(self.cursor.position.saturating_sub(1));
            let stops = self.cursor.position > start
                && (self.cursor.at_any(stop_at) || previous.is(";") || previous.is("}"));
            if stops || self.cursor.at("}") || self.cursor.at_end() {
                return;
            }
            let ends = self.cursor.at_any(&[";", "{"]);
            self.cursor.skip();
            if ends {
                return;
            }
        }
    }

    fn declare(&mut self, name: &Token, entity: Entity) {
        self.scopes.declare(self.scope, &name.text, entity, self.branch);
    }

    /// Checks that the tokens are compiled whenever the declaration is.
    fn check_decided<'t>(&self, tokens: impl IntoIterator<Item = &'t Token>) -> Result<()> {
        match tokens.into_iter().find(|token| token.branch != self.branch) {
            Some(token) => {
                let branches = &self.unit.branches;
                let doubtful = if branches.holds(token.branch, self.branch) {
                    self.branch
                } else {
                    token.branch
                };
                Err(branches.refusal(doubtful, &format!("`{:.80}`", token.text), &token.location))
            }
            None => Ok(()),
        }
    }

    /// The outcome of reading the tokens since `start`, unless a conditional puts them in doubt.
    fn decided<T>(&self, start: usize, outcome: Result<T>) -> Result<T> {
        self.check_decided(self.cursor.since(start)).and(outcome)
    }
}
