//! Folders that are made once, and named for what they are made from.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::Error;

/// The folder for `contents`, which `fill` makes if the cache does not have it. Another process
/// sees all of it or nothing.
pub(super) fn folder<E: From<Error>>(
    kind: &str,
    contents: impl Hash,
    fill: impl FnOnce(&Path) -> Result<(), E>,
) -> Result<PathBuf, E> {
    let root = cache_folder().join("trace");
    let unusable = |error: io::Error| {
        Error::at(&root, format_args!("{error}; TILING_CACHE names another folder"))
    };
    let mut hasher = DefaultHasher::new();
    contents.hash(&mut hasher);
    fs::create_dir_all(&root).map_err(unusable)?;
    let folder =
        root.canonicalize().map_err(unusable)?.join(format!("{kind}-{:016x}", hasher.finish()));
    if !folder.is_dir() {
        let draft = tempfile::tempdir_in(&root).map_err(unusable)?;
        fill(draft.path())?;
        // It fails if another process has made the same folder meanwhile.
        fs::rename(draft.path(), &folder)
            .or_else(|error| if folder.is_dir() { Ok(()) } else { Err(unusable(error)) })?;
    }
    Ok(folder)
}

/// Where builds are kept: `$TILING_CACHE`, or else the folder `tiling` of the user's cache.
pub fn cache_folder() -> PathBuf {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = || variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    variable("TILING_CACHE").unwrap_or_else(|| shared().unwrap_or(".cache".into()).join("tiling"))
}
