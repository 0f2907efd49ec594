//! Why a package could not be built or checked.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a package could not be built or checked. It displays the cause, with whatever a compiler said.
#[derive(Debug)]
pub struct Error(pub(super) Fault);

#[derive(Debug)]
pub(super) enum Fault {
    NoToolkit,
    NotAToolkit { directory: PathBuf, missing: &'static str },
    NotExported,
    NotAPackage { library: PathBuf },
    WouldDropTilings { library: PathBuf },
    Unloadable { library: PathBuf, reason: String },
    Unregistrable { reason: String },
    Failed { program: String, diagnostics: String },
    Io { path: PathBuf, cause: io::Error },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Fault::NoToolkit => f.write_str(
                "no CANN toolkit: ASCEND_HOME_PATH is not set (the toolkit's set_env.sh sets it)",
            ),
            Fault::NotAToolkit { directory, missing } => {
                write!(f, "no CANN toolkit in {}: it has no {missing}", directory.display())
            }
            Fault::NotExported => f.write_str(
                "the crate exports nothing: add `tiling_cann::export!();` to its lib.rs",
            ),
            Fault::NotAPackage { library } => write!(
                f,
                "there is no {}; name the folder of an installed package, which holds `op_impl`",
                library.display()
            ),
            Fault::WouldDropTilings { library } => write!(
                f,
                "{} also serves the package's own tilings; use `--into` again to keep them",
                library.display()
            ),
            Fault::Unloadable { library, reason } => {
                write!(f, "cannot load {}: {}", library.display(), reason.trim_end())
            }
            Fault::Unregistrable { reason } => {
                write!(f, "cannot register the crate's operators: {reason}")
            }
            Fault::Failed { program, diagnostics } => {
                f.write_str(format!("`{program}` failed\n{diagnostics}").trim_end())
            }
            Fault::Io { path, cause } => write!(f, "{}: {cause}", path.display()),
        }
    }
}

impl std::error::Error for Error {}

pub(super) trait Context<T> {
    /// `path` is the file that was being written, or the program that was being started.
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T> Context<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error(Fault::Io { path: path.to_owned(), cause }))
    }
}
