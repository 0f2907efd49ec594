//! Runs the constructor of each `OpDef` that a file registers.
//!
//! It runs as much C++ as definitions are written in: chains of calls, constants, vectors, helper
//! functions and lambdas, and loops over a list. Anything else on the constructor's path refuses
//! the operator. Code that the constructor never reaches, such as a tiling, is not looked at.

mod api;
mod expression;
mod outline;
mod statement;
mod types;
mod value;

use std::collections::HashMap;

use super::model::OpDef;
use super::{columns, draft};
use crate::cursor::{Cursor, Descent};
use crate::error::{Error, Location, Result};
use crate::lex::Token;
use crate::limits::Budget;
use crate::preprocess::Unit;
use outline::{Item, Outline};
use value::{Function, Value};

struct Machine<'a> {
    unit: &'a Unit,
    budget: &'a Budget,
    cursor: Cursor<'a>,
    outline: &'a Outline<'a>,
    class: &'a str,
    op: draft::Op,
    /// The variables of the running function, innermost last.
    locals: Vec<(&'a str, Value<'a>)>,
    /// The variables outside functions that have been used, by the position of their declaration.
    globals: HashMap<usize, Value<'a>>,
}

impl<'a> Descent<'a> for Machine<'a> {
    fn cursor(&mut self) -> &mut Cursor<'a> {
        &mut self.cursor
    }
}

pub(super) fn read(unit: &Unit, budget: &Budget) -> Result<Vec<(String, Result<OpDef>)>> {
    let outline = Outline::new(&unit.tokens)?;
    let mut machine = Machine {
        unit,
        budget,
        cursor: Cursor::new(&unit.tokens),
        outline: &outline,
        class: "",
        op: draft::Op::default(),
        locals: Vec::new(),
        globals: HashMap::new(),
    };
    Ok(outline
        .registered
        .iter()
        .map(|name| (name.text.to_string(), machine.construct(name)))
        .collect())
}

/// The refusal of C++ that may well be right.
fn beyond(what: impl std::fmt::Display, at: &Location) -> Error {
    at.error(format!("{what} is beyond the reader; give it the ini that `op_build` writes instead"))
}

impl<'a> Machine<'a> {
    fn construct(&mut self, name: &'a Token) -> Result<OpDef> {
        self.unit.check_certain(std::slice::from_ref(name))?;
        if let Some(call) = self.outline.outside_config {
            return Err(beyond(format_args!("`{}`", call.text), &call.location));
        }
        self.class = self.outline.aliases.get(&*name.text).copied().unwrap_or(&name.text);
        (self.op, self.globals) = Default::default();
        let Some(Item::Function { parameters, body }) =
            self.outline.find(self.class, self.class, name)?
        else {
            let cause = format!("no class `{}` with a constructor is defined here", self.class);
            return Err(name.location.error(cause));
        };
        self.cursor.position = parameters;
        let location = self.cursor.location();
        self.cursor.skip();
        self.base_initializer(body)?;
        let constructor = Function { parameters, body, captured: Vec::new() };
        self.call(&constructor, vec![Value::Text(name.text.clone())], &name.location)?;
        columns::resolve(&self.op, &name.text, location, self.budget)
    }

    /// Only `OpDef(name)`, since another base or a member could declare anything.
    fn base_initializer(&mut self, body: usize) -> Result<()> {
        let at = self.cursor.location();
        let is_base = self.cursor.eat(":") && self.path()?.is("OpDef");
        self.cursor.skip();
        match is_base && self.cursor.position == body {
            true => Ok(()),
            false => Err(beyond("a constructor that initialises anything but `OpDef`", at)),
        }
    }

    /// Runs `run` at another place with other variables, and comes back.
    fn elsewhere<T>(
        &mut self,
        position: usize,
        locals: Vec<(&'a str, Value<'a>)>,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let position = std::mem::replace(&mut self.cursor.position, position);
        let locals = std::mem::replace(&mut self.locals, locals);
        let result = self.nested("calls", run);
        (self.cursor.position, self.locals) = (position, locals);
        result
    }

    /// What a name stands for, if the file declares it.
    fn look_up(&mut self, name: &'a Token, is_qualified: bool) -> Result<Option<Value<'a>>> {
        self.budget.spend(Budget::tokens_in(self.locals.len()), &name.location)?;
        let local = self.locals.iter().rfind(|(local, _)| !is_qualified && name.is(local));
        if let Some((_, value)) = local {
            return Ok(Some(value.clone()));
        }
        Ok(match self.outline.find(self.class, &name.text, name)? {
            Some(Item::Function { parameters, body }) => {
                Some(Value::Function(Function { parameters, body, captured: Vec::new() }.into()))
            }
            Some(Item::Variable { start, end }) => Some(self.global(start, end, name)?),
            None => None,
        })
    }

    fn global(&mut self, start: usize, end: usize, name: &Token) -> Result<Value<'a>> {
        if let Some(value) = self.globals.get(&start) {
            return Ok(value.clone());
        }
        self.unit.check_certain(&self.unit.tokens[start..end])?;
        let value = self.elsewhere(start, Vec::new(), |this| {
            this.statement()?;
            let declared = this.locals.pop().filter(|(declared, _)| name.is(declared));
            declared.ok_or_else(|| {
                beyond(format_args!("the declaration of `{}`", name.text), &name.location)
            })
        })?;
        Ok(self.globals.entry(start).or_insert(value.1).clone())
    }

    /// The refusal of whatever comes next.
    fn stuck(&self) -> Error {
        let token = self.cursor.peek();
        match token.kind {
            crate::lex::Kind::Hole | crate::lex::Kind::End => self.cursor.unexpected("more"),
            _ => beyond(format_args!("`{:.80}` in this place", token.text), &token.location),
        }
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.cursor.eat(text) { Ok(()) } else { Err(self.stuck()) }
    }
}
