//! The order in which each of CANN's loaders opens tiling libraries.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use super::folders::{self, SYMLINK, TBE, TILING, for_this_machine};

const BUILT_IN: &str = "built-in";

/// A part of CANN that opens tiling libraries. Each searches in an order of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loader {
    /// The single-operator API that CANN generates for a custom operator.
    Aclnn,
    /// The graph engine. `aclnnInit` and the built-in operators' API use it too.
    Graph,
    /// The kernel compiler.
    Compiler,
}

impl Loader {
    pub(super) const ALL: [Self; 3] = [Self::Aclnn, Self::Graph, Self::Compiler];
}

impl fmt::Display for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Aclnn => "aclnn",
            Self::Graph => "graph",
            Self::Compiler => "compiler",
        })
    }
}

pub(super) struct Search {
    /// The entries of `ASCEND_CUSTOM_OPP_PATH`.
    pub(super) custom: Vec<PathBuf>,
    /// `ASCEND_OPP_PATH`.
    opp: PathBuf,
}

impl Search {
    pub(super) fn new(custom: &OsStr, opp: PathBuf) -> Self {
        let custom = env::split_paths(custom).filter(|path| !path.as_os_str().is_empty());
        Self { custom: custom.collect(), opp }
    }

    /// Whether it is a custom package's library of tilings, and not of prototypes.
    pub(super) fn has_custom_tilings(&self, library: &Path) -> bool {
        let is_in_tbe = library.ancestors().any(|folder| folder.ends_with(TBE));
        is_in_tbe && !library.starts_with(self.opp.join(BUILT_IN))
    }

    /// The libraries that `loader` opens. For each function, the first to have it wins.
    pub(super) fn libraries(&self, loader: Loader) -> Vec<PathBuf> {
        let packages = self.packages(loader);
        let of_each = |file: &Path| {
            let files = packages.iter().map(|package| package.join(TILING).join(file));
            files.filter(|file| file.exists()).chain(self.built_in_tilings()).collect()
        };
        match loader {
            Loader::Aclnn => of_each(&folders::library("lib")),
            Loader::Compiler => of_each(SYMLINK.as_ref()),
            Loader::Graph => self.graph_libraries(&packages),
        }
    }

    fn packages(&self, loader: Loader) -> Vec<PathBuf> {
        let vendors = self.opp.join("vendors");
        let config = fs::read(vendors.join("config.ini")).unwrap_or_default();
        let config = String::from_utf8_lossy(&config);
        let mut lines = config.lines();
        // aclnn looks for the line but keeps the spaces around a name. The others do the reverse.
        let (line, clean): (_, fn(&str) -> &str) = match loader {
            Loader::Aclnn => {
                (lines.find(|line| !line.starts_with('#') && line.contains("priority")), |it| it)
            }
            Loader::Graph | Loader::Compiler => (lines.next(), str::trim),
        };
        let names = line.and_then(|line| line.split_once('=')).map_or("", |(_, names)| names);
        let names = names.split(',').map(clean).filter(|name| !name.is_empty());
        self.custom.iter().cloned().chain(names.map(|name| vendors.join(name))).collect()
    }

    /// The graph engine lists every package's `op_proto` folder and then every tiling folder. It
    /// groups them by a name that it takes from the path, and loads one group after another. So a
    /// package can fall behind one that was named after it.
    fn graph_libraries(&self, packages: &[PathBuf]) -> Vec<PathBuf> {
        let listed = |folder: PathBuf| {
            folder.is_dir().then(|| (group_name(&folder), libraries_in(&folder, &[".so"])))
        };
        let protos = packages.iter().map(|package| for_this_machine(package.join("op_proto/lib")));
        let tilings = packages.iter().map(|package| {
            let master = for_this_machine(package.join(TBE).join("op_master/lib"));
            if master.exists() {
                master
            } else {
                for_this_machine(package.join(TILING).join("lib"))
            }
        });
        // The built-in prototypes have no tilings, but they fix the place of their group.
        let folders = (protos.filter_map(listed))
            .chain([(BUILT_IN.to_owned(), Vec::new())])
            .chain(tilings.filter_map(listed))
            .chain([(BUILT_IN.to_owned(), self.built_in_tilings())]);

        let mut groups: Vec<(String, Vec<PathBuf>)> = Vec::new();
        for (name, libraries) in folders {
            match groups.iter_mut().find(|(known, _)| *known == name) {
                Some((_, group)) => group.extend(libraries),
                None => groups.push((name, libraries)),
            }
        }
        groups.into_iter().flat_map(|(_, group)| legacy_last(group)).collect()
    }

    fn built_in_tilings(&self) -> Vec<PathBuf> {
        let tbe = self.opp.join(BUILT_IN).join(TBE);
        let split = libraries_in(&for_this_machine(tbe.join("op_host/lib")), &[".so"]);
        if !split.is_empty() {
            return legacy_last(split);
        }
        libraries_in(&for_this_machine(tbe.join("op_tiling/lib")), &["rt.so", "rt2.0.so"])
    }
}

/// A package outside a folder `vendors` is taken for a part of the built-in one.
fn group_name(folder: &Path) -> String {
    let path = folder.to_string_lossy();
    match path.split_once("vendors/") {
        Some((_, rest)) => rest.split('/').next().unwrap_or(rest).to_owned(),
        None if path.contains("custom/") => "custom".to_owned(),
        None => BUILT_IN.to_owned(),
    }
}

fn ends_with(path: &Path, suffix: &str) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(suffix.as_bytes())
}

/// By name. Like CANN, this passes over a folder that cannot be read.
fn libraries_in(folder: &Path, suffixes: &[&str]) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths
        .filter(|path| !path.is_dir() && suffixes.iter().any(|suffix| ends_with(path, suffix)))
        .collect();
    paths.sort();
    paths
}

fn legacy_last(mut libraries: Vec<PathBuf>) -> Vec<PathBuf> {
    libraries.sort_by_key(|library| ends_with(library, "_legacy.so"));
    libraries
}

#[cfg(test)]
mod tests;
