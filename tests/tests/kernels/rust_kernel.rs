//! A C program calls the `no_std` kernel of `tests/rust-kernel`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tiling_core::DType::*;
use tiling_tests::root;

use crate::calls::A2;
use crate::harness::{BUILD_DIR, compiler, succeed};

/// Builds a copy of the crate with the workspace's lock file, so that both use the same versions.
fn build_library(source: &Path, copy: &Path) -> PathBuf {
    let manifest = fs::read_to_string(source.join("Cargo.toml")).unwrap();
    fs::create_dir_all(copy.join("src")).unwrap();
    fs::write(copy.join("Cargo.toml"), manifest.replace("../..", root().to_str().unwrap()))
        .unwrap();
    fs::copy(source.join("src/lib.rs"), copy.join("src/lib.rs")).unwrap();
    fs::copy(root().join("Cargo.lock"), copy.join("Cargo.lock")).unwrap();
    let arguments = ["build", "--offline", "--target-dir", "target"];
    succeed(Command::new(env!("CARGO")).args(arguments).current_dir(copy));
    copy.join("target/debug/librust_kernel.a")
}

#[test]
fn reads_every_struct_without_std() {
    let (source, target) = (root().join("tests/rust-kernel"), BUILD_DIR.join("rust-kernel"));
    let library = build_library(&source, &target);
    let program = target.join("main");
    succeed(
        compiler()
            .args(["-std=c11", "-x", "c"])
            .arg(source.join("main.c"))
            .args(["-x", "none"])
            .arg(library)
            .arg("-o")
            .arg(&program),
    );

    let weights = [("hc_fn", &[24, 4 * 4096][..]), ("hc_scale", &[3]), ("hc_base", &[24])];
    let hc_pre = weights
        .into_iter()
        .fold(A2.call("HcPre", Bf16, &[1001, 4, 4096]), |call, (name, shape)| {
            call.tensor(name, F32, shape).unwrap()
        });
    let file = target.join("plan.bin");
    for (call, cores_per_block, elements, expected) in [
        (A2.call("OnesLike", F32, &[7, 300_001]), 1, 2_100_007, "2100007 done, 2100007 ones"),
        (A2.call("GeluQuant", F16, &[1001, 300]), 1, 0, "1001 done, 0 ones"),
        (
            A2.call("DynamicBlockQuant", F16, &[101, 300]).attr("dst_type", I8),
            1,
            0,
            "303 done, 0 ones",
        ),
        (hc_pre, 2, 0, "1001 done, 0 ones"),
    ] {
        let plan = call.plan().unwrap();
        let run = |bytes: &[u8]| {
            fs::write(&file, bytes).unwrap();
            let cores = (plan.launch.block_dim * cores_per_block).to_string();
            let mut command = Command::new(&program);
            command.args([call.operator.name(), &cores]).arg(&file).arg(elements.to_string());
            succeed(&mut command)
        };
        assert_eq!(run(&plan.data).trim_end(), expected, "{call}");
        assert_eq!(run(&plan.data[1..]).trim_end(), "refused", "{call}");
    }
}
