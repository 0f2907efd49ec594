//! The generated files of an operator project, and keeping a folder's copies fresh.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::key_header::key_header;
use super::op_def::{OWN_BEGIN, OWN_END, op_def};
use super::{Source, assertions, header, text};
use crate::key::KeyLayout;
use crate::op::{Operator, Registry, Strategy};
use crate::text::choices;
use crate::{Error, Family, Platform, Result};

/// The C++ files of an operator project that follow from the Rust, under CANN's names.
///
/// | File | Holds |
/// |---|---|
/// | `op_host/<op>_def.cpp` | the `OpDef`, with a place for lines of your own |
/// | `op_kernel/<op>_tiling_data.h` | the structs, as [`header`] writes them |
/// | `op_kernel/<op>_tiling_key.h` | the `ASCENDC_TPL` declarations, if the key is a template key |
/// | `op_kernel/<op>_assertions.h` | the [`assertions`](super::assertions()), if the tiling has an `engine` |
///
/// One line of a test or of a `build.rs` keeps them fresh:
///
/// ```no_run
/// tiling_core::cpp::Project::of("GeluQuant")?.check(".")?;
/// # Ok::<(), tiling_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Project {
    operator: &'static str,
    /// Without a text, a file that the operator once had and must not have now.
    files: Vec<(PathBuf, Option<String>)>,
}

/// A file that differs from what is generated.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The file, under the folder that was given.
    pub path: PathBuf,
    /// What it holds, with plain line ends. `None` if it is missing.
    pub old: Option<String>,
    /// What it should hold. `None` if it should not be there.
    pub new: Option<String>,
}

impl Project {
    /// The files of the linked operator of this name, for every family that it has a tiling for.
    ///
    /// # Errors
    ///
    /// If there is no such operator, or as for [`new`](Self::new).
    pub fn of(operator: &str) -> Result<Self> {
        let operator = Registry::linked()?.find(operator)?;
        Self::new(operator, &operator.families())
    }

    /// The files of an operator for these families of SoCs.
    ///
    /// # Errors
    ///
    /// If the operator has no tiling for one of the families, or CANN's files cannot say what it
    /// declares: a tensor has no dtype rule, an attr is a list of strings, or a template key has
    /// over 4,096 combinations.
    pub fn new(operator: &Operator, families: &[Family]) -> Result<Self> {
        let (name, mut known) = (operator.name(), operator.families());
        let stranger = families.iter().find(|family| !known.contains(family));
        if stranger.is_some() || families.is_empty() {
            let given = stranger.map_or("missing".to_owned(), Family::to_string);
            let message = format!("is {given}, but for {name} it must be {}", choices(&known));
            return Err(Error::refused(&["family"], message));
        }
        known.retain(|family| families.contains(family));
        let socs = || Platform::all().iter().filter(|soc| families.contains(&soc.family));
        let source = Source::of(operator, |strategy| socs().any(|soc| strategy.applies_to(soc)));

        let stem = text::snake_case(name);
        let key_file = |infix: &str| format!("op_kernel/{stem}{infix}_tiling_key.h").into();
        let mut files = vec![
            (def_file(name), Some(op_def(operator, &known)?)),
            (format!("op_kernel/{stem}_tiling_data.h").into(), Some(header(source.clone())?)),
        ];
        let assertions = assertions::of_source(operator, &source)?;
        files.push((format!("op_kernel/{stem}_assertions.h").into(), assertions));
        let mut templated: Vec<Strategy> = source.strategies;
        templated.retain(|strategy| strategy.key().is_template());
        templated.sort_by_key(|strategy| strategy.key().name);
        let by_key: Vec<_> = templated.chunk_by(|a, b| a.key().name == b.key().name).collect();
        // One kernel file has one key. Several keys are for several kernel files.
        for strategies in &by_key {
            let key = strategies[0].key();
            if strategies.iter().any(|other| !is_same(other.key(), key)) {
                let message = "is the name of two different keys; rename one, or choose one SoC";
                return Err(Error::refused(&[key.name], message));
            }
            let infix = format!("_{}", text::snake_case(key.name));
            let path = key_file(if by_key.len() == 1 { "" } else { &infix });
            files.push((path, Some(key_header(name, key, strategies)?)));
        }
        if by_key.len() != 1 {
            files.push((key_file(""), None));
        }
        Ok(Self { operator: name, files })
    }

