//! The preprocessor, which knows three answers to a conditional: yes, no and undecided.
//!
//! A name that nothing defines is undefined, as for a compiler, unless the compiler itself or an
//! include that was not found might define it. The arms of an undecided conditional are all kept,
//! their tokens marked with a [`Branch`], so that only the structs that depend on it are refused.

mod condition;
mod file;
mod include;
mod macros;
mod pack;
mod standard;
mod toolkit;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub(crate) use pack::Packing;

use crate::branch::{Branch, Branches};
use crate::error::{Error, Location, Result};
use crate::lex::{Kind, Token, excerpt, tokenize};
use crate::limits::Budget;
use file::{File, is_directive};

/// What a compiler would be told.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Options {
    pub(crate) include_dirs: Vec<PathBuf>,
    pub(crate) forced_includes: Vec<PathBuf>,
    /// `#define` and `#undef` lines.
    pub(crate) directives: Vec<String>,
}

/// Whose compiler the text is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum View {
    /// The host's or the kernel's, as a struct must be the same for both.
    Any,
    /// The host's, with CANN's own headers left unread so that calls of their macros remain.
    Host,
}

/// A header with its includes, ready for the parser.
#[derive(Default)]
pub(crate) struct Unit {
    pub(crate) tokens: Vec<Token>,
    pub(crate) branches: Branches,
    /// Each change of `#pragma pack`, with the position of the first token that it governs.
    pub(crate) packings: Vec<(usize, Packing)>,
    /// The includes that could not be read, each with the number of tokens before it.
    pub(crate) missing: Vec<(usize, String)>,
    pub(crate) files: Vec<PathBuf>,
}

impl Unit {
    /// Fails if any of the tokens may or may not be compiled.
    pub(crate) fn check_certain(&self, tokens: &[Token]) -> Result<()> {
        tokens.iter().find(|token| token.branch != Branch::CERTAIN).map_or(Ok(()), |token| {
            let what = format!("`{:.80}`", token.text);
            Err(self.branches.refusal(token.branch, &what, &token.location))
        })
    }

    /// The refusal of a name at `position` that nothing defines.
    pub(crate) fn unknown(&self, position: usize) -> Error {
        let Token { text, location, .. } = &self.tokens[position];
        location.error(match self.missing_before(position) {
            Some(missing) => {
                format!("`{text:.80}` is unknown, and may come from {missing}; pass -I")
            }
            None => format!("`{text:.80}` is unknown"),
        })
    }

    /// Names the includes that are missing before a position, if any is.
    pub(crate) fn missing_before(&self, position: usize) -> Option<String> {
        let missing = &self.missing[..self.missing.partition_point(|(at, _)| *at <= position)];
        let shown: Vec<_> = missing.iter().take(3).map(|(_, name)| name.as_str()).collect();
        let more = match missing.len() - shown.len() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        (!shown.is_empty())
            .then(|| format!("an include that was not found ({}{more})", shown.join(", ")))
    }
}

struct Preprocessor<'a> {
    options: &'a Options,
    view: View,
    budget: &'a Budget,
    unit: Unit,
    macros: HashMap<Rc<str>, macros::Entry>,
    conditionals: Vec<condition::Conditional>,
    includes: include::Includes,
    pack: pack::Stack,
}

pub(crate) fn run(
    options: &Options,
    view: View,
    path: &Path,
    bytes: &[u8],
    budget: &Budget,
) -> Result<Unit> {
    let mut preprocessor = Preprocessor {
        options,
        view,
        budget,
        unit: Unit::default(),
        macros: HashMap::new(),
        conditionals: Vec::new(),
        includes: include::Includes::default(),
        pack: pack::Stack::default(),
    };
    let origin = Location::whole(Path::new("<options>"));
    let toolkit = if view == View::Host { toolkit::MACROS } else { "" };
    for text in
        [standard::MACROS, toolkit].into_iter().chain(options.directives.iter().map(String::as_str))
    {
        preprocessor.process(&File::new(tokenize(text.as_bytes(), &origin, budget)?), false)?;
    }
    preprocessor.read_root(path, bytes)?;

    let mut unit = preprocessor.unit;
    let end =
        unit.tokens.last().map_or_else(|| Location::whole(path), |last| last.location.clone());
    unit.tokens.push(Token::new(Kind::End, "", &end));
    Ok(unit)
}

