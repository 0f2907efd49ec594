//! Finds the `BEGIN_TILING_DATA_DEF` structs of a C++ tiling.
//!
//! CANN's build asks the compiled tiling library for them. Here they are read from its sources: the
//! operator's own `op_host`, and if its struct is not registered there, those of its checkout.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiling_header::{Reader, Struct};
use walkdir::{DirEntry, WalkDir};

use super::source::{self, Source};
use super::{Options, siblings};
use crate::Invocation;

#[derive(Default)]
pub(super) struct Host {
    /// The struct that is registered under the operator's name.
    pub(super) default: Option<String>,
    /// Those that the kernel uses.
    pub(super) structs: BTreeMap<String, Arc<Struct>>,
}

impl Host {
    /// A struct that cannot be read is passed over: if the kernel needs it, the compiler says so.
    pub(super) fn find(
        source: &Source,
        kernel: &Path,
        options: &Options,
        invocation: &Invocation<'_>,
    ) -> Self {
        let own = siblings::kernel_folder(kernel).into_iter();
        let own = own.flat_map(|folder| [folder.with_file_name("op_host"), folder.to_owned()]);
        let mut searches = vec![Vec::from_iter(options.host_dirs.iter().cloned().chain(own))];
        let checkout = siblings::checkout(kernel);
        searches.extend(checkout.iter().map(|folder| vec![folder.to_path_buf()]));

        let mut reader = Reader::new();
        let include_dirs = options.include_dirs.iter().map(PathBuf::as_path).chain(checkout);
        include_dirs.fold(&mut reader, Reader::include_dir);
        let (mut host, mut files) = (Self::default(), Vec::new());
        for folders in searches {
            files.extend(sources(&folders, invocation.platform.is_regbase()));
            host.default = files.iter().find_map(|(_, text)| registered(text, invocation.operator));
            if host.default.as_ref().is_some_and(|name| {
                files.iter().any(|(_, text)| defined(text).any(|it| it == *name))
            }) {
                break;
            }
        }
        let uses_default = source.has("GET_TILING_DATA");
        for (file, text) in &files {
            for name in defined(text) {
                let is_used =
                    uses_default && host.default.as_ref() == Some(&name) || source.has(&name);
                if is_used && !host.structs.contains_key(&name) {
                    let layout = reader.read(file).ok().and_then(|it| it.find(&name).ok().cloned());
                    host.structs.extend(layout.map(|layout| (name, layout)));
                }
            }
        }
        host
    }
}

/// The files that define or register a struct, with their text. An operator may have a struct of
/// one name for each architecture, so those for this one come first.
fn sources(folders: &[PathBuf], is_arch35: bool) -> Vec<(PathBuf, String)> {
    let is_host = |entry: &DirEntry| {
        entry.depth() == 0
            || !["op_kernel", "op_api", "tests", "build", "target", ".git"]
                .iter()
                .any(|name| entry.file_name() == *name)
    };
    let walk = |folder| {
        WalkDir::new(folder).max_depth(6).sort_by_file_name().into_iter().filter_entry(is_host)
    };
    let is_source = |file: &PathBuf| {
        file.extension()
            .is_some_and(|it| ["h", "hpp", "cpp", "cc"].iter().any(|known| it == *known))
    };
    let files = folders.iter().flat_map(walk).flatten().map(DirEntry::into_path).filter(is_source);
    let texts = files.filter_map(|file| {
        Some((String::from_utf8_lossy(&fs::read(&file).ok()?).into_owned(), file))
    });
    let mut found = Vec::from_iter(
        texts.filter(|(text, _)| text.contains("_TILING_DATA_")).map(|(text, file)| (file, text)),
    );
    let says_arch35 = |part: &std::ffi::OsStr| {
        ["arch35", "regbase"].iter().any(|it| part.to_string_lossy().contains(it))
    };
    found.sort_by_key(|(file, _)| file.iter().rev().take(2).any(says_arch35) != is_arch35);
    found
}

fn defined(text: &str) -> impl Iterator<Item = String> {
    source::calls(text, "BEGIN_TILING_DATA_DEF")
}

fn registered(text: &str, operator: &str) -> Option<String> {
    source::calls(text, "REGISTER_TILING_DATA_CLASS").find_map(|call| {
        let (name, structure) = call.split_once(',')?;
        (name.trim() == operator).then(|| structure.trim().to_owned())
    })
}
