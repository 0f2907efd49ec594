//! `tiling header`.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use tiling_core::op::Registry;
use tiling_core::{Call, DType, cpp};
use tiling_ops as _;

/// The status, standard output and standard error.
fn header(dir: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tiling"));
    command.current_dir(dir).env("NO_COLOR", "1").arg("header").args(arguments.split(' '));
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn prints_each_form_as_the_library_does() {
    let prints = |arguments: &str, expected: tiling_core::Result<String>| {
        assert_eq!(header(Path::new("."), arguments), (0, expected.unwrap(), String::new()));
    };
    for operator in Registry::linked().unwrap().operators() {
        let (name, layout) = (operator.name(), operator.structs()[0]);
        prints(name, cpp::header(operator));
        prints(&format!("{name} --cann"), cpp::registration(operator));
        prints(layout.name, cpp::header(layout));
    }
    let call = Call::new("OnesLike", "Ascend910B3").unwrap().tensor("x", DType::F16, [4, 1024]);
    let constant = cpp::constant(&call.unwrap().plan().unwrap(), "kPlan");
    prints("ones_like --constexpr kPlan --soc 910b3 x=half:4x1024", constant);
}

#[test]
fn a_header_is_fresh_however_it_was_saved() {
    let dir = TempDir::new().unwrap();
    let (dir, quiet) = (dir.path(), (0, String::new(), String::new()));
    assert_eq!(header(dir, "GeluQuant -o a.h"), quiet);
    let text = fs::read_to_string(dir.join("a.h")).unwrap();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.as_bytes(), text.trim_end().as_bytes(), windows.as_bytes(), &utf16] {
        fs::write(dir.join("a.h"), saved).unwrap();
        assert_eq!(header(dir, "GeluQuant --check a.h"), quiet);
    }
}

#[test]
fn a_stale_header_gets_a_diff_and_is_left_alone() {
    let dir = TempDir::new().unwrap();
    let stale = header(dir.path(), "GeluQuant")
        .1
        .replace("int64_t normalCoreProcessNum", "int normalCoreProcessNum");
    fs::write(dir.path().join("a.h"), &stale).unwrap();
    let (status, diff, error) = header(dir.path(), "GeluQuant --check a.h");
    assert_eq!(status, 1);
    assert!(
        diff.contains("\n-    int normalCoreProcessNum;\n+    int64_t normalCoreProcessNum;\n"),
        "{diff}"
    );
    assert!(error.contains("a.h is stale"), "{error}");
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
        let (status, printed, error) = header(Path::new("."), arguments);
        assert_eq!((status, printed.as_str()), (2, ""), "{arguments}: {error}");
        assert!(error.contains(culprit), "{arguments}: {error}");
    }
}
