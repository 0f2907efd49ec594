//! The options of a read, and what it finds.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Location};
use crate::limits::Budget;
use crate::model::{Assumption, Definition, Struct};
use crate::preprocess::{Options, View};
use crate::{parse, preprocess, source};

/// Reads headers, with the options that a compiler would be given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reader {
    pub(crate) options: Options,
    assumes: bool,
}

impl Reader {
    /// A reader with no include directories and no macros.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a directory to search for includes, like `-I`.
    pub fn include_dir(&mut self, dir: impl Into<PathBuf>) -> &mut Self {
        self.options.include_dirs.push(dir.into());
        self
    }

    /// Reads a file before each header, like `-include`.
    pub fn force_include(&mut self, file: impl Into<PathBuf>) -> &mut Self {
        self.options.forced_includes.push(file.into());
        self
    }

    /// Defines a macro, like `-D`: `NAME=VALUE`, or `NAME` for the value 1.
    pub fn define(&mut self, definition: &str) -> &mut Self {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        self.options.directives.push(format!("#define {name} {value}"));
        self
    }

    /// States that a macro is not defined, like `-U`. This settles conditionals on a name that
    /// the compiler or a missing include might otherwise define.
    pub fn undefine(&mut self, name: &str) -> &mut Self {
        self.options.directives.push(format!("#undef {name}"));
        self
    }

    /// Allows the [`Assumption`]s. The layouts then only serve to be compared with each other.
    pub fn assume(&mut self) -> &mut Self {
        self.assumes = true;
        self
    }

    /// Reads a header and the includes that can be found.
    ///
    /// # Errors
    ///
    /// If a file is unreadable, malformed as a whole, or past one of the [`limits`](crate::limits).
    /// A struct that cannot be laid out is no error here: see [`Definition::layout`].
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Header, Error> {
        self.read_bytes(&path, &source::read(path.as_ref())?)
    }

    /// Like [`read`](Self::read), for contents that are already in memory. `path` names them in
    /// messages and anchors their includes.
    pub fn read_bytes(&self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<Header, Error> {
        let (path, budget) = (path.as_ref(), Budget::new());
        let unit = preprocess::run(&self.options, View::Any, path, bytes, &budget)?;
        let (definitions, assumptions) = parse::run(&unit, self.assumes, &budget)?;
        let registered =
            parse::registered(&unit.tokens).filter(|name| *name.location.file == *path);
        let registered = registered.map(|name| name.text.to_string()).collect();
        Ok(Header {
            path: path.into(),
            definitions: merge_repeats(definitions),
            registered,
            assumptions,
            files: unit.files,
        })
    }
}

/// What a [`Reader`] found in a header and its includes.
#[derive(Clone, Debug)]
pub struct Header {
    path: PathBuf,
    definitions: Vec<Definition>,
    registered: Vec<String>,
    assumptions: BTreeSet<Assumption>,
    files: Vec<PathBuf>,
}

impl Header {
    /// The structs of the header itself, without those of its includes, in order.
    ///
    /// The [helpers](Self::helpers) are left out, though [`find`](Self::find) knows them.
    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.own().filter(|definition| !definition.is_helper)
    }

    /// The header's structs that are part of a program, and never reach a kernel as data.
    ///
    /// They are empty, are templates, or hold a pointer or an object of a library. A struct whose
    /// name contains `TilingData`, or that the header registers, is never one.
    pub fn helpers(&self) -> impl Iterator<Item = &Definition> {
        self.own().filter(|definition| definition.is_helper)
    }

    fn own(&self) -> impl Iterator<Item = &Definition> {
        self.definitions.iter().filter(|definition| *definition.location.file == *self.path)
    }

    /// What was taken for granted in this header or its includes.
    pub fn assumptions(&self) -> &BTreeSet<Assumption> {
        &self.assumptions
    }

    /// Every file that was read, the header first.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The structs that the file hands to a kernel with a call such as `REGISTER_TILING_DEFAULT`,
    /// in order. They may be defined elsewhere.
    pub fn registered(&self) -> &[String] {
        &self.registered
    }

    /// The layout of one struct of the header or, failing that, of its includes. The name may be
    /// qualified, in part (`ops::Add`) or in full (`::Add`).
    ///
    /// # Errors
    ///
    /// If no struct or more than one has that name, or the struct was refused.
    pub fn find(&self, name: &str) -> Result<&Arc<Struct>, Error> {
        let is_named = |definition: &&Definition| match name.strip_prefix("::") {
            Some(full) => definition.qualified_name == full,
            None => (definition.qualified_name.strip_suffix(name))
                .is_some_and(|outer| outer.is_empty() || outer.ends_with("::")),
        };
        let mut found: Vec<_> = self.definitions().filter(is_named).collect();
        if found.is_empty() {
            found.extend(self.definitions.iter().filter(is_named));
        }
        let cause = match found[..] {
            [only] => return only.layout.as_ref().map_err(Error::clone),
            [] if self.definitions().next().is_none() => {
                format!("no struct `{name}`, nor any other")
            }
            [] => format!("no struct `{name}`; there is {}", qualified(self.definitions(), "")),
            _ => format!(
                "`{name}` is ambiguous; write one of {}",
                qualified(found.into_iter(), "::")
            ),
        };
        Err(Location::whole(&self.path).error(cause))
    }
}

fn qualified<'a>(definitions: impl Iterator<Item = &'a Definition>, prefix: &str) -> String {
    list(definitions.map(|definition| format!("{prefix}{}", definition.qualified_name)))
}

/// The first few names, for a message.
pub(crate) fn list(mut names: impl Iterator<Item = String>) -> String {
    let shown = Vec::from_iter(names.by_ref().take(8).map(|name| format!("`{name}`"))).join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// A name is defined twice when a file is included twice, or in both arms of an undecided
/// conditional. That is harmless only if the layouts agree.
fn merge_repeats(definitions: Vec<Definition>) -> Vec<Definition> {
    let mut merged: Vec<Definition> = Vec::new();
    let mut positions = HashMap::new();
    for mut next in definitions {
        let position = *positions.entry(next.qualified_name.clone()).or_insert(merged.len());
        let Some(first) = merged.get_mut(position) else {
            merged.push(next);
            continue;
        };
        first.layout = match (&first.layout, &next.layout) {
            (Ok(a), Ok(b)) if !crate::compare(a, b).is_empty() => Err(next.location.error(format!(
                "`{}` is defined differently at {}; if a conditional chooses, settle it with -D or -U",
                next.name, first.location
            ))),
            (Ok(_), Err(refusal)) => Err(refusal.clone()),
            (kept, _) => kept.clone(),
        };
        if first.location.file != next.location.file {
            next.layout = first.layout.clone();
            positions.insert(next.qualified_name.clone(), merged.len());
            merged.push(next);
        }
    }
    merged
}
