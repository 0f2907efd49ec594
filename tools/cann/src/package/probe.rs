//! Asks tiling libraries what they register. They are foreign code, so a child process loads them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::error::{Context, Error, Fault};
use super::program::run;
use super::toolkit::{Toolkit, variable};

/// For each operator, the probe's words for the functions that a library has for it.
pub(super) type Table = BTreeMap<String, Vec<String>>;

/// The language of the tiling among such words, if there is one.
pub(super) fn tiling(functions: &[String]) -> Option<Language> {
    functions.iter().find_map(|word| match word.as_str() {
        "Rust" => Some(Language::Rust),
        "C++" => Some(Language::Cpp),
        _ => None,
    })
}

/// What a tiling is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// It was registered by the bridge.
    Rust,
    /// It was registered in any other way.
    Cpp,
}

impl std::fmt::Display for Language {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(if *self == Self::Rust { "Rust" } else { "C++" })
    }
}

/// Writes one of the C++ programs that read libraries' tables, with the header that they share.
pub(super) fn write_source(path: &Path, text: &str) -> Result<(), Error> {
    let header = path.with_file_name("table.h");
    fs::write(&header, include_str!("../../loader/table.h")).at(&header)?;
    fs::write(path, text).at(path)
}

pub(super) struct Probe {
    program: PathBuf,
    library_path: OsString,
}

impl Probe {
    /// The size of a table's entries differs between releases, so this is built for each toolkit.
    pub(super) fn build(
        toolkit: &Toolkit,
        cxx_flags: &[OsString],
        scratch: &Path,
    ) -> Result<Self, Error> {
        let (source, program) = (scratch.join("probe.cpp"), scratch.join("probe"));
        write_source(&source, include_str!("../../loader/probe.cpp"))?;
        let mut library_path = variable("LD_LIBRARY_PATH").unwrap_or_default();
        if !library_path.is_empty() {
            library_path.push(":");
        }
        library_path.push(toolkit.libraries());
        let mut compiler = toolkit.compiler("-O0", cxx_flags);
        compiler.arg(source).args(["-lregister", "-lmetadef", "-ldl", "-o"]).arg(&program);
        run(compiler.env("LD_LIBRARY_PATH", &library_path))?;
        Ok(Self { program, library_path })
    }

    /// Loads the libraries in order into one process. Each gives its table, or why it has none.
    pub(super) fn load(&self, libraries: &[PathBuf]) -> Result<Vec<Result<Table, String>>, Error> {
        let report = self.program.with_extension("report");
        fs::write(&report, "").at(&report)?;
        let mut command = Command::new(&self.program);
        command.env("LD_LIBRARY_PATH", &self.library_path).arg(&report).args(libraries);
        let outcome = command.output().at(&self.program)?;

        let mut tables = Vec::new();
        for line in String::from_utf8_lossy(&fs::read(&report).at(&report)?).lines() {
            match (line.split_once(' '), tables.last_mut()) {
                (Some(("fault", text)), Some(last)) => *last = Err(text.to_owned()),
                (Some(("op", words)), Some(Ok(table))) => {
                    let mut words = words.split(' ').map(str::to_owned);
                    Table::insert(table, words.next().unwrap_or_default(), words.collect());
                }
                _ if line == "library" => tables.push(Ok(Table::new())),
                _ => {}
            }
        }
        if outcome.status.success() {
            return Ok(tables);
        }
        let last = tables.len().checked_sub(1).and_then(|last| libraries.get(last));
        Err(Error(Fault::Unloadable {
            library: last.cloned().unwrap_or_else(|| "the toolkit's libraries".into()),
            reason: format!(
                "the process that loaded it ended with {}\n{}",
                outcome.status,
                String::from_utf8_lossy(&outcome.stderr)
            ),
        }))
    }
}

/// A folder that is removed afterwards.
pub(super) fn scratch() -> Result<tempfile::TempDir, Error> {
    tempfile::tempdir().at(&env::temp_dir())
}
