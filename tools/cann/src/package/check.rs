//! Says which library CANN would take each operator's tiling from.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::error::Error;
use super::probe::{self, Language, Probe, Table};
use super::search::{Loader, Search};
use super::toolkit::{Toolkit, variable};

/// Follows CANN's search for tiling libraries, and loads them in a child process.
///
/// ```no_run
/// let report = tiling_cann::package::Check::new().operators(["GeluQuant"]).run()?;
/// assert!(report.findings.is_empty(), "{:?}", report.findings);
/// # Ok::<(), tiling_cann::package::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Check {
    toolkit: Option<PathBuf>,
    custom_opp_path: Option<OsString>,
    opp_path: Option<PathBuf>,
    operators: Vec<String>,
    cxx_flags: Vec<OsString>,
}

/// What [`Check::run`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// For each operator by name, one choice for each loader.
    pub choices: Vec<Choice>,
    /// Why a Rust tiling would not be the one that runs. It is empty if all is well.
    pub findings: Vec<String>,
    /// What is odd, but does not keep a Rust tiling from running.
    pub warnings: Vec<String>,
}

/// The tiling that one loader takes for one operator.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// The operator type.
    pub operator: String,
    /// The loader.
    pub loader: Loader,
    /// Every tiling that the loader finds for the operator. It takes the first.
    pub candidates: Vec<Candidate>,
}

/// A library's tiling for an operator.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Candidate {
    /// The library, with symbolic links resolved.
    pub library: PathBuf,
    /// What the tiling is written in.
    pub language: Language,
}

struct Library {
    path: PathBuf,
    is_custom: bool,
    table: Table,
}

impl Check {
    /// A check of what the environment sets: `ASCEND_HOME_PATH`, `ASCEND_CUSTOM_OPP_PATH` and
    /// `ASCEND_OPP_PATH`. It covers each operator that a custom package has a tiling for.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses the toolkit in this directory instead of `ASCEND_HOME_PATH`.
    pub fn toolkit(mut self, directory: impl Into<PathBuf>) -> Self {
        self.toolkit = Some(directory.into());
        self
    }

    /// Uses these packages, with colons between them, instead of `ASCEND_CUSTOM_OPP_PATH`.
    pub fn custom_opp_path(mut self, packages: impl Into<OsString>) -> Self {
        self.custom_opp_path = Some(packages.into());
        self
    }

    /// Uses this directory instead of `ASCEND_OPP_PATH`, whose own default is the toolkit's `opp`.
    pub fn opp_path(mut self, directory: impl Into<PathBuf>) -> Self {
        self.opp_path = Some(directory.into());
        self
    }

    /// Covers only these operators, and requires each to have a Rust tiling.
    pub fn operators(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.operators.extend(names.into_iter().map(Into::into));
        self
    }

    /// Adds flags for the program that loads the libraries, such as a sanitizer that they need.
    pub fn cxx_flags(mut self, flags: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.cxx_flags.extend(flags.into_iter().map(Into::into));
        self
    }

