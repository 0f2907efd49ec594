use std::fs;

use tempfile::TempDir;
use tiling_core::op::Registry;
use tiling_core::{Call, DType, cpp};
use tiling_ops as _;

use crate::*;

#[test]
fn prints_each_form_as_the_library_does() {
    let prints = |arguments: &str, expected: tiling_core::Result<String>| {
        let run = tiling(&format!("header {arguments}"));
        match expected {
            Ok(text) => assert_eq!(run.ok(), text),
            // Not every operator has every form.
            Err(error) => run.fails(1, error.message()),
        }
    };
    for operator in Registry::linked().unwrap().operators() {
        let (name, layout) = (operator.name(), operator.structs()[0]);
        prints(name, cpp::header(operator));
        prints(&format!("{name} --cann"), cpp::registration(operator));
        prints(&format!("{name} --assertions"), cpp::assertions(operator));
        prints(layout.name, cpp::header(layout));
    }
    let call = Call::new("OnesLike", "Ascend910B3").unwrap().tensor("x", DType::F16, [4, 1024]);
    let constant = cpp::constant(&call.unwrap().plan().unwrap(), "kPlan");
    prints("ones_like --constexpr kPlan --soc 910b3 x=half:4x1024", constant);
}

#[test]
fn a_header_is_fresh_however_it_was_saved() {
    let dir = TempDir::new().unwrap();
    assert_eq!(in_folder(&dir, "header GeluQuant -o a.h").ok(), "");
    let text = fs::read_to_string(dir.path().join("a.h")).unwrap();
    for saved in encodings(&text).into_iter().chain([text.trim_end().into()]) {
        assert_eq!(with_file("a.h", saved, "header GeluQuant --check a.h").ok(), "");
    }
}

#[test]
fn a_stale_header_gets_a_diff_and_is_left_alone() {
    let dir = TempDir::new().unwrap();
    let stale = tiling("header GeluQuant")
        .ok()
        .replace("int64_t normalCoreProcessNum", "int normalCoreProcessNum");
    fs::write(dir.path().join("a.h"), &stale).unwrap();
    let run = in_folder(&dir, "header GeluQuant --check a.h");
    run.fails(1, "a.h is stale");
    let diff = run.stdout;
    assert!(
        diff.contains("\n-    int normalCoreProcessNum;\n+    int64_t normalCoreProcessNum;\n"),
        "{diff}"
    );
    assert_eq!(fs::read_to_string(dir.path().join("a.h")).unwrap(), stale);
}

#[test]
fn wrong_usage_names_the_culprit() {
    for (arguments, culprit) in [
        ("GeluQuat", "did you mean `GeluQuant`"),
        ("GeluQuant --check missing.h", "missing.h"),
        ("GeluQuant x=half:4", "--constexpr"),
        ("GeluQuant --cann x=half:4", "--cann"),
        ("OnesLike --constexpr plan x=half:4", "--soc"),
        ("OnesLike --constexpr 1st --soc 910b3 x=half:4", "must be a C identifier"),
    ] {
        let run = tiling(&format!("header {arguments}"));
        run.fails(2, culprit);
        assert_eq!(run.stdout, "");
    }
}
