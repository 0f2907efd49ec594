//! `tiling cann`, as far as it goes without a toolkit. tests/bridge has the rest.

use std::fs;

use crate::*;

#[test]
fn building_without_a_toolkit_says_so() {
    let folder = tempfile::tempdir().unwrap();
    for (option, message) in [
        ("", "no CANN toolkit: ASCEND_HOME_PATH is not set"),
        ("--toolkit elsewhere", "no CANN toolkit in elsewhere"),
    ] {
        let mut build = command(&format!("cann build -o out {option}"));
        run(build.current_dir(&folder).env_remove("ASCEND_HOME_PATH"), "").fails(2, message);
        assert!(!folder.path().join("out").exists());
    }
}

#[test]
fn the_source_needs_no_toolkit() {
    let folder = tempfile::tempdir().unwrap();
    in_folder(&folder, "cann source -o out --archive /ops/libmine.a").ok();
    let read = |name| fs::read_to_string(folder.path().join("out").join(name)).unwrap();
    assert_eq!(read("tiling.h"), tiling_cann::C_HEADER);
    assert!(read("link.flags").starts_with("-Wl,--whole-archive\n/ops/libmine.a\n"));
    assert!(read("link.flags").contains("-Wl,--exclude-libs,libmine.a\n"));
}
