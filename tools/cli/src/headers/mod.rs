//! What the commands that read C++ headers share.

pub(crate) mod helpers;
pub(crate) mod interface;
pub(crate) mod registered;
pub(crate) mod tree;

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

    /// The options of a macro that compare its item with `file`, read in this way.
    pub(crate) fn as_matches(&self, file: &Path) -> Vec<String> {
        // A macro's paths start from its crate. Anywhere else, only a whole path is sure to hold.
        let is_in_crate = Path::new("Cargo.toml").is_file() && Path::new("src").is_dir();
        let path = |path: &Path| {
            let whole = std::path::absolute(path).ok().filter(|_| !is_in_crate);
            whole.as_deref().unwrap_or(path).to_string_lossy().into_owned()
        };
        let paths = |paths: &[PathBuf]| Vec::from_iter(paths.iter().map(|it| path(it)));
        let lists = [
            ("include_dirs", &paths(&self.include_dirs)),
            ("force_includes", &paths(&self.force_includes)),
            ("defines", &self.defines),
            ("undefines", &self.undefines),
        ];
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        let lists = lists.map(|(option, list)| format!("{option} = {list:?}"));
        [format!("matches = {:?}", path(file))].into_iter().chain(lists).collect()
    }
}

/// Whether an argument means a file or directory, and not a registered operator or struct.
pub(crate) fn is_path(argument: &Path) -> bool {
    argument.exists() || !is_name(argument)
}

/// Whether an argument could be the name of a registered operator or struct.
pub(crate) fn is_name(argument: &Path) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    argument.to_str().is_some_and(|name| name.chars().all(is_plain))
}

pub(crate) fn is_header(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["h", "hh", "hpp", "hxx"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub(crate) fn is_source(path: &Path) -> bool {
    is_header(path) || path.extension().is_some_and(|it| it == "cpp" || it == "cc" || it == "asc")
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
        let selection = Self::find(path, names, &options.reader()?)?;
        let is_empty = selection.structs.is_empty() && selection.refusals.is_empty();
        if is_empty { Err(Self::nothing_in(path)) } else { Ok(selection) }
    }

    pub(crate) fn nothing_in(path: &Path) -> Error {
        Error::in_file(
            path,
            "defines no struct for a kernel; name one of its includes' with --struct",
        )
    }

    /// Like [`read`](Self::read), but a header without structs is no error.
    pub(crate) fn find(path: &Path, names: &[String], reader: &Reader) -> Result<Self> {
        let header = reader.read(path)?;
        let found: Vec<_> = if names.is_empty() {
            let (data, helpers) = helpers::sort(&header);
            helpers::note(helpers);
            data.into_iter().map(|d| d.layout.clone().map_err(|why| refusal(d, &why))).collect()
        } else {
            let find = |name| {
                header.find(name).cloned().map_err(|why| format!("cannot read `{name}`: {why}"))
            };
            names.iter().map(String::as_str).map(find).collect()
        };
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
