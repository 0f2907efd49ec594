//! Finds a file's functions, variables and registered operators, without reading their insides.

use std::collections::HashMap;

use super::beyond;
use crate::cursor::{Cursor, Descent};
use crate::error::Result;
use crate::lex::{Kind, Token};

/// Where something is defined, by the positions of its tokens.
#[derive(Clone, Copy)]
pub(super) enum Item {
    Function { parameters: usize, body: usize },
    Variable { start: usize, end: usize },
}

pub(super) struct Outline<'a> {
    cursor: Cursor<'a>,
    /// By class, which is empty outside one, and name. Namespaces are not told apart.
    items: HashMap<(&'a str, &'a str), Vec<Item>>,
    /// `using Name = Other;`.
    pub(super) aliases: HashMap<&'a str, &'a str>,
    /// The argument of each `OP_ADD`.
    pub(super) registered: Vec<&'a Token>,
    /// A macro that adds a SoC from outside the constructor.
    pub(super) outside_config: Option<&'a Token>,
}

impl<'a> Descent<'a> for Outline<'a> {
    fn cursor(&mut self) -> &mut Cursor<'a> {
        &mut self.cursor
    }
}

/// Words that end the declaration before them, since a macro call often lacks its semicolon.
const STARTS: &[&str] = &["namespace", "class", "struct", "using", "OP_ADD", "}"];

impl<'a> Outline<'a> {
    pub(super) fn new(tokens: &'a [Token]) -> Result<Self> {
        let mut outline = Self {
            cursor: Cursor::new(tokens),
            items: HashMap::new(),
            aliases: HashMap::new(),
            registered: Vec::new(),
            outside_config: tokens.iter().find(|token| token.is("REGISTER_OP_AICORE_CONFIG")),
        };
        outline.scope("", tokens.len() - 1)?;
        Ok(outline)
    }

    /// The member of `class` with this name, or else the item outside classes.
    pub(super) fn find(&self, class: &'a str, name: &'a str, user: &Token) -> Result<Option<Item>> {
        let found = self.items.get(&(class, name)).or_else(|| self.items.get(&("", name)));
        let found = found.map_or(&[][..], Vec::as_slice);
        // A function's prototype looks like a variable with arguments.
        let is_function = |item: &&Item| matches!(item, Item::Function { .. });
        let has_function = found.iter().any(|item| is_function(&item));
        let mut found = found.iter().filter(|item| is_function(item) == has_function);
        match (found.next(), found.next()) {
            (only, None) => Ok(only.copied()),
            _ => Err(beyond(format_args!("a choice between several `{name}`"), &user.location)),
        }
    }

    fn scope(&mut self, class: &'a str, end: usize) -> Result<()> {
        while self.cursor.position < end {
            let [first, second, third] = [0, 1, 2].map(|count| self.cursor.ahead(count));
            match &*first.text {
                "OP_ADD" if second.is("(") && third.is_name() => {
                    self.registered.push(third);
                    self.cursor.next();
                    self.cursor.skip();
                }
                "public" | "private" | "protected" => self.cursor.position += 1,
                "extern" if third.is("{") => self.cursor.position += 3,
                "template" if second.is("<") => {
                    self.cursor.next();
                    self.cursor.skip_angles();
                }
                "namespace" => self.enter("")?,
                "class" | "struct" => self.enter(&second.text)?,
                "using" => {
                    self.skip_until(&[";"]);
                    let target = self.cursor.token_at(self.cursor.position - 1);
                    self.aliases.extend(third.is("=").then_some((&*second.text, &*target.text)));
                }
                _ if first.kind == Kind::Name || first.is("[") => self.declaration(class),
                _ => self.cursor.skip(),
            }
        }
        Ok(())
    }

    fn enter(&mut self, class: &'a str) -> Result<()> {
        self.skip_until(&["{", ";"]);
        if !self.cursor.eat("{") {
            return Ok(());
        }
        let end = self.cursor.closer();
        self.nested("namespaces", |this| this.scope(class, end))
    }

    /// Moves on by at least one token.
    fn skip_until(&mut self, stops: &[&str]) {
        self.cursor.skip();
        while !(self.cursor.at_any(stops) || self.at_next_declaration()) {
            self.cursor.skip();
        }
    }

    fn at_next_declaration(&self) -> bool {
        let is_alias = self.cursor.token_at(self.cursor.position - 1).is("using");
        self.cursor.at_end() || (self.cursor.at_any(STARTS) && !is_alias)
    }

    fn declaration(&mut self, class: &'a str) {
        let start = self.cursor.position;
        self.skip_until(&["=", "(", "{", "[", ";"]);
        let after_name = self.cursor.position;
        let before = |count| self.cursor.token_at(after_name.saturating_sub(count));
        let key = (if before(2).is("::") { &*before(3).text } else { class }, &*before(1).text);
        if self.cursor.at("(") {
            self.skip_until(&["{", ";", "="]);
            if self.cursor.at("{") {
                let item = Item::Function { parameters: after_name, body: self.cursor.position };
                self.items.entry(key).or_default().push(item);
                return self.cursor.skip();
            }
        }
        if !self.cursor.at(";") && !self.at_next_declaration() {
            self.skip_until(&[";"]);
        }
        self.items
            .entry(key)
            .or_default()
            .push(Item::Variable { start, end: self.cursor.position });
    }
}
