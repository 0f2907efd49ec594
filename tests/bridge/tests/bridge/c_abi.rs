//! The C ABI without CANN: from C, with today's header and with that of the first release.

use std::fs;
use std::path::Path;

use tiling_core::{DType, Format};

use crate::rig::{archive_of, cxx, program, run, source};

const STRICT: [&str; 4] = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"];

fn run_c_host(headers: &Path) {
    let scratch = tempfile::tempdir().unwrap();
    let host = scratch.path().join("host");
    let sanitizers = crate::rig::runner().is_none().then_some("-fsanitize=address,undefined");
    let mut command = cxx();
    command.args(STRICT).args(sanitizers).args(["-std=c11", "-I"]).arg(headers);
    command.arg("-xc").arg(source("hosts/c_host.c"));
    command.args(["-xnone", "-Wl,--whole-archive"]).arg(archive_of("bridge_tests"));
    run(command.args(["-Wl,--no-whole-archive", "-lpthread", "-ldl", "-o"]).arg(&host));
    let expected = "\
        GeluQuant(x input_scale? input_offset?) 2 4, 104 bytes\n\
        OnesLike(x) 1 0, 40 bytes\n\
        key 1035, 4 blocks, workspace 20971520, 104 bytes\n\
        node: is a null pointer\n\
        plan: is a null pointer\n\
        inputs: one has slot 0, but slots must rise and be below 3\n\
        inputs: one has slot 3, but slots must rise and be below 3\n\
        x: is a null pointer\n\
        x: has 18446744073709551615 dims, but at most 25 are allowed\n\
        x: has 26 dims, but at most 25 are allowed\n\
        x: points to 0x1001, but must be aligned to 8 bytes\n\
        data: has 18446744073709551615 bytes, but at most 281474976710656 are allowed\n\
        inputs: has 1099511627776 items, but at most 16777216 are allowed\n\
        inputs: points to 0x1001, but must be aligned to 8 bytes\n\
        call: points to 0x1001, but must be aligned to 8 bytes\n\
        revision: is 3, but this library knows the C ABI from 1 to 2\n\
        revision: is 0, but this library knows the C ABI from 1 to 2\n\
        revision: is 3, but this library knows the C ABI from 1 to 2\n\
        quant_mode: is not UTF-8: byte 3 is 0xff\n\
        quant_mode: has 18446744073709551615 items, but at most 16777216 are allowed\n\
        ok\n\
        attrs: there are 5, but GeluQuant has 4\n\
        op: is a null pointer\n";
    assert_eq!(run(&mut program(&host)), expected);
}

#[test]
fn a_c_host_needs_only_the_header() {
    let headers = tempfile::tempdir().unwrap();
    fs::write(headers.path().join("tiling.h"), tiling_cann::C_HEADER).unwrap();
    let mut command = cxx();
    command.args(STRICT).args(["-std=c++11", "-fsyntax-only", "-I"]).arg(headers.path());
    run(command.arg(source("hosts/revision_1.cpp")));
    run_c_host(headers.path());
}

#[test]
fn a_host_of_revision_1_keeps_working() {
    run_c_host(&source("hosts/stored/0.1"));
}

#[test]
fn the_header_has_a_constant_for_each_dtype_and_format() {
    let dtypes = DType::ALL.iter().map(|it| format!("DTYPE_{} = {}", it.name(), it.code()));
    let named =
        (0..256).map(Format::from_code).filter(|it| Format::from_name(&it.to_string()).is_some());
    let formats = named.map(|it| format!("FORMAT_{it} = {}", it.code()));
    let lines = Vec::from_iter(tiling_cann::C_HEADER.lines().map(|it| it.trim_matches([' ', ','])));
    for constant in dtypes.chain(formats) {
        let constant = format!("TILING_{}", constant.to_uppercase());
        assert!(lines.contains(&&*constant), "tiling.h lacks {constant}");
    }
}
