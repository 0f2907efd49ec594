//! Follows the tutorial from an empty folder to a package.

use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs};

use crate::command::STOCK;
use crate::rig::{TOOLKIT, output, source};

/// Of CANN's CMake functions, only what makes the tiling library. The OpDef needs CANN's headers.
const ASC_CONFIG: &str = r#"
file(WRITE ${CMAKE_BINARY_DIR}/units "${ASCEND_COMPUTE_UNIT}")
foreach(name IN ITEMS package code_gen package_add kernel_sources kernel_library)
  function(npu_op_${name})
  endfunction()
endforeach()
function(npu_op_library name kind)
  if(kind STREQUAL TILING)
    add_library(${name} OBJECT)
    add_library(cust_opmaster_rt2.0 SHARED)
    target_link_libraries(cust_opmaster_rt2.0 PRIVATE ${name})
    set(tiling ${CMAKE_BINARY_DIR}/staged/op_impl/ai_core/tbe/op_tiling)
    set(lib ${tiling}/lib/linux/${CMAKE_SYSTEM_PROCESSOR})
    set_target_properties(cust_opmaster_rt2.0 PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${lib})
    add_custom_target(binary DEPENDS cust_opmaster_rt2.0)
    add_custom_target(package ln -sf ${lib}/libcust_opmaster_rt2.0.so ${tiling}/liboptiling.so)
  endif()
endfunction()
"#;

const SECOND: &str = "
#[op_tiling(Second, soc = [Ascend910B])]
fn second(#[input(dtype = F16)] _x: Tensor) -> Result<Plan<NoData>> {
    Ok(Plan::new(1, NoData))
}
";

struct Shell(tempfile::TempDir);

impl Shell {
    fn output(&self, folder: &Path, script: &str) -> Output {
        let path = env::var_os("PATH").unwrap();
        let path = [STOCK.parent().unwrap().into()].into_iter().chain(env::split_paths(&path));
        let mut command = Command::new("sh");
        command
            .args(["-ec", script])
            .current_dir(folder)
            .env("PATH", env::join_paths(path).unwrap());
        // The workspace's, where the dependencies are built already.
        command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
        command.env("TILING_CACHE", output("tutorial/cache"));
        command.env("ASCEND_HOME_PATH", &*TOOLKIT).env("ASC_DIR", self.0.path());
        command.env("ASCEND_CUSTOM_OPP_PATH", folder.join("build/staged")).output().unwrap()
    }

    /// Everything that the script printed.
    #[track_caller]
    fn run(&self, folder: &Path, script: &str, succeeds: bool) -> String {
        let output = self.output(folder, script);
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.success(), succeeds, "{script}\n{said}");
        said
    }
}

fn edit(file: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(old), "{old}");
    fs::write(file, text.replace(old, new)).unwrap();
}

#[test]
#[ignore = "needs cmake"]
fn the_tutorial_leads_to_a_package() {
    let page = fs::read_to_string(source("../../docs/tutorial.md")).unwrap();
    // Another name than the template's, with a digit, which each spelling treats differently.
    let page = page.replace("my-op", "mix2-op").replace("MyOp", "Mix2Op");
    let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let [start, look, generate, build] = blocks.collect::<Vec<_>>()[..] else { panic!("{page}") };
    let shell = Shell(tempfile::tempdir().unwrap());
    fs::write(shell.0.path().join("ASCConfig.cmake"), ASC_CONFIG).unwrap();
    let project = &shell.0.path().join("mix2-op");
    let lib = &project.join("src/lib.rs");

    shell.run(shell.0.path(), start, true);
    shell.run(project, "cargo fmt --check", true);
    assert!(shell.run(project, look, true).contains("perCore"));

    edit(lib, "last_core: cores.tail", "last_core: cores.size");
    assert!(shell.run(project, "cargo test", false).contains("mix2_op.cpp:"));
    edit(lib, "last_core: cores.size", "last_core: cores.tail");

    edit(lib, "default = 1.0", "default = 0.5");
    assert!(shell.run(project, build, false).contains("not up to date: ./op_host/mix2_op_def.cpp"));
    shell.run(project, generate, true);

    // A second operator needs no change to the tests or to CMake, and neither does its removal.
    let one = fs::read_to_string(lib).unwrap();
    fs::write(lib, format!("{one}{SECOND}")).unwrap();
    assert!(shell.run(project, build, false).contains("not up to date: ./op_host/second_def.cpp"));
    shell.run(project, "cargo run -- generate Second -o .", true);
    assert!(shell.run(project, "cargo test", false).contains("op_kernel/second.cpp"));
    fs::write(lib, one).unwrap();
    assert!(shell.run(project, build, false).contains("Second no longer exists"));
    shell.run(project, "rm op_*/second_*", true);

    // A release build would take minutes.
    edit(&project.join("CMakeLists.txt"), " INFER ", " INFER PROFILE dev ");
    shell.run(project, build, true);
    let units = fs::read_to_string(project.join("build/units")).unwrap();
    assert_eq!(units, "ascend910b;ascend910_93;ascend950");
    let report = shell.run(project, "tiling cann check", true);
    assert!(report.starts_with("Mix2Op\n  aclnn, graph, compiler: Rust in "), "{report}");
    let report = shell.run(project, "tiling cann check Mix2Op Absent --json", false);
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["findings"][0], "Absent: aclnn finds no tiling");
    assert_eq!(report["choices"][3]["takes"]["language"], "Rust");
}
