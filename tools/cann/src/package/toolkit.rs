//! The installed CANN toolkit.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::error::{Error, Fault};
use super::program::compiler;
use super::sources::COMPILE_FLAGS;

pub(super) struct Toolkit {
    pub(super) directory: PathBuf,
}

impl Toolkit {
    /// The one given, or else the one at `ASCEND_HOME_PATH`.
    pub(super) fn find(given: Option<&Path>) -> Result<Self, Error> {
        let directory = given.map(Path::to_owned).or(variable("ASCEND_HOME_PATH").map(Into::into));
        let directory = directory.ok_or(Error(Fault::NoToolkit))?;
        for missing in ["include/register/op_impl_registry.h", "lib64/librt2_registry.a"] {
            if !directory.join(missing).is_file() {
                return Err(Error(Fault::NotAToolkit { directory, missing }));
            }
        }
        Ok(Self { directory })
    }

    pub(super) fn libraries(&self) -> PathBuf {
        self.directory.join("lib64")
    }

    /// The C++ compiler, set up for this toolkit. `flags` come after ours, and so override them.
    pub(super) fn compiler(&self, optimisation: &str, flags: &[OsString]) -> Command {
        let mut command = compiler();
        command.arg(optimisation).args(COMPILE_FLAGS).args(flags);
        command.arg("-isystem").arg(self.directory.join("include")).arg("-L").arg(self.libraries());
        command
    }
}

/// An environment variable, unless it is unset or empty.
pub(super) fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}
