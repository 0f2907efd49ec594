//! Why a package could not be built.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, io};

/// Why a package could not be built.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// No toolkit was given, and `ASCEND_HOME_PATH` is not set.
    NoToolkit,
    /// The toolkit's directory lacks a file that the bridge needs.
    NotAToolkit {
        /// The directory that was given.
        directory: PathBuf,
        /// The file, relative to it.
        missing: &'static str,
    },
    /// The crate does not call [`export!`](crate::export).
    NotExported,
    /// The crate's operators cannot be registered, for this reason.
    Operators(String),
    /// Cargo or the C++ compiler failed.
    Failed {
        /// Its name.
        program: String,
        /// What it said.
        diagnostics: String,
    },
    /// A file could not be written, or a program could not be started.
    Io {
        /// The file or program.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoToolkit => f.write_str(
                "no CANN toolkit: ASCEND_HOME_PATH is not set (the toolkit's set_env.sh sets it)",
            ),
            Self::NotAToolkit { directory, missing } => {
                write!(f, "no CANN toolkit in {}: it has no {missing}", directory.display())
            }
            Self::NotExported => f.write_str(
                "the crate exports nothing: add `tiling_cann::export!();` to its lib.rs",
            ),
            Self::Operators(reason) => write!(f, "cannot register the crate's operators: {reason}"),
            Self::Failed { program, diagnostics } => {
                write!(f, "`{program}` failed\n{}", diagnostics.trim_end())
            }
            Self::Io { path, cause } => write!(f, "{}: {cause}", path.display()),
        }
    }
}

impl std::error::Error for Error {}

pub(super) trait Context<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T> Context<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::Io { path: path.to_owned(), cause })
    }
}

/// Runs the command to its end, and returns its standard output.
pub(super) fn run(command: &mut Command) -> Result<String, Error> {
    let output = command.output().at(command.get_program().as_ref())?;
    if !output.status.success() {
        return Err(Error::Failed {
            program: command.get_program().to_string_lossy().into_owned(),
            diagnostics: String::from_utf8_lossy(&output.stderr).into_owned(),
        });
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
