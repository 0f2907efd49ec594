//! Walking over tokens and the groups that brackets make of them.

use crate::error::{Error, Location, Result};
use crate::lex::{Kind, Token};
use crate::limits::{NESTING, too_deep};

/// A position among tokens that end in a [`Kind::End`], past which it never moves.
pub(crate) struct Cursor<'a> {
    pub(crate) tokens: &'a [Token],
    pub(crate) position: usize,
    /// For an opening bracket the position of its partner, and for any other token its own.
    partners: Vec<usize>,
    depth: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(tokens: &'a [Token]) -> Self {
        let mut partners: Vec<_> = (0..tokens.len()).collect();
        let mut open = Vec::new();
        for (position, token) in tokens.iter().enumerate() {
            let opener = match token.text.as_bytes() {
                [bracket @ (b'{' | b'(' | b'[')] => {
                    open.push((*bracket, position));
                    None
                }
                b")" => open.pop_if(|(bracket, _)| *bracket == b'('),
                b"]" => open.pop_if(|(bracket, _)| *bracket == b'['),
                // A stray parenthesis must not spoil what follows the enclosing braces.
                b"}" => std::iter::from_fn(|| open.pop()).find(|(bracket, _)| *bracket == b'{'),
                _ => None,
            };
            if let Some((_, opener)) = opener {
                partners[opener] = position;
            }
        }
        Self { tokens, position: 0, partners, depth: 0 }
    }

    pub(crate) fn token_at(&self, position: usize) -> &'a Token {
        &self.tokens[position.min(self.tokens.len() - 1)]
    }

    pub(crate) fn peek(&self) -> &'a Token {
        self.ahead(0)
    }

    pub(crate) fn ahead(&self, count: usize) -> &'a Token {
        self.token_at(self.position + count)
    }

    pub(crate) fn location(&self) -> &'a Location {
        &self.peek().location
    }

    pub(crate) fn since(&self, start: usize) -> &'a [Token] {
        &self.tokens[start..self.position]
    }

    pub(crate) fn at(&self, text: &str) -> bool {
        self.peek().is(text)
    }

    pub(crate) fn at_any(&self, texts: &[&str]) -> bool {
        texts.contains(&&*self.peek().text)
    }

    pub(crate) fn at_end(&self) -> bool {
        self.peek().kind == Kind::End
    }

    pub(crate) fn next(&mut self) -> &'a Token {
        let token = self.peek();
        self.position += usize::from(token.kind != Kind::End);
        token
    }

    /// The position after the next token, or after the whole group if it opens one.
    pub(crate) fn after_group(&self) -> usize {
        (self.partners[self.position] + 1).min(self.tokens.len() - 1)
    }

    /// The position of the bracket that closes the one just read, or else of the end.
    pub(crate) fn closer(&self) -> usize {
        let opener = self.position - 1;
        Some(self.partners[opener])
            .filter(|&closer| closer > opener)
            .unwrap_or(self.tokens.len() - 1)
    }

    pub(crate) fn skip(&mut self) {
        self.position = self.after_group();
    }

    /// Moves past the `<..>` that comes next, or up to where it turns out to be no such group.
    pub(crate) fn skip_angles(&mut self) {
        let mut depth = 0;
        while !self.at_any(&[";", "{", "}", ")"]) && !self.at_end() {
            depth += match &*self.peek().text {
                "<" => 1,
                ">" => -1,
                ">>" => -2,
                _ => 0,
            };
            self.skip();
            if depth <= 0 {
                return;
            }
        }
    }

    pub(crate) fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.next();
        }
        found
    }

    pub(crate) fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub(crate) fn name(&mut self) -> Result<&'a Token> {
        if self.peek().is_name() { Ok(self.next()) } else { Err(self.unexpected("a name")) }
    }

    pub(crate) fn unexpected(&self, expected: &str) -> Error {
        let token = self.peek();
        token.location.error(match token.kind {
            Kind::Hole => token.text.to_string(),
            Kind::End => format!("expected {expected}, found nothing more"),
            _ => format!("expected {expected}, found `{:.80}`", token.text),
        })
    }
}

/// A recursive-descent parser whose recursion is bounded.
pub(crate) trait Descent<'a>: Sized {
    fn cursor(&mut self) -> &mut Cursor<'a>;

    fn nested<T>(&mut self, what: &str, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.cursor().depth == NESTING {
            return Err(too_deep(what, self.cursor().location()));
        }
        self.cursor().depth += 1;
        let result = parse(self);
        self.cursor().depth -= 1;
        result
    }
}
