//! `tiling cann`, as far as it goes without a toolkit. tests/bridge has the rest.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

fn cann(folder: &Path, args: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tiling"));
    command.arg("cann").args(args).current_dir(folder).env_remove("ASCEND_HOME_PATH");
    command.output().unwrap()
}

#[test]
fn building_without_a_toolkit_says_so() {
    let folder = tempfile::tempdir().unwrap();
    for (args, message) in [
        (&["build", "-o", "out"][..], "no CANN toolkit: ASCEND_HOME_PATH is not set"),
        (&["build", "-o", "out", "--toolkit", "elsewhere"], "no CANN toolkit in elsewhere"),
    ] {
        let output = cann(folder.path(), args);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
        assert!(!folder.path().join("out").exists());
    }
}

#[test]
fn the_source_needs_no_toolkit() {
    let folder = tempfile::tempdir().unwrap();
    let output = cann(folder.path(), &["source", "-o", "out", "--archive", "/ops/libmine.a"]);
    assert!(output.status.success(), "{output:?}");
    let read = |name| fs::read_to_string(folder.path().join("out").join(name)).unwrap();
    assert_eq!(read("tiling.h"), tiling_cann::C_HEADER);
    assert!(read("link.flags").starts_with("-Wl,--whole-archive\n/ops/libmine.a\n"));
    assert!(read("link.flags").contains("-Wl,--exclude-libs,libmine.a\n"));
}
