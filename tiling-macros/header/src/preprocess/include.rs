//! Finding, guarding and reading included files.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Branch, Preprocessor, is_directive, pieces, standard};
use crate::error::{Location, Result};
use crate::lex::{Kind, Token, excerpt, spell, tokenize};
use crate::limits::{Budget, NESTING, too_deep};
use crate::source;

/// Includes that exist only once CANN is built. In asc-devkit's sources, `tiling_api.h` leads to
/// the same library structs.
const BUILT_BY_CANN: [&str; 2] = ["tiling/tiling_api.h", "kernel_tiling/kernel_tiling.h"];
const LIBRARY_SOURCES: [&str; 3] =
    ["tiling_api.h", "adv_api/tiling_api.h", "include/adv_api/tiling_api.h"];

/// Files go by their canonical paths here.
#[derive(Default)]
pub(super) struct Includes {
    files: HashMap<PathBuf, Rc<File>>,
    open: Vec<PathBuf>,
    entered: HashSet<PathBuf>,
    once: HashMap<PathBuf, Branch>,
    missing: HashSet<String>,
}

struct File {
    tokens: Vec<Token>,
    bytes: usize,
    /// The macro that, once defined, empties the file.
    guard: Option<Token>,
}

impl Includes {
    pub(super) fn mark_once(&mut self, branch: Branch) {
        self.once.extend(self.open.last().map(|file| (file.clone(), branch)));
    }
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

impl Preprocessor<'_> {
    pub(super) fn read_root(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.load(path, canonical(path), bytes)?;
        for forced in &self.reader.forced_includes {
            let found = self.search(forced, Some(Path::new("")));
            self.enter(found.as_ref().unwrap_or(forced), &Location::whole(forced))?;
        }
        self.enter(path, &Location::whole(path))
    }

    pub(super) fn include(&mut self, keyword: &Token, rest: &[Token]) -> Result<()> {
        let at = &keyword.location;
        // Looking for a file costs far more than a token does.
        self.budget.spend(32, at)?;
        let target = match target(rest) {
            None => target(&self.expand(rest.to_vec(), 0)?),
            written => written,
        };
        match target.filter(|_| !keyword.is("include_next")) {
            Some((name, quoted)) => match self.resolve(&name, quoted, at) {
                Some(path) => return self.enter(&path, at),
                None if standard::is_header(&name) => {}
                None => self.miss(format!("{name:.200}"), at),
            },
            None => self.miss(excerpt(rest), at),
        }
        Ok(())
    }

    /// A file that is not found may only be missing from the reader's search path.
    pub(super) fn has_include(&self, operator: &Token, file: &[Token]) -> Result<bool> {
        let at = &operator.location;
        self.budget.spend(32, at)?;
        match target(file) {
            Some((name, quoted))
                if standard::is_header(&name) || self.resolve(&name, quoted, at).is_some() =>
            {
                Ok(true)
            }
            _ => Err(at.error(format!("{} was not found; pass -I", excerpt(file)))),
        }
    }

    fn resolve(&self, name: &str, quoted: bool, from: &Location) -> Option<PathBuf> {
        self.search(Path::new(name), from.file.parent().filter(|_| quoted)).or_else(|| {
            let sources = BUILT_BY_CANN.contains(&name).then_some(LIBRARY_SOURCES)?;
            sources.into_iter().find_map(|source| self.search(Path::new(source), None))
        })
    }

    fn search(&self, name: &Path, beside: Option<&Path>) -> Option<PathBuf> {
        let dirs = beside.into_iter().chain(self.reader.include_dirs.iter().map(PathBuf::as_path));
        dirs.map(|dir| dir.join(name)).find(|path| path.is_file())
    }

    fn miss(&mut self, name: String, at: &Location) {
        let position = self.unit.tokens.len();
        let hole =
            Token::new(Kind::Hole, &format!("the include {name} was not found; pass -I"), at);
        self.unit.tokens.push(Token { branch: self.unit.branches.current(), ..hole });
        if self.includes.missing.insert(name.clone()) {
            self.unit.missing.push((position, name));
        }
    }

