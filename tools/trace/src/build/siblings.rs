//! Includes such as `../inc/platform.h` and `../other_op/common.h`.
//!
//! CANN installs the `op_kernel` folders of all operators side by side, each under its operator's
//! name, and kernels include each other as they lie there. Links imitate that for a checkout.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::cache;
use crate::Result;
use crate::error::At;

/// The `op_kernel` folder that `file` is in.
pub(super) fn kernel_folder(file: &Path) -> Option<&Path> {
    file.ancestors().find(|folder| folder.ends_with("op_kernel"))
}

/// An operator often has `op.cpp` for the classic cores and `op_apt.cpp` for arch35. Either name
/// stands for the pair, so that one run can take cases for both.
pub(super) fn for_architecture(file: &Path, is_arch35: bool) -> PathBuf {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let classic = stem.strip_suffix("_apt").unwrap_or(&stem);
    let twin = file.with_file_name(format!("{classic}{}.cpp", if is_arch35 { "_apt" } else { "" }));
    if twin.is_file() { twin } else { file.to_owned() }
}

/// The folders above the kernel's operator that may hold others, from the nearest: its category,
/// and up to two more within the same repository.
pub(super) fn checkout(file: &Path) -> Vec<&Path> {
    let above =
        Vec::from_iter(kernel_folder(file).into_iter().flat_map(Path::ancestors).skip(1).take(4));
    let root = above.iter().position(|folder| folder.join(".git").exists());
    let root =
        root.or_else(|| above.iter().rposition(|folder| folder.join("CMakeLists.txt").exists()));
    above.into_iter().take(root.unwrap_or(0).max(1) + 1).skip(1).collect()
}

pub(super) fn include_dirs(file: &Path) -> Result<Vec<PathBuf>> {
    let mut links = BTreeMap::<OsString, PathBuf>::new();
    for (above, depth) in checkout(file).into_iter().zip([1, 2, 2]) {
        let operators = WalkDir::new(above).min_depth(depth).max_depth(depth).sort_by_file_name();
        let operators = operators.into_iter().flatten().map(walkdir::DirEntry::into_path);
        for operator in operators.filter(|operator| operator.join("op_kernel").is_dir()) {
            links
                .entry(operator.file_name().unwrap_or_default().into())
                .or_insert(operator.join("op_kernel"));
        }
    }
    if links.is_empty() {
        return Ok(Vec::new());
    }
    let tree = cache::folder("siblings", &links, |draft| {
        fs::create_dir_all(draft.join(".here/arch")).at(draft)?;
        links.iter().try_for_each(|(name, folder)| symlink(folder, draft.join(name)).at(draft))
    })?;
    Ok(vec![tree.join(".here"), tree.join(".here/arch"), tree])
}
