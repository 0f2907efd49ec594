//! `#define` and the expansion of macros.

use std::collections::HashSet;
use std::rc::Rc;

use super::{Preprocessor, View, standard, toolkit};
use crate::branch::Branch;
use crate::error::Result;
use crate::lex::{Kind, Token, spell, tokenize};
use crate::limits::{Budget, NESTING, too_deep};

/// The last `#define` or `#undef` of a name.
pub(super) struct Entry {
    definition: Option<Macro>,
    branch: Branch,
    /// Whether this and every earlier definition only mark a function, so that it does not matter
    /// to a layout which of them holds.
    marks_function: bool,
}

struct Macro {
    /// `None` for a macro without parentheses.
    parameters: Option<Vec<Rc<str>>>,
    variadic: bool,
    body: Vec<Token>,
}

impl Macro {
    fn marks_function(&self) -> bool {
        let is_inline = |token: &Token| token.is("inline") || token.is("__forceinline__");
        let is_target = |token: &Token| ["__aicore__", "__host__"].contains(&&*token.text);
        self.parameters.is_none()
            && self.body.iter().any(is_inline)
            && self.body.iter().all(|token| is_inline(token) || is_target(token))
    }
}

/// Tokens still to be scanned, last first, and the macros that they came from.
struct Pending {
    tokens: Vec<Token>,
    /// Each macro being expanded, with the number of tokens that lie after its body.
    frames: Vec<(Rc<str>, usize)>,
    active: HashSet<Rc<str>>,
}

impl Pending {
    fn pop(&mut self) -> Option<Token> {
        while let Some((name, _)) = self.frames.pop_if(|(_, after)| *after >= self.tokens.len()) {
            self.active.remove(&name);
        }
        let mut token = self.tokens.pop()?;
        token.inert |= !self.active.is_empty() && self.active.contains(&token.text);
        Some(token)
    }

    /// The number of tokens in the parentheses that come next, if they close.
    fn call_len(&self) -> Option<usize> {
        let mut depth = 0;
        let close = self.tokens.iter().rev().position(|token| {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            depth == 0
        });
        close.map(|close| close + 1)
    }

    fn arguments(&mut self, call_len: usize, definition: &Macro) -> Option<Vec<Vec<Token>>> {
        let count = definition.parameters.as_ref()?.len();
        let call: Vec<_> = std::iter::from_fn(|| self.pop()).take(call_len).collect();
        let (mut arguments, mut depth) = (vec![Vec::new()], 0);
        for token in &call[1..call_len - 1] {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            if token.is(",") && depth == 0 && !(definition.variadic && arguments.len() == count) {
                arguments.push(Vec::new());
            } else {
                arguments.last_mut()?.push(Token { comments: None, ..token.clone() });
            }
        }
        let omitted = definition.variadic && arguments.len() + 1 == count;
        if omitted || (count == 0 && call_len == 2) {
            arguments.resize(count, Vec::new());
        }
        (arguments.len() == count).then_some(arguments)
    }
}

/// The operand of `defined` is not expanded, even where a macro has brought the operator.
fn awaits_defined_name(tokens: &[Token]) -> bool {
    match tokens {
        [.., operator, open] if open.is("(") => operator.is("defined"),
        [.., operator] => operator.is("defined"),
        [] => false,
    }
}

fn macro_name<'a>(keyword: &Token, rest: &'a [Token]) -> Result<&'a Token> {
    let name = rest.first().filter(|name| name.is_name());
    name.ok_or_else(|| keyword.location.error(format!("`#{}` needs a macro's name", keyword.text)))
}

