//! Building into an installed package, and the check of which tiling CANN would take.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use tiling_cann::package::{Builder, Check, Language, Loader, Report};

use crate::probes::{outcome, parsed, text, unary};
use crate::rig::{CHECKED, CXX_FLAGS, TOOLKIT, builder, cxx, run, source};

const TILING: &str = "op_impl/ai_core/tbe/op_tiling";

const INFERS: &str = r#"
#include "register/op_impl_registry.h"
static uint32_t Infer(gert::InferShapeContext *) { return 0; }
static const gert::OpImplRegisterV2 infers = gert::OpImplRegisterV2("Inferred").InferShape(Infer);
"#;

fn library_of(package: &Path) -> PathBuf {
    let arch = env::consts::ARCH;
    package.join(TILING).join(format!("lib/linux/{arch}/libcust_opmaster_rt2.0.so"))
}

/// A package as CANN's build installs it, with C++ tilings for some of the probes and one more.
fn cpp_package(package: &Path, more_source: &str) {
    let library = library_of(package);
    fs::create_dir_all(library.parent().unwrap()).unwrap();
    fs::write(package.join("more.cpp"), more_source).unwrap();
    let mut command = cxx();
    command.args(CXX_FLAGS).args(["-shared", "-fvisibility=hidden", "-isystem"]);
    command.arg(TOOLKIT.join("include")).arg(source("hosts/rivals.cpp"));
    command.arg(package.join("more.cpp")).arg("-L").arg(TOOLKIT.join("lib64"));
    command.args(["-Wl,--whole-archive,-lrt2_registry,--no-whole-archive", "-lregister", "-o"]);
    run(command.arg(&library));
    symlink(library, package.join(TILING).join("liboptiling.so")).unwrap();
}

fn probes() -> Builder {
    builder("bridge-probes").cxx_flags(["-O0", "-DTILING_BRIDGE_SLOTS=16"])
}

fn check(packages: &[&Path]) -> Check {
    let packages = env::join_paths(packages).unwrap();
    Check::new().toolkit(&*TOOLKIT).opp_path(TOOLKIT.join("no-opp")).custom_opp_path(packages)
}

/// The languages that each loader finds for an operator, the winner first.
fn found(report: &Report, operator: &str) -> Vec<Vec<Language>> {
    let choices = report.choices.iter().filter(|choice| choice.operator == operator);
    choices.map(|choice| choice.candidates.iter().map(|it| it.language).collect()).collect()
}

/// The probes run in Rust, with their own parse, and the other operator still runs in C++.
#[track_caller]
pub(super) fn assert_ours_beside_theirs(library: &Path) {
    let calls = [parsed("{}"), outcome("plain"), unary("OnlyInCpp")];
    let replies = CHECKED.tile_with(&[library], 1, &calls.map(|call| call.with("library", 0)));
    assert_eq!([text(&replies[0]), text(&replies[1])], ["<{}> on 40 cores", "plain"]);
    assert_eq!(replies[2]["block_dim"], 99);
}

#[test]
fn a_package_keeps_its_other_tilings_and_the_check_sees_who_wins() {
    let scratch = tempfile::tempdir().unwrap();
    let [ours, other] = ["vendors/our ops", "vendors/other"].map(|it| scratch.path().join(it));
    cpp_package(&ours, "");
    cpp_package(&other, INFERS);
    let original = fs::read(library_of(&ours)).unwrap();

    // The second time must not take our own library for the package's.
    for infer in [false, true] {
        let built = probes().infer(infer).build_into(&ours).unwrap();
        assert_eq!(built.kept, ["OnlyInCpp"]);
        let is_new =
            |op: &str| built.warnings.iter().any(|it| it.starts_with(&format!("{op}: the")));
        assert!(is_new("Parsed") && !is_new("Outcome"), "{:?}", built.warnings);
        assert_ours_beside_theirs(&built.library);
    }
    assert_ours_beside_theirs(&ours.join(TILING).join("liboptiling.so"));
    let kept = PathBuf::from(library_of(&ours).to_str().unwrap().replace("/lib/", "/kept/"));
    assert!(fs::read(&kept).unwrap() == original);
    let refusal = probes().build(&ours).unwrap_err().to_string();
    assert!(refusal.contains("use `--into` again"), "{refusal}");

    let report = check(&[&ours, &other]).run().unwrap();
    assert_eq!((&report.findings, &report.warnings), (&Vec::new(), &Vec::new()));
    assert_eq!(found(&report, "Outcome"), [[Language::Rust, Language::Cpp]; 3]);
    assert_eq!(found(&report, "OnlyInCpp"), [[Language::Cpp; 2]; 3]);

    // Only the graph engine moves a package with prototypes to the front.
    fs::create_dir_all(other.join("op_proto/lib/linux").join(env::consts::ARCH)).unwrap();
    let report = check(&[&ours, &other])
        .operators(["Outcome", "Parsed", "Inferred", "Absent"])
        .run()
        .unwrap();
    let theirs = fs::canonicalize(library_of(&other)).unwrap();
    let absent = [Loader::Aclnn, Loader::Graph, Loader::Compiler]
        .map(|loader| format!("Absent: {loader} finds no tiling"));
    assert_eq!(report.findings[..3], absent);
    let theirs = theirs.display();
    assert_eq!(report.findings[3..], [format!("Outcome: graph takes the C++ tiling in {theirs}")]);
    let lost = |op, what| format!("{op}: graph takes {what} from {theirs}, and not from Rust");
    assert_eq!(report.warnings, [lost("Inferred", "InferShape"), lost("Parsed", "TilingParse")]);

    fs::remove_file(kept).unwrap();
    let findings = check(&[&ours, &other]).run().unwrap().findings;
    assert!(
        findings[0].contains("cannot be loaded") && findings[0].contains("/kept/"),
        "{findings:?}"
    );
    assert_eq!(findings.last().unwrap(), "no library that CANN would load has a Rust tiling");
}

#[test]
fn a_library_that_cannot_be_loaded_is_named_and_left_alone() {
    let scratch = tempfile::tempdir().unwrap();
    let package = scratch.path();
    let refusal = probes().build_into(package).unwrap_err().to_string();
    assert!(refusal.contains("name the folder of an installed package"), "{refusal}");

    cpp_package(package, "#include <unistd.h>\nint ends = (_exit(7), 0);");
    let original = fs::read(library_of(package)).unwrap();
    for error in [probes().build_into(package).unwrap_err(), check(&[package]).run().unwrap_err()] {
        let error = error.to_string();
        assert!(error.starts_with(&format!("cannot load {}", package.display())), "{error}");
        assert!(error.ends_with("ended with exit status: 7"), "{error}");
    }
    assert!(fs::read(library_of(package)).unwrap() == original);
    assert_eq!(fs::read_dir(package.join(TILING)).unwrap().count(), 2);
}