impl Preprocessor<'_> {
    fn process(&mut self, file: &File, is_repeat: bool) -> Result<()> {
        let outer = self.conditionals.len();
        let mut next = 0;
        while let Some(piece) = file.piece(next) {
            let guard = file.guard_at(next);
            next += 1;
            if is_repeat {
                self.budget.spend(piece.iter().map(Token::cost).sum(), &piece[0].location)?;
            }
            if let Some(guard) = guard.filter(|guard| self.is_closed(&guard.name, is_repeat)) {
                next = guard.end + 1;
                continue;
            }
            if !is_directive(piece) {
                if self.is_active() {
                    self.emit(piece)?;
                }
                continue;
            }
            let Some(keyword) = piece.get(1) else { continue };
            match &*keyword.text {
                "if" | "ifdef" | "ifndef" => {
                    let is_taken = guard.is_some() || self.spells_includes_twice(file, next - 1);
                    self.begin_conditional(piece, is_taken)?
                }
                "elif" | "elifdef" | "elifndef" | "else" | "endif"
                    if self.conditionals.len() == outer =>
                {
                    return Err(keyword
                        .location
                        .error(format!("`#{}` without `#if`", keyword.text)));
                }
                "elif" | "elifdef" | "elifndef" | "else" => self.next_arm(piece)?,
                "endif" => self.end_conditional()?,
                _ if self.is_active() => self.directive(keyword, &piece[2..])?,
                _ => {}
            }
        }
        match self.conditionals.get(outer) {
            Some(open) => Err(open.location.error("this conditional has no `#endif`")),
            None => Ok(()),
        }
    }

    /// Whether to skip what a guard encloses. A file that may or may not have been read is read
    /// again only where that would settle it, or each undecided arm would read every file anew.
    fn is_closed(&self, guard: &Token, is_repeat: bool) -> bool {
        self.is_defined(guard)
            .unwrap_or(is_repeat && self.unit.branches.current() != Branch::CERTAIN)
    }

    fn directive(&mut self, keyword: &Token, rest: &[Token]) -> Result<()> {
        match &*keyword.text {
            "define" => self.define(keyword, rest)?,
            "undef" => self.undefine(keyword, rest)?,
            "include" | "include_next" | "import" => self.include(keyword, rest)?,
            "pragma" => self.pragma(rest),
            "error" if self.unit.branches.current() == Branch::CERTAIN => {
                return Err(keyword.location.error(format!("#error {}", excerpt(rest))));
            }
            _ => {}
        }
        Ok(())
    }

    fn pragma(&mut self, words: &[Token]) {
        match words {
            [once] if once.is("once") => self.includes.mark_once(self.unit.branches.current()),
            [pack, ..] if pack.is("pack") => {
                self.pack.apply(words);
                self.record_packing();
            }
            _ if pack::is_foreign(words) => {
                let cause = format!("cannot follow `#pragma {}`", excerpt(words));
                self.pack.lose_track(words[0].location.error(cause));
                self.record_packing();
            }
            [stack, _, name, ..] if stack.is("pop_macro") => self.forget(name),
            _ => {}
        }
    }

    fn record_packing(&mut self) {
        self.unit.packings.push((self.unit.tokens.len(), self.pack.current.clone()));
    }

    fn emit(&mut self, text: &[Token]) -> Result<()> {
        let branch = self.unit.branches.current();
        let mut tokens = self.expand(text.to_vec(), 0)?.into_iter();
        while let Some(mut token) = tokens.next() {
            if let [_, string, _, ..] = tokens.as_slice()
                && token.is("_Pragma")
                && string.kind == Kind::Quoted
            {
                let mut words = tokenize(
                    string.text.trim_matches('"').as_bytes(),
                    &token.location,
                    self.budget,
                )?;
                words.iter_mut().for_each(|word| word.location = token.location.clone());
                self.pragma(&words);
                tokens.nth(2);
                continue;
            }
            if token.branch == Branch::CERTAIN {
                token.branch = branch;
            }
            self.unit.tokens.push(token);
        }
        Ok(())
    }
}
