//! The operator crate as a static library.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;

use super::error::{Context, Error, Fault};
use super::program::{compiler, run};
use super::sources;

pub(super) struct Archive {
    pub(super) path: PathBuf,
    /// The `-l` flags that rustc asks for.
    pub(super) native_libraries: Vec<String>,
}

impl Archive {
    /// The crate type is chosen here, so that the crate's manifest needs no change.
    pub(super) fn build(profile: &str, cargo_args: &[OsString]) -> Result<Self, Error> {
        let cargo = PathBuf::from(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        let output = Command::new(&cargo)
            .args(["rustc", "--lib", "--crate-type=staticlib", "--message-format=json"])
            .args(["--profile", profile])
            .args(cargo_args)
            .args(["--", "--print=native-static-libs"])
            .stderr(Stdio::inherit())
            .output()
            .at(&cargo)?;

        let (mut path, mut native_libraries, mut diagnostics) = (None, Vec::new(), String::new());
        for line in output.stdout.split(|&byte| byte == b'\n') {
            let Ok(event) = serde_json::from_slice::<Value>(line) else { continue };
            let text = |pointer| event.pointer(pointer).and_then(Value::as_str).unwrap_or("");
            if let Some(flags) = text("/message/message").strip_prefix("native-static-libs:") {
                native_libraries = flags.split_whitespace().map(str::to_owned).collect();
            } else if text("/message/level") == "error" {
                diagnostics += text("/message/rendered");
            } else if text("/filenames/0").ends_with(".a") {
                path = Some(PathBuf::from(text("/filenames/0")));
            }
        }
        match path {
            Some(path) if output.status.success() => Ok(Self { path, native_libraries }),
            _ => Err(Error(Fault::Failed { program: "cargo rustc".into(), diagnostics })),
        }
    }

    /// Asks the archive itself, so that what would fail when CANN loads it fails the build instead.
    ///
    /// Each line has an operator's name, a tab, and any warning about it.
    pub(super) fn list(&self, scratch: &Path, cxx_flags: &[OsString]) -> Result<String, Error> {
        let (source, lister) = (scratch.join("list_operators.cpp"), scratch.join("list_operators"));
        fs::write(&source, include_str!("../../bridge/list_operators.cpp")).at(&source)?;
        let mut link = compiler();
        link.args(sources::COMPILE_FLAGS)
            .args(cxx_flags)
            .arg(source)
            .args(sources::archive_flags(&self.path));
        match run(link.args(&self.native_libraries).arg("-o").arg(&lister)) {
            Err(Error(Fault::Failed { diagnostics, .. }))
                if diagnostics.contains("tiling_v1_catalog") =>
            {
                return Err(Error(Fault::NotExported));
            }
            outcome => outcome?,
        };
        match run(&mut Command::new(lister)) {
            Err(Error(Fault::Failed { diagnostics: reason, .. })) => {
                Err(Error(Fault::Unregistrable { reason }))
            }
            listing => listing,
        }
    }
}
