//! A file cut into directives and text, with its include guards.

use std::ops::Range;

use crate::lex::Token;
use crate::limits::NESTING;

pub(super) struct File {
    tokens: Vec<Token>,
    /// Each directive by itself, and the runs of text between them.
    pieces: Vec<Range<usize>>,
    guards: Vec<Guard>,
}

/// An include guard. Its name counts as undefined until it is seen defined, however it is spelled
/// and whichever includes are missing.
pub(super) struct Guard {
    pub(super) name: Token,
    /// The pieces of its `#ifndef` and its `#endif`.
    start: usize,
    pub(super) end: usize,
}

pub(super) fn is_directive(piece: &[Token]) -> bool {
    piece.first().is_some_and(|token| token.starts_line && token.is("#"))
}

impl File {
    pub(super) fn new(tokens: Vec<Token>) -> Self {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for end in 1..=tokens.len() {
            let splits =
                |next: &Token| next.starts_line && (next.is("#") || is_directive(&tokens[start..]));
            if tokens.get(end).is_none_or(splits) {
                pieces.push(std::mem::replace(&mut start, end)..end);
            }
        }
        let mut file = Self { tokens, pieces, guards: Vec::new() };
        let preamble =
            (0..NESTING).take_while(|&index| file.piece(index).is_some_and(is_directive));
        file.guards = preamble.filter_map(|index| file.find_guard(index)).collect();
        file
    }

    pub(super) fn piece(&self, index: usize) -> Option<&[Token]> {
        self.tokens.get(self.pieces.get(index)?.clone())
    }

    pub(super) fn guard_at(&self, index: usize) -> Option<&Guard> {
        self.guards.iter().find(|guard| guard.start == index)
    }

    pub(super) fn is_guarded(&self) -> bool {
        !self.guards.is_empty()
    }

    /// The pieces of each arm of the `#if` and `#else` at `start`, if they are all includes.
    pub(super) fn arms_of_includes(&self, start: usize) -> Option<[Range<usize>; 2]> {
        let is = |index, keyword| match self.piece(index) {
            Some(piece @ [_, word, ..]) => is_directive(piece) && word.is(keyword),
            _ => false,
        };
        let arm = |first: usize, last| {
            let end = (first..).find(|&index| !is(index, "include"))?;
            is(end, last).then_some(first..end)
        };
        let first = arm(start + 1, "else")?;
        let second = arm(first.end + 1, "endif")?;
        Some([first, second])
    }

    fn find_guard(&self, start: usize) -> Option<Guard> {
        let name = tested_absent(self.piece(start)?)?;
        let [_, define, defined, value @ ..] = self.piece(start + 1)? else { return None };
        let end = self.end_of_sole_arm(start)?;
        let wraps_file = start == 0 && end == self.pieces.len() - 1 && end > 2;
        let is_guard = match value {
            // The two lines of a guard are often spelled differently by mistake.
            [] => defined.is(&name.text) || wraps_file,
            // With any other value, or nothing to guard, it is a default that others may override.
            [value] => value.is("1") && defined.is(&name.text) && wraps_file,
            _ => false,
        };
        (define.is("define") && is_guard).then(|| Guard { name: name.clone(), start, end })
    }

    /// The `#endif` of the conditional at `start`, unless it has a second arm.
    fn end_of_sole_arm(&self, start: usize) -> Option<usize> {
        let mut depth = 0_usize;
        for index in start.. {
            let piece = self.piece(index)?;
            match piece.get(1).filter(|_| is_directive(piece)).map_or("", |keyword| &keyword.text) {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "else" | "elif" | "elifdef" | "elifndef" if depth == 1 => break,
                "endif" if depth == 1 => return Some(index),
                "endif" => depth -= 1,
                _ => {}
            }
        }
        None
    }
}

fn tested_absent(line: &[Token]) -> Option<&Token> {
    let words: Vec<_> = line.iter().take(8).map(|token| &*token.text).collect();
    match words[..] {
        ["#", "ifndef", _] => line.get(2),
        ["#", "if", "!", "defined", _] => line.get(4),
        ["#", "if", "!", "defined", "(", _, ")"] => line.get(5),
        _ => None,
    }
}