    /// What [`write`](Self::write) would change under `folder`.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or holds something that was not generated and would be lost.
    pub fn changes(&self, folder: impl AsRef<Path>) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for (name, fresh) in &self.files {
            let path = folder.as_ref().join(name);
            let old = read(&path)?;
            let new = match (&old, fresh) {
                (None, _) => fresh.clone(),
                (Some(old), None) if !self.generated(old) => continue,
                (Some(_), None) => None,
                (Some(old), Some(_)) if !self.generated(old) => {
                    let remedy = "move it away, or keep it and check it with `matches`";
                    return Err(in_file(&path, format!("was not generated; {remedy}")));
                }
                (Some(old), Some(fresh)) => Some(with_own_lines(fresh, old, &path)?),
            };
            // An editor may add or drop the last line end.
            if old.as_deref().map(str::trim_end) != new.as_deref().map(str::trim_end) {
                changes.push(Change { path, old, new });
            }
        }
        Ok(changes)
    }

    /// Brings the files under `folder` up to date, and says which changed. A fresh file is not
    /// touched, and no file is ever half written.
    ///
    /// # Errors
    ///
    /// As for [`changes`](Self::changes), or if a file cannot be written.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<Vec<Change>> {
        let changes = self.changes(folder)?;
        for Change { path, new, .. } in &changes {
            let outcome = match new {
                Some(text) => replace(path, text),
                None => fs::remove_file(path),
            };
            outcome.map_err(|cause| in_file(path, cause))?;
        }
        Ok(changes)
    }

    /// Fails unless the files under `folder` are up to date.
    ///
    /// # Errors
    ///
    /// A refusal that names the stale files, or as for [`changes`](Self::changes).
    pub fn check(&self, folder: impl AsRef<Path>) -> Result<()> {
        let changes = self.changes(&folder)?;
        if changes.is_empty() {
            return Ok(());
        }
        let stale: Vec<_> = changes.iter().map(|it| it.path.display().to_string()).collect();
        let (op, folder) = (self.operator, folder.as_ref().display());
        let remedy =
            format!("in the operator's crate, run `cargo run -- generate {op} -o {folder}`");
        Err(Error::refused(&[], format!("not up to date: {}; {remedy}", stale.join(", "))))
    }

    /// [Checks](Self::check) the files of every operator of a project that has several in `folder`.
    ///
    /// Each linked operator must have its files there, unless it is a stock operator or its `OpDef`
    /// was written by hand.
    ///
    /// # Errors
    ///
    /// A refusal that names each stale or missing file, and each `OpDef` whose operator is gone.
    pub fn check_all(folder: impl AsRef<Path>) -> Result<()> {
        let (folder, operators) = (folder.as_ref(), Registry::linked()?.operators());
        let mut faults = Vec::new();
        for operator in operators {
            let name = operator.name();
            let def = read(&folder.join(def_file(name)))?;
            if def.map_or(!operator.is_stock(), |def| text::generated_from(&def).is_some()) {
                faults.extend(Self::of(name).and_then(|project| project.check(folder)).err());
            }
        }
        for path in def_files(folder)? {
            if let Some(name) = read(&path)?.as_deref().and_then(text::generated_from)
                && !operators.iter().any(|operator| operator.name() == name)
            {
                faults.push(in_file(&path, format!("{name} no longer exists; delete its files")));
            }
        }
        if faults.is_empty() {
            return Ok(());
        }
        Err(Error::refused(&[], Vec::from_iter(faults.iter().map(Error::to_string)).join("\n")))
    }

    fn generated(&self, text: &str) -> bool {
        text::generated_from(text) == Some(self.operator)
    }
}

fn def_file(operator: &str) -> PathBuf {
    format!("op_host/{}_def.cpp", text::snake_case(operator)).into()
}

/// The `OpDef`s that a build of `folder` would take.
fn def_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let folder = folder.join("op_host");
    let mut paths = fs::read_dir(&folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>())
        .map_err(|cause| in_file(&folder, cause))?;
    paths.retain(|path| path.to_string_lossy().ends_with("_def.cpp"));
    paths.sort();
    Ok(paths)
}

/// Constants have no address of their own to compare.
fn is_same(a: &KeyLayout, b: &KeyLayout) -> bool {
    format!("{a:?}") == format!("{b:?}")
}

fn in_file(path: &Path, cause: impl Display) -> Error {
    Error::refused(&[], format_args!("{}: {cause}", path.display()))
}

/// Git may check a file out with CRLF, and an editor may add a byte-order mark.
fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(in_file(path, cause)),
    }
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Write where a symbolic link points, so that it stays one.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    fs::create_dir_all(path.parent().unwrap_or(&path))?;
    let draft = path.with_extension(format!("draft{}", std::process::id()));
    let outcome = fs::write(&draft, text).and_then(|()| fs::rename(&draft, &path));
    outcome.inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// The text before the author's lines, those lines, and the text after them.
fn split_own(text: &str) -> Option<[&str; 3]> {
    let (mut begin, mut end, mut at) = (None, None, 0);
    for line in text.split_inclusive('\n') {
        if line.trim() == OWN_END && begin.is_some() {
            end = Some(at);
        }
        at += line.len();
        if line.trim() == OWN_BEGIN {
            begin.get_or_insert(at);
        }
    }
    Some([&text[..begin?], &text[begin?..end?], &text[end?..]])
}

fn with_own_lines(fresh: &str, old: &str, path: &Path) -> Result<String> {
    let Some([before, _, after]) = split_own(fresh) else { return Ok(fresh.to_owned()) };
    let [_, own, _] = split_own(old).ok_or_else(|| {
        in_file(path, format!("must have the line `{OWN_BEGIN}` and then `{OWN_END}`"))
    })?;
    Ok([before, own, after].concat())
}
