//! Statements, and calls of the file's own functions.

use super::types::Type;
use super::value::{Function, Value};
use super::{Machine, beyond};
use crate::cursor::Descent;
use crate::error::{Location, Result};

/// Where to go after a statement.
pub(super) enum Flow<'a> {
    Next,
    Break,
    Return(Value<'a>),
}

impl<'a> Machine<'a> {
    pub(super) fn call(
        &mut self,
        function: &Function<'a>,
        arguments: Vec<Value<'a>>,
        at: &Location,
    ) -> Result<Value<'a>> {
        self.budget.spend(function.captured.len(), at)?;
        self.elsewhere(function.parameters, function.captured.clone(), |this| {
            this.bind(arguments, at)?;
            this.cursor.position = function.body;
            let tokens = &this.unit.tokens[function.parameters..this.cursor.after_group()];
            this.budget.spend(tokens.len() / 16, at)?;
            this.unit.check_certain(tokens)?;
            match this.statement()? {
                Flow::Return(value) => this.returned(value, function, at),
                Flow::Next | Flow::Break => Ok(Value::Void),
            }
        })
    }

    /// What the caller gets, given the return type before the function's name.
    fn returned(&self, value: Value<'a>, function: &Function, at: &Location) -> Result<Value<'a>> {
        let is_reference = self.cursor.token_at(function.parameters.saturating_sub(2)).is("&");
        match value {
            Value::Int(_) | Value::Float(_) => Err(beyond("a function that computes a number", at)),
            _ if is_reference => Ok(value),
            _ => self.copy(&value, None, at),
        }
    }

    fn bind(&mut self, arguments: Vec<Value<'a>>, at: &Location) -> Result<()> {
        let mut arguments = arguments.into_iter();
        if self.cursor.eat("(") {
            while !self.cursor.eat(")") {
                let ty = self.type_id()?;
                if ty.name.is("void") {
                    continue;
                }
                let name = self.cursor.name()?;
                let default = self.cursor.eat("=").then(|| self.expression()).transpose()?;
                let value = arguments.next().or(default);
                let value = value
                    .ok_or_else(|| at.error(format!("nothing is passed for `{}`", name.text)))?;
                self.locals.push((&name.text, self.convert(value, ty, at)?));
                self.cursor.eat(",");
            }
        }
        arguments.next().map_or(Ok(()), |_| Err(at.error("too many arguments are passed")))
    }

    pub(super) fn statement(&mut self) -> Result<Flow<'a>> {
        let first = self.cursor.peek();
        self.budget.spend(1, &first.location)?;
        let flow = match &*first.text {
            "{" => return self.scoped(Self::block),
            "for" => return self.scoped(Self::range_for),
            "switch" => return self.scoped(Self::switch),
            "if" | "while" | "do" | "continue" | "goto" | "try" | "using" | "typedef" => {
                return Err(beyond(format_args!("`{}`", first.text), &first.location));
            }
            ";" => Flow::Next,
            _ if self.label()?.is_some() => return Ok(Flow::Next),
            _ if self.cursor.eat("break") => Flow::Break,
            _ if self.cursor.eat("return") => {
                Flow::Return(if self.cursor.at(";") { Value::Void } else { self.expression()? })
            }
            _ => {
                match self.declared_type() {
                    Some(ty) => self.declare(ty)?,
                    None => drop(self.expression()?),
                }
                Flow::Next
            }
        };
        self.expect(";")?;
        Ok(flow)
    }

    fn scoped(&mut self, run: fn(&mut Self) -> Result<Flow<'a>>) -> Result<Flow<'a>> {
        let outer = self.locals.len();
        let flow = self.nested("blocks", run);
        self.locals.truncate(outer);
        flow
    }

    fn block(&mut self) -> Result<Flow<'a>> {
        let end = self.cursor.after_group();
        self.expect("{")?;
        self.run_until(end)
    }

    /// Runs the rest of the block whose `}` is before `end`, and leaves it.
    fn run_until(&mut self, end: usize) -> Result<Flow<'a>> {
        let mut flow = Flow::Next;
        while matches!(flow, Flow::Next) && !self.cursor.at("}") {
            flow = self.statement()?;
        }
        self.cursor.position = end;
        Ok(flow)
    }

    /// Reads the type, if a declaration comes next.
    fn declared_type(&mut self) -> Option<Type<'a>> {
        let start = self.cursor.position;
        let ty = self.type_id().ok().filter(|_| self.cursor.peek().is_name());
        if ty.is_none() {
            self.cursor.position = start;
        }
        ty
    }

    fn declare(&mut self, ty: Type<'a>) -> Result<()> {
        let name = self.cursor.next();
        let is_array = self.cursor.eat("[");
        if is_array {
            self.expect("]")?;
        }
        let is_assigned = self.cursor.eat("=");
        let value = if is_array {
            let items = self.arguments()?.into_iter();
            Value::list(
                items.map(|item| self.convert(item, ty, &name.location)).collect::<Result<_>>()?,
            )
        } else if is_assigned && !self.cursor.at("{") {
            let value = self.expression()?;
            self.convert(value, ty, &name.location)?
        } else if is_assigned && ty.name.is("auto") {
            self.expression()?
        } else {
            self.construct_value(ty)?
        };
        self.locals.push((&name.text, value));
        Ok(())
    }

    fn range_for(&mut self) -> Result<Flow<'a>> {
        let at = &self.cursor.next().location;
        let other = || beyond("a loop other than `for (item : list) { .. }`", at);
        self.expect("(")?;
        let ty = self.declared_type().filter(|_| self.cursor.ahead(1).is(":")).ok_or_else(other)?;
        let name = self.cursor.next();
        self.cursor.next();
        let Value::List(items) = self.expression()? else { return Err(other()) };
        if !(self.cursor.eat(")") && self.cursor.at("{")) {
            return Err(other());
        }
        let (body, end, items) =
            (self.cursor.position, self.cursor.after_group(), items.borrow().clone());
        self.budget.spend(items.len(), at)?;
        for item in items {
            self.cursor.position = body;
            self.locals.push((&name.text, self.convert(item, ty, at)?));
            match self.statement()? {
                Flow::Next => drop(self.locals.pop()),
                Flow::Break => break,
                returned => return Ok(returned),
            }
        }
        self.cursor.position = end;
        Ok(Flow::Next)
    }

    /// Reads `case value:`, or `default:`, whose value is void.
    fn label(&mut self) -> Result<Option<Value<'a>>> {
        let value = match () {
            () if self.cursor.eat("case") => self.expression()?,
            () if self.cursor.eat("default") => Value::Void,
            () => return Ok(None),
        };
        self.expect(":")?;
        Ok(Some(value))
    }

    fn switch(&mut self) -> Result<Flow<'a>> {
        let at = &self.cursor.next().location;
        let number = |value: Value| {
            value.integer().map(|it| it.value).ok_or_else(|| beyond("this `switch`", at))
        };
        let subject = number(self.expression()?)?;
        let end = self.cursor.after_group();
        self.expect("{")?;
        let (mut matched, mut default) = (None, None);
        while matched.is_none() && !self.cursor.at("}") && !self.cursor.at_end() {
            self.budget.spend(1, at)?;
            match self.label()? {
                Some(Value::Void) => default = Some(self.cursor.position),
                Some(case) => matched = (number(case)? == subject).then_some(self.cursor.position),
                None => self.cursor.skip(),
            }
        }
        self.cursor.position = matched.or(default).unwrap_or(self.cursor.position);
        Ok(match self.run_until(end)? {
            Flow::Break => Flow::Next,
            flow => flow,
        })
    }
}