    fn load(&mut self, path: &Path, key: PathBuf, bytes: &[u8]) -> Result<Rc<File>> {
        let tokens = tokenize(bytes, &Location::whole(path), self.budget)?;
        let guard = enclosing_guard(&pieces(&tokens).collect::<Vec<_>>()).cloned();
        let file = Rc::new(File { tokens, bytes: bytes.len(), guard });
        self.includes.files.insert(key, file.clone());
        self.unit.files.push(path.into());
        Ok(file)
    }

    fn enter(&mut self, path: &Path, at: &Location) -> Result<()> {
        let key = canonical(path);
        let branches = &self.unit.branches;
        if self
            .includes
            .once
            .get(&key)
            .is_some_and(|&once| branches.holds(once, branches.current()))
        {
            return Ok(());
        }
        let file = match self.includes.files.get(&key).cloned() {
            Some(file) => file,
            None => self.load(path, key.clone(), &source::read(path)?)?,
        };
        if file.guard.as_ref().is_some_and(|guard| self.is_defined(guard) == Ok(true)) {
            return Ok(());
        }
        if self.includes.open.contains(&key) {
            self.miss(format!("{}, which includes itself", path.display()), at);
            return Ok(());
        }
        if self.includes.open.len() == NESTING {
            return Err(too_deep("includes", at));
        }
        // The lexer has paid for the first time.
        let tokens = if self.includes.entered.insert(key.clone()) { 0 } else { file.tokens.len() };
        self.budget.spend(tokens + Budget::tokens_in(file.bytes), at)?;
        self.includes.open.push(key);
        self.process(&file.tokens)?;
        self.includes.open.pop();
        Ok(())
    }
}

/// The name in `"name"` or `<name>`, and whether it has quotes.
fn target(tokens: &[Token]) -> Option<(String, bool)> {
    match tokens {
        [quoted, ..] if quoted.kind == Kind::Quoted => {
            Some((quoted.text.trim_matches('"').into(), true))
        }
        [open, name @ .., close] if open.is("<") && close.is(">") => Some((spell(name), false)),
        _ => None,
    }
}

/// The include guards of a file, by the index of their piece. They count as undefined until they
/// are seen defined, whatever their spelling and whichever includes are missing.
pub(super) fn guards<'a>(pieces: &[&'a [Token]]) -> HashMap<usize, &'a Token> {
    let preamble =
        pieces.windows(2).take_while(|pair| is_directive(&pair[0][0])).take(NESTING).enumerate();
    let marked = preamble.filter_map(|(index, pair)| {
        let name = tested_absent(pair[0])?;
        let defines_it = matches!(pair[1], [_, define, defined] if define.is("define") && defined.is(&name.text));
        (defines_it && end_of_sole_arm(&pieces[index..]).is_some()).then_some((index, name))
    });
    marked.chain(enclosing_guard(pieces).map(|name| (0, name))).collect()
}

/// The name in an `#ifndef` around the whole file that is followed by a `#define`.
fn enclosing_guard<'a>(pieces: &[&'a [Token]]) -> Option<&'a Token> {
    let [first, [_, define, defined, value @ ..], ..] = pieces else { return None };
    let name = tested_absent(first)?;
    // Guards are often mistyped in one of their two lines; `#ifndef N`, `#define N 8` is a default.
    let marks = define.is("define") && value.iter().all(|value| value.is("1") && pieces.len() > 3);
    (marks && defined.is_name() && end_of_sole_arm(pieces)? == pieces.len() - 1).then_some(name)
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

/// The `#endif` of the conditional that `pieces` start with, unless it has a second arm.
fn end_of_sole_arm(pieces: &[&[Token]]) -> Option<usize> {
    let mut depth = 0_usize;
    for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| is_directive(&piece[0])) {
        match piece.get(1).map_or("", |keyword| &keyword.text) {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "else" | "elif" if depth == 1 => return None,
            "endif" if depth == 1 => return Some(index),
            "endif" => depth -= 1,
            _ => {}
        }
    }
    None
}