    /// Runs the check. Loading a library runs its code.
    ///
    /// # Errors
    ///
    /// If there is no toolkit, the C++ compiler fails, or a library crashes or hangs as it loads.
    pub fn run(&self) -> Result<Report, Error> {
        let toolkit = Toolkit::find(self.toolkit.as_deref())?;
        let custom = self.custom_opp_path.clone().or(variable("ASCEND_CUSTOM_OPP_PATH"));
        let opp = self.opp_path.clone().or(variable("ASCEND_OPP_PATH").map(Into::into));
        let opp = opp.unwrap_or_else(|| toolkit.directory.join("opp"));
        let search = Search::new(&custom.unwrap_or_default(), opp);
        let scratch = probe::scratch()?;
        let probe = Probe::build(&toolkit, &self.cxx_flags, scratch.path())?;

        let mut report = Report { choices: Vec::new(), findings: Vec::new(), warnings: Vec::new() };
        for absent in search.custom.iter().filter(|package| !package.is_dir()) {
            let warning = format!("ASCEND_CUSTOM_OPP_PATH names {}", absent.display());
            report.warnings.push(warning + ", which is no folder");
        }
        let mut loaded = Vec::new();
        for loader in Loader::ALL {
            loaded.push((loader, report.load(&probe, &search, loader)?));
        }

        let custom = || loaded.iter().flat_map(|it| &it.1).filter(|it| it.is_custom);
        let tiled = |wanted: fn(Language) -> bool| -> BTreeSet<&String> {
            let entries = custom().flat_map(|library| &library.table);
            entries.filter(|it| probe::tiling(it.1).is_some_and(wanted)).map(|it| it.0).collect()
        };
        let named: BTreeSet<_> = self.operators.iter().collect();
        let (covered, ours) = if named.is_empty() {
            (tiled(|_| true), tiled(|language| language == Language::Rust))
        } else {
            (named.clone(), named)
        };
        if ours.is_empty() {
            report.findings.push("no library that CANN would load has a Rust tiling".to_owned());
        }
        for operator in covered {
            for (loader, libraries) in &loaded {
                report.choose(operator, *loader, libraries, ours.contains(operator));
            }
        }
        Ok(report)
    }
}

impl Report {
    fn load(&mut self, probe: &Probe, search: &Search, by: Loader) -> Result<Vec<Library>, Error> {
        let paths = search.libraries(by);
        let mut libraries: Vec<Library> = Vec::new();
        for (opened, table) in paths.iter().zip(probe.load(&paths)?) {
            let (path, is_custom) = (resolved(opened), search.has_custom_tilings(opened));
            match table {
                // A package may be named twice.
                Ok(_) if libraries.iter().any(|library| library.path == path) => {}
                Ok(table) => libraries.push(Library { path, is_custom, table }),
                Err(reason) => {
                    // CANN goes on without it, and it may well be the one with the Rust tilings.
                    let list = if is_custom { &mut self.findings } else { &mut self.warnings };
                    // The reason starts with the path as it was opened, which differs by loader.
                    let reason = reason.trim_start_matches(&format!("{}: ", opened.display()));
                    add_once(list, format!("{} cannot be loaded: {reason}", path.display()));
                }
            }
        }
        Ok(libraries)
    }

    fn choose(&mut self, operator: &str, loader: Loader, libraries: &[Library], is_ours: bool) {
        let entries: Vec<_> =
            libraries.iter().filter_map(|it| Some((&it.path, it.table.get(operator)?))).collect();
        let candidates: Vec<_> = (entries.iter())
            .filter_map(|&(library, functions)| {
                Some(Candidate { library: library.clone(), language: probe::tiling(functions)? })
            })
            .collect();
        match candidates.first() {
            _ if !is_ours => {}
            None => self.findings.push(format!("{operator}: {loader} finds no tiling")),
            Some(Candidate { library, language: Language::Cpp }) => self.findings.push(format!(
                "{operator}: {loader} takes the C++ tiling in {}",
                library.display()
            )),
            Some(Candidate { library, language: Language::Rust }) => {
                // CANN takes each function on its own from the first library that has it.
                let (earlier, rest) =
                    entries.split_at(entries.iter().take_while(|it| it.0 != library).count());
                for function in rest[0].1 {
                    if let Some((other, _)) = earlier.iter().find(|it| it.1.contains(function)) {
                        let other = other.display();
                        self.warnings.push(format!(
                            "{operator}: {loader} takes {function} from {other}, and not from Rust"
                        ));
                    }
                }
            }
        }
        self.choices.push(Choice { operator: operator.to_owned(), loader, candidates });
    }
}

fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn add_once(list: &mut Vec<String>, line: String) {
    if !list.contains(&line) {
        list.push(line);
    }
}
