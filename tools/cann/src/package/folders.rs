//! Where things are in a custom operator package.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};

pub(super) const TBE: &str = "op_impl/ai_core/tbe";
pub(super) const TILING: &str = "op_impl/ai_core/tbe/op_tiling";
pub(super) const LIBRARY: &str = "libcust_opmaster_rt2.0.so";
pub(super) const SYMLINK: &str = "liboptiling.so";

/// `<top>/linux/<arch>`. CANN's own `top` is `lib`.
pub(super) fn for_this_machine(top: impl AsRef<Path>) -> PathBuf {
    top.as_ref().join("linux").join(ARCH)
}

/// A tiling library, from the folder [`TILING`].
pub(super) fn library(top: &str) -> PathBuf {
    for_this_machine(top).join(LIBRARY)
}