impl Preprocessor<'_> {
    pub(super) fn define(&mut self, keyword: &Token, rest: &[Token]) -> Result<()> {
        let name = macro_name(keyword, rest)?;
        // CANN's own macros compute offsets at run time. The parser knows what they would find.
        if name.text.contains("TILING_DATA") && name.location.file.ends_with("tilingdata_base.h") {
            return self.undefine(keyword, rest);
        }
        let mut definition = Macro { parameters: None, variadic: false, body: rest[1..].to_vec() };
        if rest.get(1).is_some_and(|open| open.is("(") && !open.follows_space) {
            let close = rest.iter().position(|token| token.is(")"));
            let close =
                close.ok_or_else(|| name.location.error("these parameters are never closed"))?;
            let parameters = rest[2..close].split(|token| token.is(",")).filter_map(<[_]>::first);
            let named =
                parameters.map(|p| if p.is("...") { "__VA_ARGS__".into() } else { p.text.clone() });
            definition = Macro {
                parameters: Some(named.collect()),
                variadic: rest[close - 1].is("..."),
                body: rest[close + 1..].to_vec(),
            };
        }
        definition.body.iter_mut().for_each(|token| token.comments = None);
        self.set(name.text.clone(), Some(definition));
        Ok(())
    }

    pub(super) fn undefine(&mut self, keyword: &Token, rest: &[Token]) -> Result<()> {
        self.set(macro_name(keyword, rest)?.text.clone(), None);
        Ok(())
    }

    /// Makes the macro named in a string literal unknown from here on.
    pub(super) fn forget(&mut self, name: &Token) {
        self.unit.branches.open(name.location.error("`#pragma pop_macro` is not followed"));
        self.set(name.text.trim_matches('"').into(), None);
        self.unit.branches.close();
    }

    fn set(&mut self, name: Rc<str>, definition: Option<Macro>) {
        let marks_function = definition.as_ref().is_some_and(Macro::marks_function)
            && self.macros.get(&name).is_none_or(|earlier| earlier.marks_function);
        let branch = self.unit.branches.current();
        self.macros.insert(name, Entry { definition, branch, marks_function });
    }

    pub(super) fn is_defined(&self, name: &Token) -> Result<bool> {
        let branches = &self.unit.branches;
        let definer = match self.macros.get(&name.text) {
            Some(entry) if branches.holds(entry.branch, branches.current()) => {
                return Ok(entry.definition.is_some());
            }
            Some(entry) => {
                return Err(branches.refusal(
                    entry.branch,
                    &format!("`{}`", name.text),
                    &name.location,
                ));
            }
            None if self.view == View::Host && toolkit::is_device_macro(&name.text) => {
                return Ok(false);
            }
            None if name.is_reserved() => "the compiler".into(),
            None if standard::is_integer_macro(&name.text) => "a standard header".into(),
            None => match self.unit.missing_before(usize::MAX) {
                Some(missing) => missing,
                None => return Ok(false),
            },
        };
        Err(name
            .location
            .error(format!("`{}` may be defined by {definer}; settle it with -D or -U", name.text)))
    }

    pub(super) fn expand(&self, mut tokens: Vec<Token>, depth: usize) -> Result<Vec<Token>> {
        let mut output = Vec::with_capacity(tokens.len());
        tokens.reverse();
        let mut pending = Pending { tokens, frames: Vec::new(), active: HashSet::new() };
        let branches = &self.unit.branches;
        while let Some(mut token) = pending.pop() {
            token.inert |= awaits_defined_name(&output) || toolkit::awaits_name(&output);
            match (token.is_name() && !token.inert).then(|| self.macros.get(&token.text)).flatten()
            {
                Some(entry) if !branches.holds(entry.branch, branches.current()) => {
                    if entry.marks_function {
                        token.text = "inline".into();
                        output.push(token);
                        continue;
                    }
                    token.branch = entry.branch
                }
                Some(Entry { definition: Some(definition), .. })
                    if definition.parameters.is_none()
                        || pending.tokens.last().is_some_and(|t| t.is("(")) =>
                {
                    if self.invoke(&token, definition, &mut pending, depth)? {
                        continue;
                    }
                    let cause = format!("cannot match the arguments of the macro `{}`", token.text);
                    token = Token::new(Kind::Hole, &cause, &token.location);
                }
                _ => {}
            }
            output.push(token);
        }
        Ok(output)
    }

    /// Replaces a call by the macro's body, unless the arguments do not fit.
    fn invoke(
        &self,
        name: &Token,
        definition: &Macro,
        pending: &mut Pending,
        depth: usize,
    ) -> Result<bool> {
        if depth == NESTING {
            return Err(too_deep("macro arguments", &name.location));
        }
        let mut arguments = Vec::new();
        if definition.parameters.is_some() {
            let call_len = pending.call_len();
            self.budget.spend(call_len.unwrap_or(pending.tokens.len()), &name.location)?;
            match call_len.and_then(|len| pending.arguments(len, definition)) {
                Some(matched) => arguments = matched,
                None => return Ok(false),
            }
        }
        let mut body = self.substitute(name, definition, &arguments, depth)?;
        if let Some(first) = body.first_mut() {
            (first.comments, first.follows_space) = (name.comments.clone(), name.follows_space);
        }
        pending.frames.push((name.text.clone(), pending.tokens.len()));
        pending.active.insert(name.text.clone());
        pending.tokens.extend(body.into_iter().rev());
        Ok(true)
    }

    fn substitute(
        &self,
        name: &Token,
        definition: &Macro,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Result<Vec<Token>> {
        let at = &name.location;
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        self.budget.spend(1 + definition.body.len() * parameters.len() / 64, at)?;
        let index =
            |token: &Token| parameters.iter().position(|parameter| *parameter == token.text);
        let mut expanded = vec![None; arguments.len()];
        let mut output: Vec<Token> = Vec::new();
        let (mut pasting, mut left_is_empty) = (false, true);
        let mut body = definition.body.iter().peekable();
        while let Some(token) = body.next() {
            if token.is("##") {
                pasting = true;
                continue;
            }
            let quoted =
                body.next_if(|next| token.is("#") && index(next).is_some()).and_then(index);
            let mut piece = match (quoted, index(token)) {
                (Some(i), _) => {
                    vec![Token::new(Kind::Quoted, &format!("{:?}", spell(&arguments[i])), at)]
                }
                (_, Some(i)) if pasting || body.peek().is_some_and(|next| next.is("##")) => {
                    arguments[i].clone()
                }
                (_, Some(i)) => match &expanded[i] {
                    Some(tokens) => Vec::clone(tokens),
                    None => {
                        expanded[i].insert(self.expand(arguments[i].clone(), depth + 1)?).clone()
                    }
                },
                _ => vec![Token { location: at.clone(), ..token.clone() }],
            };
            self.budget.spend(piece.iter().map(Token::cost).sum::<usize>().max(1), at)?;
            let joins = pasting && !left_is_empty;
            left_is_empty = piece.is_empty() && !joins;
            match (output.pop_if(|_| joins), piece.first_mut()) {
                // In `, ## __VA_ARGS__` nothing is pasted, but the comma goes if nothing follows.
                (Some(left), None) if left.is(",") => {}
                (Some(left), Some(right)) if !left.is(",") => *right = self.paste(&left, right)?,
                (left, _) => output.extend(left),
            }
            output.append(&mut piece);
            pasting = false;
        }
        Ok(output)
    }

    fn paste(&self, left: &Token, right: &Token) -> Result<Token> {
        let (text, at) = (format!("{}{}", left.text, right.text), &left.location);
        self.budget.spend(Budget::tokens_in(text.len()), at)?;
        Ok(match tokenize(text.as_bytes(), at, self.budget).as_deref() {
            // An operand that is itself an undecided macro passes its doubt on.
            Ok([one]) => {
                let branch =
                    if left.branch == Branch::CERTAIN { right.branch } else { left.branch };
                Token { branch, ..Token::new(one.kind, &one.text, at) }
            }
            _ => Token::new(Kind::Hole, &format!("`##` makes no single token of `{text:.80}`"), at),
        })
    }
}
