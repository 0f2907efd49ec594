//! The bridge's C++, and the flags that make a library of it.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::error::{Context, Error};

pub(super) const BRIDGE: &str = "tiling_bridge.cpp";

macro_rules! bridge_files {
    ($($name:literal)*) => {
        &[
            ("tiling.h", crate::C_HEADER),
            ("tiling_launch.h", include_str!("../../include/tiling_launch.h")),
            $(($name, include_str!(concat!("../../bridge/", $name)))),*
        ]
    };
}

const FILES: &[(&str, &str)] = bridge_files! {
    "tiling_bridge.cpp" "bridge_attrs.h" "bridge_catalog.h" "bridge_compile_info.h" "bridge_error.h"
    "bridge_inference.h" "bridge_link_order.h" "bridge_nodes.h" "bridge_platform.h" "bridge_release.h" "bridge_results.h"
    "bridge_tensors.h" "bridge_tiling.h"
};

/// CANN's libraries pass `std::string` in the old ABI.
pub(super) const COMPILE_FLAGS: &[&str] =
    &["-std=c++17", "-fPIC", "-fvisibility=hidden", "-D_GLIBCXX_USE_CXX11_ABI=0"];

/// No flag of a link occurs twice, since a build system may drop the second.
const CANN_FLAGS: &[&str] = &[
    // Nothing refers to the functions that CANN's loader looks up.
    "-Wl,--whole-archive,-lrt2_registry,--no-whole-archive",
    // CANN's Python side finds functions of libregister through our library's handle.
    "-Wl,--push-state,--no-as-needed",
    "-lregister",
    "-Wl,--pop-state",
    "-lexe_graph",
    "-ltiling_api",
    "-lplatform",
    "-lmmpa",
    // The linker exports the bounds of the operators' section whatever else is hidden.
    "-Wl,-Bsymbolic",
    // CANN's table of tiling-data classes keeps pointers into the library after closing it.
    "-Wl,-z,nodelete",
    // With these the bridge's registrations win in any link order: see bridge_link_order.h.
    "-Wl,--wrap=_ZN4gert16OpImplRegisterV2C1EPKc",
    "-Wl,--wrap=_ZN4gert16OpImplRegisterV2C1ERKS0_",
    "-Wl,--wrap=_ZN4gert16OpImplRegisterV2C1EOS0_",
];

/// What Rust's standard library needs on Linux.
const SYSTEM_LIBRARIES: &[&str] = &["-lutil", "-lrt", "-lpthread", "-lm", "-ldl"];

/// Writes the bridge for another build system: `tiling_bridge.cpp` with its headers, and
/// `compile.flags` and `link.flags` with one flag a line. It needs no toolkit and runs nothing.
///
/// `archive` is where the operator crate's static library will be when the flags are used. The
/// toolkit's `include` and `lib64` directories are for that build system to add.
///
/// # Errors
///
/// If a file cannot be written.
pub fn write_sources(directory: impl AsRef<Path>, archive: impl AsRef<Path>) -> Result<(), Error> {
    let (directory, archive) = (directory.as_ref(), archive.as_ref());
    let archive = std::path::absolute(archive).at(archive)?;
    fs::create_dir_all(directory).at(directory)?;
    write_cpp(directory)?;
    let link = link_flags(&archive).into_iter().chain(SYSTEM_LIBRARIES.iter().map(Into::into));
    write_lines(&directory.join("compile.flags"), COMPILE_FLAGS.iter().map(Into::into))?;
    write_lines(&directory.join("link.flags"), link)
}

pub(super) fn write_cpp(directory: &Path) -> Result<(), Error> {
    FILES.iter().try_for_each(|(name, text)| {
        let path = directory.join(name);
        fs::write(&path, text).at(&path)
    })
}

fn write_lines(path: &Path, lines: impl Iterator<Item = OsString>) -> Result<(), Error> {
    let text: OsString = lines.flat_map(|line| [line, "\n".into()]).collect();
    fs::write(path, text.as_encoded_bytes()).at(path)
}

/// Nothing refers to an operator's object file either, so the whole archive is taken.
pub(super) fn archive_flags(archive: &Path) -> [OsString; 4] {
    [
        "-Wl,--whole-archive".into(),
        archive.into(),
        "-Wl,--no-whole-archive".into(),
        "-Wl,--gc-sections".into(),
    ]
}

pub(super) fn link_flags(archive: &Path) -> Vec<OsString> {
    // Libraries are loaded with RTLD_GLOBAL: if Rust's symbols were exported, a second library
    // would call into the first.
    let mut hide = OsString::from("-Wl,--exclude-libs,");
    hide.push(archive.file_name().unwrap_or_default());
    let ours = archive_flags(archive).into_iter().chain([hide]);
    ours.chain(CANN_FLAGS.iter().map(Into::into)).collect()
}
