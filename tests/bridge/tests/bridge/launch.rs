//! The headers of `tiling header OP --launch`, compiled and run.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use tiling_core::{Call, DType};

use crate::command::{PROBES, STOCK};
use crate::rig::{archive_of, cxx, run, source};

/// A folder with the shared headers, and `<name>.h` for each operator.
fn headers(command: &Path, operators: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let tiling =
        |arguments: &[&str]| run(Command::new(command).args(arguments).current_dir(&folder));
    tiling(&["cann", "source", "-o", ".", "--archive", "unused.a"]);
    for operator in operators {
        tiling(&["header", operator, "--launch", "-o", &format!("{operator}.h")]);
    }
    folder
}

fn output_of(mut compiler: Command, folder: &TempDir, main: &Path, archive: &str) -> String {
    let program = folder.path().join("program");
    compiler.args(["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]);
    compiler.args(["-fsanitize=undefined", "-fno-sanitize-recover=all", "-I"]).arg(folder.path());
    compiler.arg(main).arg("-Wl,--whole-archive").arg(archive_of(archive));
    run(compiler.args(["-Wl,--no-whole-archive", "-lpthread", "-ldl", "-o"]).arg(&program));
    run(&mut Command::new(program))
}

fn every_kind_of_argument_arrives_with(compiler: Command) {
    let operators = [
        "Attrs",
        "Idle",
        "Origin",
        "Outcome",
        "Parsed",
        "Repeatable",
        "Tensors",
        "TwoStructs",
        "Values",
    ];
    let folder = headers(&PROBES, &operators);
    let printed = output_of(compiler, &folder, &source("hosts/launch_probes.cpp"), "bridge_probes");
    let lists = r#"[] [1.5] [true, false] ["p", ""] [[1], [], [2, 3]] [I8]"#;
    let expected = format!(
        r#" | float16[4] int8[] | float32[2, 3] | | int8[] | float16[4]
FRACTAL_NZ/0[2, 1, 16, 16] from ND[16, 32], ND/0[4] from ND[4]
[[7, -1], [7, -1]]
true -5 "a\"b" 0 Slow float16 {lists}
true -5 "a\"b" -0 Slow float16 {lists}
true -5 "a\"b" -0 Fast bfloat16 {lists}
<> on 40 cores
<> on 8 cores
<{{}}> on 8 cores
false 0
true 2
3 3 7 1
0 bytes, launch
0 bytes, skip
10 has 8 bytes
20 has 32 bytes
0 allocations
1 2 want, platform: cannot do this
1 1 x: is a view of [4] with strides [3], but must be contiguous
1 1 platform: unknown SoC `Ascend911`; did you mean `Ascend031`?
1 0 a shape has 26 dims, but at most 25 are allowed
"#
    );
    assert_eq!(printed, expected);
}

fn the_manual_launches_the_tilings_plans_with(compiler: Command) {
    let folder = headers(&STOCK, &["GeluQuant"]);
    let path = |name: &str| folder.path().join(name);
    fs::rename(path("GeluQuant.h"), path("gelu_quant_launch.h")).unwrap();
    let page = fs::read_to_string(source("../../docs/launching.md")).unwrap();
    let blocks = page.split("```cpp\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let code = String::from_iter(blocks);
    let (before, rest) = code.split_once("<<<").unwrap();
    let (before, kernel) = before.rsplit_once("\n").unwrap();
    let (launch, after) = rest.split_once(">>>").unwrap();
    fs::write(path("manual.h"), format!("{before}\nLaunch({launch}), {kernel}{after}")).unwrap();

    let expected = [(4, "at the first address"), (2048, "elsewhere"), (4, "at the first address")];
    let expected = expected.map(|(rows, place)| {
        let call = Call::new("GeluQuant", "910b3").unwrap().attr("approximate", "tanh");
        let plan = call.tensor("x", DType::F16, [rows, 1024]).unwrap().plan().unwrap();
        let (launch, workspace) = (&plan.launch, plan.launch.workspaces()[0]);
        let bytes = String::from_iter(plan.data.iter().map(|byte| format!("{byte} ")));
        let (blocks, key) = (launch.block_dim, launch.tiling_key);
        format!("workspace {workspace}\nblocks {blocks}\nkey {key}\n{bytes}{place}\n")
    });
    let printed = output_of(compiler, &folder, &source("hosts/launch_manual.cpp"), "bridge_tests");
    assert_eq!(printed, expected.concat());
}

#[test]
fn every_kind_of_argument_arrives() {
    every_kind_of_argument_arrives_with(cxx());
}

#[test]
fn the_manual_launches_the_tilings_plans() {
    the_manual_launches_the_tilings_plans_with(cxx());
}

#[test]
#[ignore = "needs clang"]
fn the_same_holds_under_clang() {
    every_kind_of_argument_arrives_with(Command::new("clang++"));
    the_manual_launches_the_tilings_plans_with(Command::new("clang++"));
}

#[test]
fn a_stale_header_is_an_error_and_no_wrong_plan() {
    let folder = headers(&STOCK, &["DynamicBlockQuant", "GeluQuant", "HcPre", "OnesLike"]);
    let edit = |name: &str, from: &str, to: &str| {
        let path = folder.path().join(name);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
    };
    edit("GeluQuant.h", "quant_mode", "mode");
    edit("OnesLike.h", "{sizeof(OnesLikeTilingData)}", "{48}");
    let main = r#"
        #include <cstdio>
        #include "DynamicBlockQuant.h"
        #include "GeluQuant.h"
        #include "HcPre.h"
        #include "HcPre.h"
        #include "OnesLike.h"
        #define TRY(call) try { call; } catch (const tiling::Error &error) { std::puts(error.what()); }
        int main() {
            tiling::Target target("910b3");
            tiling::Tensor x(TILING_DTYPE_FLOAT16, {4, 64});
            HcPrePlan newer{};
            newer.key = 7;
            TRY(TileGeluQuant(target, x));
            TRY(TileOnesLike(target, x));
            TRY(DispatchHcPre(newer, [](auto, const auto &) {}));
        }"#;
    fs::write(folder.path().join("main.cpp"), main).unwrap();
    let printed = output_of(cxx(), &folder, &folder.path().join("main.cpp"), "bridge_tests");
    let [gelu, ones, hc] = Vec::from_iter(printed.lines())[..] else { panic!("{printed}") };
    assert!(gelu.contains("stale: it has (") && gelu.contains(", quant_mode: str"), "{gelu}");
    assert_eq!(ones, "the launch header of OnesLike is stale: it has no struct of 40 bytes");
    assert_eq!(hc, "the launch header of HcPre is stale: it has no key 7");
}
