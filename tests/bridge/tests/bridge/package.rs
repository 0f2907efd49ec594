//! Building a package, and the other ways to use an exported crate.

mod cmake;
mod installed;
mod tutorial;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tiling_cann::package::Error;
use tiling_core::{DType, Platform};

use crate::call::{Call, Tensor};
use crate::rig::{CHECKED, builder, cxx, run, source};

/// The stock operators' archive, which the rig's build leaves behind.
fn archive() -> PathBuf {
    let _ = &*CHECKED;
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("debug/libbridge_tests.a")
}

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
    assert_eq!(package.operators, ["DynamicBlockQuant", "GeluQuant", "HcPre", "OnesLike"]);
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
fn a_c_host_needs_only_the_header() {
    let scratch = tempfile::tempdir().unwrap();
    let host = scratch.path().join("host");
    fs::write(scratch.path().join("tiling.h"), tiling_cann::C_HEADER).unwrap();
    let strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];
    run(cxx()
        .args(strict)
        .args(["-std=c++11", "-fsyntax-only", "-I"])
        .arg(scratch.path())
        .arg(source("hosts/revision_1.cpp")));
    run(cxx()
        .args(strict)
        .args(["-std=c11", "-fsanitize=address,undefined", "-I"])
        .arg(scratch.path())
        .arg("-xc")
        .arg(source("hosts/c_host.c"))
        .args(["-xnone", "-Wl,--whole-archive"])
        .arg(archive())
        .args(["-Wl,--no-whole-archive", "-lpthread", "-ldl", "-o"])
        .arg(&host));
    let expected = "\
        DynamicBlockQuant(x) 2 6, 1456 bytes\n\
        GeluQuant(x input_scale? input_offset?) 2 4, 104 bytes\n\
        HcPre(x hc_fn hc_scale hc_base) 3 4, 400 bytes\n\
        OnesLike(x) 1 0, 40 bytes\n\
        key 1035, 4 blocks, workspace 20971520, 104 bytes\n\
        node: is a null pointer\n\
        plan: is a null pointer\n\
        inputs: one has slot 0, but slots must rise and be below 3\n\
        inputs: one has slot 3, but slots must rise and be below 3\n\
        x: is a null pointer\n\
        revision: is 3, but this library knows the C ABI from 1 to 2\n\
        revision: is 0, but this library knows the C ABI from 1 to 2\n\
        revision: is 3, but this library knows the C ABI from 1 to 2\n\
        quant_mode: is not UTF-8: byte 3 is 0xff\n\
        ok\n\
        attrs: there are 5, but GeluQuant has 4\n\
        op: is a null pointer\n";
    assert_eq!(run(&mut Command::new(host)), expected);
}
