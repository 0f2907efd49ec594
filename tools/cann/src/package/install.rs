//! Puts a linked library into a package: in the place of its tiling library, or in front of it.

use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::error::{Context, Error, Fault};
use super::folders::{self, LIBRARY, SYMLINK, TILING};
use super::probe::{self, Probe};
use super::program::run;
use super::toolkit::Toolkit;

/// The two libraries behind a front keep the name and the depth of CANN's own. Some libraries find
/// the toolkit by both, and the graph engine would load any that lay beside the front.
const RUST: &str = "rust";
const KEPT: &str = "kept";

/// What lies where CANN looks for a package's tilings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occupant {
    Nothing,
    Front,
    Bridge,
    Other,
}

pub(super) struct Destination {
    tiling_dir: PathBuf,
}

impl Destination {
    pub(super) fn new(package: &Path) -> Self {
        Self { tiling_dir: package.join(TILING) }
    }

    pub(super) fn library(&self) -> PathBuf {
        self.tiling_dir.join(folders::library("lib"))
    }

    pub(super) fn occupant(&self) -> Result<Occupant, Error> {
        let library = self.library();
        if !library.exists() {
            return Ok(Occupant::Nothing);
        }
        let bytes = fs::read(&library).at(&library)?;
        let names = |symbol: &str| memchr::memmem::find(&bytes, symbol.as_bytes()).is_some();
        Ok(match (names("TilingFrontIdentity"), names("TilingBridgeOwns")) {
            (true, _) => Occupant::Front,
            (_, true) => Occupant::Bridge,
            _ => Occupant::Other,
        })
    }

    /// Makes `linked` the package's tiling library.
    pub(super) fn replace(&self, linked: &Path) -> Result<(), Error> {
        self.place(&folders::library("lib"), |draft| fs::copy(linked, draft).map(drop))?;
        self.place(SYMLINK.as_ref(), |draft| symlink(folders::library("lib"), draft))
    }

    /// Puts `linked` in front of the package's library, and gives the operators that one tiles.
    pub(super) fn insert(
        &self,
        linked: &Path,
        toolkit: &Toolkit,
        cxx_flags: &[OsString],
    ) -> Result<Vec<String>, Error> {
        let scratch = probe::scratch()?;
        let probe = Probe::build(toolkit, cxx_flags, scratch.path())?;
        // Behind a front, the original is kept already. Any other library is a newer original.
        let is_first = self.occupant()? != Occupant::Front;
        let kept = self.tiling_dir.join(folders::library(KEPT));
        if is_first {
            self.place(&folders::library(KEPT), |draft| fs::copy(self.library(), draft).map(drop))?;
        }
        let libraries = [linked.to_owned(), kept];
        let prepared = tiled_by_last(&probe, &libraries).and_then(|theirs| {
            Ok((theirs, link_front(&libraries, toolkit, cxx_flags, scratch.path())?))
        });
        if prepared.is_err() && is_first {
            let folder = self.tiling_dir.join(KEPT);
            fs::remove_dir_all(&folder).at(&folder)?;
        }
        let (theirs, front) = prepared?;
        self.place(&folders::library(RUST), |draft| fs::copy(linked, draft).map(drop))?;
        self.replace(&front)?;
        Ok(theirs)
    }

    /// A file arrives by renaming, so a process that has the old one mapped keeps it whole.
    fn place(
        &self,
        relative: &Path,
        make: impl FnOnce(&Path) -> std::io::Result<()>,
    ) -> Result<(), Error> {
        let path = self.tiling_dir.join(relative);
        let folder = path.parent().unwrap_or(&self.tiling_dir);
        fs::create_dir_all(folder).at(folder)?;
        let staging = tempfile::tempdir_in(folder).at(folder)?;
        let draft = staging.path().join(LIBRARY);
        make(&draft).and_then(|()| fs::rename(&draft, &path)).at(&path)
    }
}

/// Also shows that each library loads from where it now is, before CANN has to.
fn tiled_by_last(probe: &Probe, libraries: &[PathBuf]) -> Result<Vec<String>, Error> {
    let mut last = probe::Table::new();
    for (library, table) in libraries.iter().zip(probe.load(libraries)?) {
        let library = library.clone();
        last = table.map_err(|reason| Error(Fault::Unloadable { library, reason }))?;
    }
    last.retain(|_, functions| probe::tiling(functions).is_some());
    Ok(last.into_keys().collect())
}

fn link_front(
    behind: &[PathBuf],
    toolkit: &Toolkit,
    cxx_flags: &[OsString],
    scratch: &Path,
) -> Result<PathBuf, Error> {
    let (source, front) = (scratch.join("front.cpp"), scratch.join(LIBRARY));
    probe::write_source(&source, include_str!("../../loader/front.cpp"))?;
    let mut identity = DefaultHasher::new();
    for library in behind {
        identity.write(&fs::read(library).at(library)?);
    }
    let from_front = |top| Path::new("../../..").join(folders::library(top));
    run(toolkit
        .compiler("-O1", cxx_flags)
        .arg(format!("-DTILING_RUST_LIBRARY={:?}", from_front(RUST)))
        .arg(format!("-DTILING_KEPT_LIBRARY={:?}", from_front(KEPT)))
        .arg(format!("-DTILING_FRONT_IDENTITY={}ULL", identity.finish()))
        .arg("-shared")
        .arg(source)
        // CANN's Python side finds functions of libregister through this library's handle.
        .args(["-Wl,--no-as-needed", "-lregister", "-lmetadef", "-ldl", "-Wl,-z,nodelete", "-o"])
        .arg(&front))?;
    Ok(front)
}
