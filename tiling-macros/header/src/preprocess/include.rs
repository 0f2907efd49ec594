//! Finding, guarding and reading included files.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::file::File;
use super::{Preprocessor, View, standard, toolkit};
use crate::branch::Branch;
use crate::error::{Location, Result};
use crate::lex::{Kind, Token, excerpt, spell, tokenize};
use crate::limits::{NESTING, too_deep};
use crate::source;

/// Includes that exist only once CANN is built. In asc-devkit's sources, `tiling_api.h` leads to
/// the same library structs.
const BUILT_BY_CANN: [&str; 2] = ["tiling/tiling_api.h", "kernel_tiling/kernel_tiling.h"];
const LIBRARY_SOURCES: [&str; 3] =
    ["tiling_api.h", "adv_api/tiling_api.h", "include/adv_api/tiling_api.h"];

const KERNEL: &str = "op_kernel";

/// Files go by their canonical paths here.
#[derive(Default)]
pub(super) struct Includes {
    files: HashMap<PathBuf, Rc<File>>,
    open: Vec<PathBuf>,
    entered: HashSet<PathBuf>,
    once: HashMap<PathBuf, Branch>,
    missing: HashSet<String>,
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
        for forced in &self.options.forced_includes {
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
            Some((name, _)) if self.view == View::Host && toolkit::declares_interface(&name) => {}
            Some((name, quoted)) => match self.resolve(&name, quoted, at) {
                Some(path) => return self.enter(&path, at),
                None if standard::is_header(&name) => {}
                None if self.view == View::Host && toolkit::is_header(&name) => {}
                None => self.miss(format!("{name:.200}"), at),
            },
            None => self.miss(excerpt(rest), at),
        }
        Ok(())
    }

    /// The answer is a compiler's with the same options, except that its own directories, where it
    /// looks for `<name>`, are unknown.
    pub(super) fn has_include(&self, operator: &Token, file: &[Token]) -> Result<bool> {
        let at = &operator.location;
        self.budget.spend(32, at)?;
        let exists = |name: &str, beside| {
            standard::is_header(name) || self.search(Path::new(name), beside).is_some()
        };
        match target(file) {
            Some((name, true)) => Ok(exists(&name, at.file.parent())),
            Some((name, false)) if exists(&name, None) => Ok(true),
            _ => Err(at.error(format!("the compiler may find {}; pass -I", excerpt(file)))),
        }
    }

    /// Whether the conditional at `start` only chooses between two spellings of the same includes,
    /// as headers do that are read both from the sources and from an installation.
    pub(super) fn spells_includes_twice(&self, file: &File, start: usize) -> bool {
        let Some(arms) = file.arms_of_includes(start) else { return false };
        let [first, second] = arms.map(|arm| {
            Option::<Vec<_>>::from_iter(arm.map(|index| {
                let line = file.piece(index)?;
                self.budget.spend(32, &line[0].location).ok()?;
                let (name, quoted) = target(&line[2..])?;
                Some(canonical(&self.resolve(&name, quoted, &line[0].location)?))
            }))
        });
        first.is_some() && first == second
    }

    fn resolve(&self, name: &str, quoted: bool, from: &Location) -> Option<PathBuf> {
        let beside = from.file.parent().filter(|_| quoted);
        let found = self.search(Path::new(name), beside);
        found.or_else(|| in_other_kernel(Path::new(name), beside?)).or_else(|| {
            let sources = BUILT_BY_CANN.contains(&name).then_some(LIBRARY_SOURCES)?;
            sources.into_iter().find_map(|source| self.search(Path::new(source), None))
        })
    }

    fn search(&self, name: &Path, beside: Option<&Path>) -> Option<PathBuf> {
        let dirs = beside.into_iter().chain(self.options.include_dirs.iter().map(PathBuf::as_path));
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
        let file = Rc::new(File::new(tokenize(bytes, &Location::whole(path), self.budget)?));
        self.includes.files.insert(key, file.clone());
        self.unit.files.push(path.into());
        Ok(file)
    }

    fn enter(&mut self, path: &Path, at: &Location) -> Result<()> {
        let key = canonical(path);
        let is_repeat = !self.includes.entered.insert(key.clone());
        let in_doubt = self.unit.branches.current() != Branch::CERTAIN;
        if self.includes.once.get(&key).is_some_and(|&once| once == Branch::CERTAIN || in_doubt) {
            return Ok(());
        }
        let file = match self.includes.files.get(&key).cloned() {
            Some(file) => file,
            None => self.load(path, key.clone(), &source::read(path)?)?,
        };
        if self.includes.open.iter().filter(|open| **open == key).count() > file.is_guarded().into()
        {
            self.miss(format!("{}, which includes itself", path.display()), at);
            return Ok(());
        }
        if self.includes.open.len() == NESTING {
            return Err(too_deep("includes", at));
        }
        self.includes.open.push(key);
        self.process(&file, is_repeat)?;
        self.includes.open.pop();
        Ok(())
    }
}

/// CANN installs each operator's `op_kernel` folder under the operator's name, and kernels include
/// each other by those paths: `../other/a.h` is `../../other/op_kernel/a.h` among the sources.
fn in_other_kernel(name: &Path, beside: &Path) -> Option<PathBuf> {
    let ups = name.iter().take_while(|part| *part == "..").count();
    let mut rest = name.iter().skip(ups);
    let beside = Path::new(".").join(beside).canonicalize().ok()?;
    let own = beside.ancestors().nth(ups.checked_sub(1)?).filter(|it| it.ends_with(KERNEL))?;
    let other = own.parent()?.with_file_name(rest.next()?);
    Some(other.join(KERNEL).join(PathBuf::from_iter(rest))).filter(|path| path.is_file())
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
