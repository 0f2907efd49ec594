//! The toolkit under test: a real one, or our stand-in for one release.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use tiling_core::Platform;

use crate::rig::{CXX_FLAGS, STRICT, cxx, output, publish, run, source};

/// The releases by name, with the numbers by which C++ and tests compare them.
const RELEASES: [(&str, u32); 5] =
    [("8.5.0", 850), ("8.5.x", 851), ("9.0", 900), ("9.1", 910), ("master", 999)];

/// The release that the stand-in imitates, or that the real toolkit is.
pub(crate) static RELEASE: LazyLock<u32> = LazyLock::new(|| {
    let name = env::var("TILING_CANN_RELEASE").unwrap_or("master".into());
    let known = RELEASES.iter().find(|(known, _)| *known == name);
    known.unwrap_or_else(|| panic!("TILING_CANN_RELEASE is {name}, not one of {RELEASES:?}")).1
});

pub(crate) static TOOLKIT: LazyLock<PathBuf> =
    LazyLock::new(|| real_toolkit().unwrap_or_else(stand_in));

/// CANN's headers, and which of the stand-in's serves for each.
const HEADERS: &[(&str, &str)] = &[
    ("include/base/context_builder/op_infer_datatype_context_builder.h", "builder.h"),
    ("include/base/context_builder/op_infer_shape_context_builder.h", "builder.h"),
    ("include/base/context_builder/op_tiling_context_builder.h", "builder.h"),
    ("include/base/context_builder/op_tiling_parse_context_builder.h", "builder.h"),
    ("include/exe_graph/runtime/infer_datatype_context.h", "context.h"),
    ("include/exe_graph/runtime/infer_shape_context.h", "context.h"),
    ("include/exe_graph/runtime/tiling_context.h", "context.h"),
    ("include/exe_graph/runtime/tiling_parse_context.h", "context.h"),
    ("include/platform/platform_infos_def.h", "platform.h"),
    ("include/register/op_impl_kernel_registry.h", "registry.h"),
    ("include/register/op_impl_registry.h", "registry.h"),
    ("include/register/tilingdata_base.h", "registry.h"),
    ("include/tiling/platform/platform_ascendc.h", "platform.h"),
    ("pkg_inc/base/registry/op_impl_space_registry_v2.h", "registry.h"),
];

pub(crate) fn real_toolkit() -> Option<PathBuf> {
    env::var_os("ASCEND_HOME_PATH").filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// Ascend950 and its kin came with 9.0.
pub(crate) fn knows(platform: &Platform) -> bool {
    *RELEASE >= 900 || !platform.is_regbase()
}

fn stand_in() -> PathBuf {
    let toolkit = output("stand-in");
    for (header, ours) in HEADERS {
        let ours = source("stand-in").join(ours);
        let forward = format!("#define STAND_IN_RELEASE {}\n#include {ours:?}\n", *RELEASE);
        publish(&toolkit.join(header), |path| fs::write(path, forward).unwrap());
    }
    let compile = |file: &str, kind: &str, path: &Path| {
        let mut command = cxx();
        command.args(CXX_FLAGS).args(STRICT).args(["-fvisibility=hidden", kind]);
        command.arg(format!("-DSTAND_IN_RELEASE={}", *RELEASE));
        run(command.arg(source("stand-in").join(file)).arg("-o").arg(path));
    };
    let library = |name: &str| toolkit.join("lib64").join(name);
    publish(&library("libregister.so"), |path| compile("register.cpp", "-shared", path));
    publish(&library("librt2_registry.a"), |path| {
        let object = path.with_extension("o");
        compile("rt2_registry.cpp", "-c", &object);
        run(Command::new("ar").arg("rcs").arg(path).arg(object));
    });
    // What these hold in CANN is in the stand-in's headers.
    for name in ["exe_graph", "metadef", "mmpa", "opp_registry", "platform", "tiling_api"] {
        publish(&library(&format!("lib{name}.a")), |path| fs::write(path, "!<arch>\n").unwrap());
    }
    toolkit
}
