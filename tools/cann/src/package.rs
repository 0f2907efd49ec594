//! Turns an operator crate into a package that CANN loads.
//!
//! The C++ is the same for every crate: it asks the Rust archive for its operators when the library
//! is loaded. So the two cannot disagree, and a copy of the C++ in another build stays valid for
//! later versions of this crate.

mod archive;
mod error;
mod program;
mod sources;

use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use archive::Archive;
pub use error::Error;
use error::{Context, Fault};
use program::{compiler, run};
pub use sources::write_sources;

const TILING_DIR: &str = "op_impl/ai_core/tbe/op_tiling";
const LIBRARY: &str = "libcust_opmaster_rt2.0.so";
const SYMLINK: &str = "liboptiling.so";

/// Builds a crate that calls [`export!`](crate::export) into a custom operator package.
///
/// The compiler is `$CXX`, else `c++`. The library is for the architecture of this machine.
///
/// ```no_run
/// let package = tiling_cann::package::Builder::new().cargo_args(["-p", "my-ops"]).build("my_ops")?;
/// println!("{}", package.library.display());
/// # Ok::<(), tiling_cann::package::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    toolkit: Option<PathBuf>,
    profile: Option<String>,
    cargo_args: Vec<OsString>,
    cxx_flags: Vec<OsString>,
}

/// What [`Builder::build`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// The path of `libcust_opmaster_rt2.0.so`.
    pub library: PathBuf,
    /// The operators that the library registers, sorted.
    pub operators: Vec<String>,
    /// One line for each operator whose structs cannot be registered for the kernel compiler.
    pub warnings: Vec<String>,
}

impl Builder {
    /// A release build of the crate in the current directory, with the toolkit at `ASCEND_HOME_PATH`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses the toolkit in this directory instead of `ASCEND_HOME_PATH`.
    pub fn toolkit(mut self, directory: impl Into<PathBuf>) -> Self {
        self.toolkit = Some(directory.into());
        self
    }

    /// Uses this Cargo profile instead of `release`.
    pub fn profile(mut self, name: impl Into<String>) -> Self {
        self.profile = Some(name.into());
        self
    }

    /// Adds arguments for `cargo rustc`, such as `-p` or `--features`.
    pub fn cargo_args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.cargo_args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Adds flags for the C++ compiler. They come after ours, and so override them.
    pub fn cxx_flags(mut self, flags: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.cxx_flags.extend(flags.into_iter().map(Into::into));
        self
    }

    /// Writes the library and its symlink under `directory`, which can then be listed in
    /// `ASCEND_CUSTOM_OPP_PATH`. After a failed compilation the directory is as it was.
    ///
    /// # Errors
    ///
    /// If there is no toolkit, a compiler fails, the crate's operators cannot be registered, or a
    /// file cannot be written.
    pub fn build(&self, directory: impl AsRef<Path>) -> Result<Package, Error> {
        let toolkit = self.find_toolkit()?;
        let archive =
            Archive::build(self.profile.as_deref().unwrap_or("release"), &self.cargo_args)?;
        let scratch = tempfile::tempdir().at(&env::temp_dir())?;
        let scratch = scratch.path();
        sources::write_cpp(scratch)?;
        let listing = archive.list(scratch, &self.cxx_flags)?;

        let linked = scratch.join(LIBRARY);
        run(compiler()
            .args(["-shared", "-O2"])
            .args(sources::COMPILE_FLAGS)
            .args(&self.cxx_flags)
            .arg("-isystem")
            .arg(toolkit.join("include"))
            .arg(scratch.join(sources::BRIDGE))
            .arg("-L")
            .arg(toolkit.join("lib64"))
            .args(sources::link_flags(&archive.path))
            .args(&archive.native_libraries)
            .arg("-o")
            .arg(&linked))?;

        let listed = || listing.lines().filter_map(|line| line.split_once('\t'));
        let warned = listed().filter(|(_, warning)| !warning.is_empty());
        Ok(Package {
            library: install(&linked, directory.as_ref())?,
            operators: listed().map(|(name, _)| name.to_owned()).collect(),
            warnings: warned.map(|(name, warning)| format!("{name}: {warning}")).collect(),
        })
    }

    fn find_toolkit(&self) -> Result<PathBuf, Error> {
        let from_env = || env::var_os("ASCEND_HOME_PATH").filter(|path| !path.is_empty());
        let toolkit = self.toolkit.clone().or_else(|| from_env().map(PathBuf::from));
        let toolkit = toolkit.ok_or(Error(Fault::NoToolkit))?;
        for missing in ["include/register/op_impl_registry.h", "lib64/librt2_registry.a"] {
            if !toolkit.join(missing).is_file() {
                return Err(Error(Fault::NotAToolkit { directory: toolkit, missing }));
            }
        }
        Ok(toolkit)
    }
}

/// Both files arrive by renaming, so a process that has the old library mapped keeps it whole.
fn install(linked: &Path, package: &Path) -> Result<PathBuf, Error> {
    let tiling_dir = package.join(TILING_DIR);
    let lib_dir = Path::new("lib/linux").join(env::consts::ARCH);
    let (library, link) = (tiling_dir.join(&lib_dir).join(LIBRARY), tiling_dir.join(SYMLINK));
    fs::create_dir_all(tiling_dir.join(&lib_dir)).at(&tiling_dir)?;

    let staging = tempfile::tempdir_in(&tiling_dir).at(&tiling_dir)?;
    let (new_library, new_link) = (staging.path().join(LIBRARY), staging.path().join(SYMLINK));
    fs::copy(linked, &new_library).at(&library)?;
    symlink(lib_dir.join(LIBRARY), &new_link).at(&link)?;
    fs::rename(new_library, &library).at(&library)?;
    fs::rename(new_link, &link).at(&link)?;
    Ok(library)
}
