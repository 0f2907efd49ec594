//! The CMake module.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tiling_cann::CMAKE_MODULE;
use tiling_cann::package::write_sources;

use super::installed::assert_ours_beside_theirs;
use crate::rig::{TOOLKIT, run, source};

const PREAMBLE: &str = r#"
cmake_minimum_required(VERSION 3.16)
project(ops CXX)
add_library(intf_pub INTERFACE)
target_compile_options(intf_pub INTERFACE -fPIC -fvisibility=hidden)
target_compile_definitions(intf_pub INTERFACE _GLIBCXX_USE_CXX11_ABI=0)
target_include_directories(intf_pub SYSTEM INTERFACE $ENV{ASCEND_HOME_PATH}/include)
target_link_directories(intf_pub INTERFACE $ENV{ASCEND_HOME_PATH}/lib64)
"#;

/// The rig's own arguments for rustc, so that Cargo has nothing to build again.
const PROBES: &str = "\"$ENV{PROBES}\" PROFILE dev CARGO_ARGS -- --print=native-static-libs";

struct Project {
    folder: PathBuf,
    _scratch: tempfile::TempDir,
}

impl Project {
    fn new(lists: &str) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("my \u{7b97}\u{5b50}");
        fs::create_dir_all(folder.join("cmake")).unwrap();
        fs::write(folder.join("cmake/Tiling.cmake"), CMAKE_MODULE).unwrap();
        fs::write(folder.join("CMakeLists.txt"), format!("{PREAMBLE}{lists}")).unwrap();
        fs::copy(source("hosts/rivals.cpp"), folder.join("rivals.cpp")).unwrap();
        Self { folder, _scratch: scratch }
    }

    fn cmake(&self, args: &[&str]) -> Command {
        let mut command = Command::new("cmake");
        command.args(args).current_dir(&self.folder).env("ASCEND_HOME_PATH", &*TOOLKIT);
        command
            .env("PROBES", source("probes/Cargo.toml"))
            .env("CXXFLAGS", "-DTILING_BRIDGE_SLOTS=16");
        command
    }

    fn build(&self) -> String {
        run(&mut self.cmake(&["-S", ".", "-B", "build"]));
        run(&mut self.cmake(&["--build", "build"]))
    }

    fn library(&self) -> PathBuf {
        self.folder.join("build/libcust_opmaster.so")
    }
}

/// The page's call, for the probes.
fn documented_call() -> String {
    let docs = fs::read_to_string(source("../../docs/deploying.md")).unwrap();
    let call = docs.split("```cmake").nth(1).unwrap().split("```").next().unwrap();
    call.replace("tilings/Cargo.toml", PROBES)
}

#[test]
#[ignore = "needs cmake"]
fn a_target_that_takes_the_registry_whole_gets_the_crate() {
    let target = "
        add_library(cust_opmaster SHARED rivals.cpp)
        target_link_libraries(cust_opmaster PRIVATE $<BUILD_INTERFACE:intf_pub>
            -Wl,--whole-archive rt2_registry -Wl,--no-whole-archive register
            -Wl,--whole-archive tiling_api -Wl,--no-whole-archive)";
    let project = Project::new(&format!("{target}{}", documented_call()));
    project.build();
    assert_ours_beside_theirs(&project.library());
    let dynamic = run(Command::new("readelf").args(["-dW", "--dyn-syms"]).arg(project.library()));
    assert!(dynamic.contains("[libregister.so]") && !dynamic.contains("tiling_v1"), "{dynamic}");

    let again = project.build();
    assert!(!again.contains("Linking") && !again.contains("Building"), "{again}");
    fs::write(project.folder.join("build/cust_opmaster_tiling/libtiling_crate.a"), "").unwrap();
    let changed = project.build();
    assert!(changed.contains("Linking CXX shared") && !changed.contains("Building"), "{changed}");
}

#[test]
#[ignore = "needs cmake"]
fn an_object_library_passes_the_crate_on() {
    let project = Project::new(&format!(
        "include(cmake/Tiling.cmake)
        add_library(cust_optiling OBJECT rivals.cpp)
        target_link_libraries(cust_optiling PRIVATE intf_pub)
        tiling_link_crate(cust_optiling MANIFEST {PROBES})
        add_library(cust_opmaster SHARED)
        target_link_libraries(cust_opmaster PRIVATE cust_optiling)"
    ));
    project.build();
    assert_ours_beside_theirs(&project.library());
}

#[test]
#[ignore = "needs cmake"]
fn a_wrong_call_says_what_is_wrong() {
    let project = Project::new(
        "include(cmake/Tiling.cmake)\nadd_library(ops SHARED)\ntiling_link_crate(${CALL})",
    );
    for (call, message) in [
        ("absent", "there is no target `absent`"),
        ("ops;MANIFEST;cmake", "MANIFEST is `cmake`"),
        ("ops;FEATURES;x", "cannot use `FEATURES;x`"),
        ("ops;MANIFEST;rivals.cpp;TOOLKIT;cmake", "no CANN toolkit in"),
    ] {
        let call = format!("-DCALL={call}");
        let output = project.cmake(&["-S", ".", "-B", "build", &call]).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(message), "{said}");
    }
}

#[test]
fn the_module_has_every_flag_of_the_other_builds() {
    let scratch = tempfile::tempdir().unwrap();
    write_sources(scratch.path(), "/libtiling_crate.a").unwrap();
    for file in ["compile.flags", "link.flags"] {
        for flag in fs::read_to_string(scratch.path().join(file)).unwrap().lines() {
            assert!(CMAKE_MODULE.contains(flag.trim_start_matches("-Wl")), "{flag}");
        }
    }
}
