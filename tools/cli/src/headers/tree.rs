//! The files under a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// The files that are `wanted`, by name, leaving out hidden ones and folders that it does not
/// `enter`. Links are followed, but each folder is read once.
pub(crate) fn files(
    root: &Path,
    enter: impl Fn(&str) -> bool,
    wanted: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    let mut seen = HashSet::new();
    let is_shown = move |entry: &DirEntry| {
        let (name, is_root) = (entry.file_name().to_string_lossy(), entry.depth() == 0);
        let mut is_new_folder =
            || (is_root || enter(&name)) && seen.insert(entry.path().canonicalize().ok());
        (is_root || !name.starts_with('.')) && (!entry.file_type().is_dir() || is_new_folder())
    };
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    entries.filter_entry(is_shown).filter_map(move |entry| match entry {
        Ok(entry) => {
            (entry.file_type().is_file() && wanted(entry.path())).then(|| Ok(entry.into_path()))
        }
        Err(error) if error.loop_ancestor().is_some() => None,
        // A link to nothing loses nothing, unless it has the name of a wanted file.
        Err(error) if error.path().is_some_and(|path| !path.exists() && !wanted(path)) => None,
        Err(error) => Some(Err(error)),
    })
}
