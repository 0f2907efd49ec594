//! `tiling new`. The tutorial's test in tests/bridge builds what it writes.

use std::fs;

use crate::*;

#[test]
fn the_folder_names_the_crate_the_operator_and_the_kernel() {
    for (name, package, operator, stem) in [
        ("fused-scale", "fused-scale", "FusedScale", "fused_scale"),
        ("ops/MLAProlog", "mla_prolog", "MLAProlog", "mla_prolog"),
        ("my_op_v2", "my_op_v2", "MyOpV2", "my_op_v2"),
        ("conv_2d", "conv_2d", "Conv2d", "conv2d"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        in_folder(&folder, &format!("new {name}")).ok();
        let read = |file: &str| fs::read_to_string(folder.path().join(name).join(file)).unwrap();
        assert!(read("Cargo.toml").contains(&format!("name = \"{package}\"\n")));
        assert!(read("src/lib.rs").contains(&format!("#[op_tiling({operator},")));
        assert!(read(&format!("op_kernel/{stem}.cpp")).contains(&format!(" void {stem}(")));
        assert!(read(&format!("op_host/{stem}_def.cpp")).contains(&format!("OP_ADD({operator})")));
    }
}

#[test]
fn a_name_or_folder_that_cannot_work_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, message) in [
        ("new 2fast", "the name `2fast` must start with a letter"),
        ("new a.b", "only letters, digits"),
        ("new Class", "reserved in C or C++"),
        ("new match", "means something else"),
        ("new tiling-core", "means something else"),
        ("new good --checkout .", "is no checkout"),
    ] {
        in_folder(&folder, arguments).fails(2, message);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    fs::create_dir(folder.path().join("good")).unwrap();
    in_folder(folder.path().join("good"), "new .").ok();
    in_folder(&folder, "new good").fails(2, "good: the folder is not empty");
}
