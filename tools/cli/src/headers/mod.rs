//! What the commands that read C++ headers share.

pub(crate) mod interface;
pub(crate) mod registered;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiling_header::{Definition, Reader, Struct};

use crate::error::{Error, Outcome, Result};

impl From<tiling_header::Error> for Error {
    fn from(error: tiling_header::Error) -> Self {
        Self::invalid(error)
    }
}

/// What a compiler would be told.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading headers")]
pub(crate) struct ReadOptions {
    /// Search this directory for includes
    #[arg(short = 'I', long = "include-dir", value_name = "DIR")]
    pub(crate) include_dirs: Vec<PathBuf>,
    /// Read this file before each header
    #[arg(long = "include", value_name = "FILE")]
    pub(crate) force_includes: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    pub(crate) defines: Vec<String>,
    /// State that a macro is not defined
    #[arg(short = 'U', long = "undefine", value_name = "NAME")]
    pub(crate) undefines: Vec<String>,
}

impl ReadOptions {
    pub(crate) fn reader(&self) -> Result<Reader> {
        let mut reader = Reader::new();
        for dir in &self.include_dirs {
            if !dir.is_dir() {
                return Err(Error::in_file(dir, "no such directory"));
            }
            reader.include_dir(dir);
        }
        self.force_includes.iter().fold(&mut reader, Reader::force_include);
        self.defines.iter().fold(&mut reader, |reader, text| reader.define(text));
        self.undefines.iter().fold(&mut reader, |reader, name| reader.undefine(name));
        Ok(reader)
    }
}

/// Whether an argument means a file or directory, and not a registered operator or struct.
pub(crate) fn is_path(argument: &Path) -> bool {
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    argument.exists() || !argument.to_str().is_some_and(is_name)
}

pub(crate) fn refusal(definition: &Definition, why: &tiling_header::Error) -> String {
    format!("cannot read `{}`: {why}", definition.qualified_name)
}

/// The structs of a header that could be read, and a message for each of the others.
pub(crate) struct Selection {
    pub(crate) structs: Vec<Arc<Struct>>,
    pub(crate) refusals: Vec<String>,
}

impl Selection {
    /// Without `names`, all of the header's own structs.
    pub(crate) fn read(path: &Path, names: &[String], options: &ReadOptions) -> Result<Self> {
        let header = options.reader()?.read(path)?;
        let found: Vec<_> = if names.is_empty() {
            header.definitions().map(|d| d.layout.clone().map_err(|why| refusal(d, &why))).collect()
        } else {
            let find = |name| {
                header.find(name).cloned().map_err(|why| format!("cannot read `{name}`: {why}"))
            };
            names.iter().map(String::as_str).map(find).collect()
        };
        if found.is_empty() {
            return Err(Error::in_file(
                path,
                "defines no struct; name one of its includes' with --struct",
            ));
        }
        let structs = found.iter().flatten().cloned().collect();
        Ok(Self { structs, refusals: found.into_iter().filter_map(Result::err).collect() })
    }
}

/// The status is 1 if there are refusals beside a result, and 2 without a result.
pub(crate) fn conclude(refusals: Vec<String>, has_result: bool) -> Result<Outcome> {
    match (refusals.is_empty(), has_result) {
        (true, _) => Ok(Outcome::Success),
        (false, true) => Err(Error::Refused(one_per_line(refusals))),
        (false, false) => Err(Error::Invalid(one_per_line(refusals))),
    }
}

/// Several errors as the message of one.
pub(crate) fn one_per_line(errors: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(errors).join("\nerror: ")
}
