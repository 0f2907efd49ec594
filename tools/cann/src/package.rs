//! Turns an operator crate into a package that CANN loads.
//!
//! The C++ is the same for every crate: it asks the Rust archive for its operators when the library
//! is loaded. So the two cannot disagree, and a copy of the C++ in another build stays valid for
//! later versions of this crate.

mod archive;
mod check;
mod error;
mod folders;
mod install;
mod probe;
mod program;
mod search;
mod sources;
mod toolkit;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use archive::Archive;
pub use check::{Candidate, Check, Choice, Report};
pub use error::Error;
use error::Fault;
use install::{Destination, Occupant};
pub use probe::Language;
use program::run;
pub use search::Loader;
pub use sources::write_sources;
use toolkit::Toolkit;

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
    infer: bool,
}

/// What a [`Builder`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// The path of `libcust_opmaster_rt2.0.so`.
    pub library: PathBuf,
    /// The operators that the library registers, sorted.
    pub operators: Vec<String>,
    /// The other operators of a package that was [built into](Builder::build_into), sorted. They
    /// keep their tilings.
    pub kept: Vec<String>,
    /// A line for each thing that may surprise, such as an operator whose structs cannot be
    /// registered for the kernel compiler.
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

    /// Also registers each operator's rules as its `InferShape` and `InferDataType`.
    pub fn infer(mut self, infer: bool) -> Self {
        self.infer = infer;
        self
    }

    /// Writes the library and its symlink under `directory`, in place of any that are there. After
    /// a failed compilation the directory is as it was.
    ///
    /// # Errors
    ///
    /// If there is no toolkit, a compiler fails, the crate's operators cannot be registered, a file
    /// cannot be written, or the package has been [built into](Self::build_into).
    pub fn build(&self, directory: impl AsRef<Path>) -> Result<Package, Error> {
        let toolkit = Toolkit::find(self.toolkit.as_deref())?;
        let destination = Destination::new(directory.as_ref());
        let (library, occupant) = (destination.library(), destination.occupant()?);
        if occupant == Occupant::Front {
            return Err(Error(Fault::WouldDropTilings { library }));
        }
        let scratch = probe::scratch()?;
        let mut linked = self.link(&toolkit, scratch.path())?;
        destination.replace(&linked.library)?;
        if occupant == Occupant::Other {
            let warning = "any C++ tilings of the library that was there are gone";
            linked.warnings.push(format!("{warning}; `--into` would have kept them"));
        }
        Ok(Package { library, ..linked })
    }

    /// Puts the crate's tilings into an installed package, whose other operators keep theirs. A
    /// later call replaces the Rust tilings of an earlier one.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build). Also if the package has no tiling library, or that library
    /// or the new one cannot be loaded. The package then works as it did.
    pub fn build_into(&self, package: impl AsRef<Path>) -> Result<Package, Error> {
        let toolkit = Toolkit::find(self.toolkit.as_deref())?;
        let destination = Destination::new(package.as_ref());
        let library = destination.library();
        if !library.is_file() {
            return Err(Error(Fault::NotAPackage { library }));
        }
        let scratch = probe::scratch()?;
        let mut linked = self.link(&toolkit, scratch.path())?;
        let mut kept = destination.insert(&linked.library, &toolkit, &self.cxx_flags)?;
        for added in linked.operators.iter().filter(|operator| !kept.contains(operator)) {
            let warning = "the package had no tiling for it, so it may have no kernel either";
            linked.warnings.push(format!("{added}: {warning}"));
        }
        kept.retain(|operator| !linked.operators.contains(operator));
        Ok(Package { library, kept, ..linked })
    }

    /// Builds the library in `scratch`.
    fn link(&self, toolkit: &Toolkit, scratch: &Path) -> Result<Package, Error> {
        let archive =
            Archive::build(self.profile.as_deref().unwrap_or("release"), &self.cargo_args)?;
        sources::write_cpp(scratch)?;
        let listing = archive.list(scratch, &self.cxx_flags)?;

        let library = scratch.join(folders::LIBRARY);
        run(toolkit
            .compiler("-O2", &self.cxx_flags)
            .args(self.infer.then_some("-DTILING_BRIDGE_INFER"))
            .arg("-shared")
            .arg(scratch.join(sources::BRIDGE))
            .args(sources::link_flags(&archive.path))
            .args(&archive.native_libraries)
            .arg("-o")
            .arg(&library))?;

        let listed = || listing.lines().filter_map(|line| line.split_once('\t'));
        let warned = listed().filter(|(_, warning)| !warning.is_empty());
        Ok(Package {
            library,
            operators: listed().map(|(name, _)| name.to_owned()).collect(),
            kept: Vec::new(),
            warnings: warned.map(|(name, warning)| format!("{name}: {warning}")).collect(),
        })
    }
}
