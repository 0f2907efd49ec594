//! Building a package, and the other ways to use an exported crate.

mod cmake;
mod installed;
mod tutorial;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tiling_cann::package::Error;
use tiling_core::{DType, Platform};

use crate::call::{Call, Tensor};
use crate::probes::{text, unary};
use crate::rig::{CHECKED, builder, run};

#[track_caller]
fn assert_tiles(library: &Path) {
    let x = || [Tensor::new(DType::F16, &[1, 4096])];
    let call =
        Call::new("OnesLike", &Platform::named("Ascend910B3").unwrap()).input(x()).output(x());
    assert_eq!(CHECKED.tile_with(&[library], 1, &[call])[0]["block_dim"], 2);
}

#[test]
fn the_package_has_the_layout_that_cann_searches() {
    let package = &CHECKED.packages[0];
    assert_eq!(package.operators, tiling_tests::operator_names());
    assert_eq!(package.warnings, [""; 0]);
    let relative = format!("lib/linux/{}/libcust_opmaster_rt2.0.so", env::consts::ARCH);
    assert!(package.library.ends_with(format!("op_impl/ai_core/tbe/op_tiling/{relative}")));
    let link = package.library.ancestors().nth(4).unwrap().join("liboptiling.so");
    assert_eq!(fs::read_link(&link).unwrap(), Path::new(&relative));
    assert_tiles(&link);

    let dynamic = run(Command::new("readelf").args(["-dW", "--dyn-syms"]).arg(&package.library));
    assert!(dynamic.contains("[libregister.so]") && dynamic.contains("GetRegisteredOpNum"));
    assert!(!dynamic.contains("tiling_v1") && !dynamic.contains("tiling_core"), "{dynamic}");
}

#[test]
fn a_failed_build_names_its_cause_and_writes_nothing() {
    let scratch = tempfile::tempdir().unwrap();
    let out = scratch.path().join("package");
    let failure = |builder: tiling_cann::package::Builder| builder.build(&out).unwrap_err();
    let says = |error: Error, text: &str| assert!(error.to_string().contains(text), "{error}");

    says(failure(builder("bridge-tests").toolkit(scratch.path())), "no CANN toolkit in");
    says(failure(builder("tiling-ops")), "add `tiling_cann::export!();`");
    says(failure(builder("tiling-cann")), "no operator is linked in");
    says(
        failure(builder("bridge-probes").cxx_flags(["-DTILING_BRIDGE_SLOTS=4"])),
        "at most 4 of each",
    );
    says(failure(builder("bridge-probes").cxx_flags(["-include", "absent.h"])), "absent.h");
    assert!(!out.exists());
}

#[test]
fn only_chosen_operators_are_exported_and_faults_are_warned_of() {
    let package = &CHECKED.packages[1];
    assert!(!package.operators.contains(&"Unchosen".to_owned()));
    let [no_class, twice] = &package.warnings[..] else { panic!("{:?}", package.warnings) };
    assert!(no_class.starts_with("NoClass: ") && no_class.contains("`Table.rows`"), "{no_class}");
    assert!(twice.contains("every call will fail: ") && twice.contains("both declare"), "{twice}");
    let reply = &CHECKED.tile(1, &[unary("Twice").with("aclnn", 1)])[0];
    assert!(text(reply).contains("both declare the operator"), "{reply}");
}
