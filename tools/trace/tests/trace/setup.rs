//! Finding the files, the entry and the struct, and building again when they change.

use std::fs;
use std::path::{Path, PathBuf};

use tiling_core::verify::FindingKind;
use tiling_trace::Kernel;

use crate::rig::{Case, Expect, kernel};

fn write(root: &Path, name: &str, text: &str) -> PathBuf {
    let file = root.join(name);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, text).unwrap();
    file
}

fn error(kernel: &Kernel) -> String {
    Case::new(0, 64, 1, 64).try_on(kernel).unwrap_err().to_string()
}

const KERNEL: &str = r#"#include "kernel_operator.h"
#include "../inc/spare.h"
__global__ __aicore__ void other(GM_ADDR x) {}
__global__ __aicore__ void test(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    AscendC::GlobalTensor<float> out;
    out.SetGlobalBuffer((__gm__ float*)y);
    AscendC::InitOutput(out, data.sizes.count[1] - SPARE, 0.0f);
}
"#;

/// The nested struct starts at byte 8, so that `count[1]` is the plan's `tile`.
const TILING: &str = "
BEGIN_TILING_DATA_DEF(Sizes)
TILING_DATA_FIELD_DEF_ARR(int64_t, 2, count);
END_TILING_DATA_DEF;
BEGIN_TILING_DATA_DEF(TestTilingData)
TILING_DATA_FIELD_DEF(uint8_t, flag);
TILING_DATA_FIELD_DEF_STRUCT(Sizes, sizes);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Test, TestTilingData)
";

#[test]
fn a_checkout_of_cpp_operators() {
    let checkout = tempfile::Builder::new().prefix("a \"checkout\" ").tempdir().unwrap();
    let root = checkout.path();
    write(root, "CMakeLists.txt", "");
    write(root, "common/inc/op_kernel/spare.h", "#ifndef SPARE\n#define SPARE 0\n#endif\n");
    write(root, "math/shared/op_host/tiling.h", TILING);
    let file = write(
        root,
        "math/test/op_kernel/test.cpp",
        &format!("\u{feff}{}", KERNEL.replace('\n', "\r\n")),
    );
    let case = Case::new(0, 64, 1, 64);
    case.on(&Kernel::new(&file)).is_clean();

    let gap = "gap: core 0: test.cpp:8: no core writes elements 63..64 of y, next to what this line writes";
    assert_eq!(case.on(&Kernel::new(&file).define("SPARE=1")).to_string(), gap);
    write(root, "common/inc/op_kernel/spare.h", "constexpr int SPARE = 1;\n");
    assert_eq!(case.on(&Kernel::new(&file)).to_string(), gap);

    assert!(
        error(&Kernel::new(&file).entry("tset"))
            .contains("no __global__ function `tset`, but has `other`, `test`")
    );
    assert!(
        error(&Kernel::new(&file).entry("other"))
            .contains("has 1 parameters, but Test has 2 inputs and outputs")
    );
    write(root, "math/shared/op_host/tiling.h", "");
    assert!(error(&Kernel::new(&file)).contains("no struct is registered for Test"));
}

#[test]
fn a_kernel_that_does_not_compile_gets_the_first_errors() {
    let folder = tempfile::tempdir().unwrap();
    for (text, words) in [
        ("#include \"missing.h\"\n", "missing.h"),
        (
            "__global__ void test(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR) { NoSuchCall(); }\n",
            "NoSuchCall",
        ),
    ] {
        let report =
            Case::new(0, 64, 1, 64).on(&Kernel::new(write(folder.path(), "test.cpp", text)));
        let [finding] = &report.findings[..] else { panic!("{report}") };
        assert_eq!(finding.kind, FindingKind::Kernel);
        assert!(
            finding.message.contains("test.cpp:1:") && finding.message.contains(words),
            "{report}"
        );
    }
}

#[test]
fn what_is_missing_is_named() {
    assert!(error(&kernel("absent.cpp")).contains("absent.cpp: No such file"));
    assert!(error(&kernel("")).contains("is no file"));
    assert!(error(&kernel("double.cpp").include_dir("nowhere")).starts_with("nowhere: "));
    assert!(
        error(&kernel("double.cpp").compiler("no-such-compiler")).contains("`no-such-compiler`")
    );
}
