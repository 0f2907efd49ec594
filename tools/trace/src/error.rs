//! Why a kernel could not be traced at all.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

/// The result of a trace. What is wrong with the plan or the kernel is a finding, and no error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The operator refuses the call.
    Refused(tiling_core::Error),
    /// A file, a program or the kernel's entry is missing or does not fit. No call can be traced.
    Setup(String),
}

impl Error {
    pub(crate) fn at(path: &Path, cause: impl Display) -> Self {
        Self::Setup(format!("{}: {cause}", path.display()))
    }
}

impl From<tiling_core::Error> for Error {
    fn from(refusal: tiling_core::Error) -> Self {
        Self::Refused(refusal)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refusal) => refusal.fmt(f),
            Self::Setup(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

/// Names the file that an operation failed on.
pub(crate) trait At<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| Error::at(path.as_ref(), error))
    }
}
