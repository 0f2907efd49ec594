//! Includes such as `../inc/platform.h` and `../other_op/common.h`.
//!
//! CANN installs the `op_kernel` folders of all operators side by side, each under its operator's
//! name, and kernels include each other as they lie there. Links imitate that for a checkout.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::cache;
use crate::Result;
use crate::error::At;

/// The `op_kernel` folder that `file` is in.
pub(super) fn kernel_folder(file: &Path) -> Option<&Path> {
    file.ancestors().find(|folder| folder.ends_with("op_kernel"))
}

pub(super) fn include_dirs(file: &Path) -> Result<Vec<PathBuf>> {
    let Some(own) = kernel_folder(file) else { return Ok(Vec::new()) };
    let mut links = BTreeMap::<OsString, PathBuf>::new();
    // An operator is in a category, and that in the checkout or in a folder of it. The nearest wins.
    for (above, depth) in own.ancestors().skip(2).zip([1, 2, 2]) {
        let operators =
            walkdir::WalkDir::new(above).min_depth(depth).max_depth(depth).sort_by_file_name();
        let operators = operators.into_iter().flatten().map(walkdir::DirEntry::into_path);
        for operator in operators.filter(|operator| operator.join("op_kernel").is_dir()) {
            links
                .entry(operator.file_name().unwrap_or_default().into())
                .or_insert(operator.join("op_kernel"));
        }
        if above.join(".git").exists() {
            break;
        }
    }
    let tree = cache::folder("siblings", &links, |draft| {
        fs::create_dir_all(draft.join(".here/arch")).at(draft)?;
        links.iter().try_for_each(|(name, folder)| symlink(folder, draft.join(name)).at(draft))
    })?;
    Ok(vec![tree.join(".here"), tree.join(".here/arch"), tree])
}
