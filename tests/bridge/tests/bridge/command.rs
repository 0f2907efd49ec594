//! The `tiling` commands that the tests run.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::rig::{run, source};

pub(crate) static STOCK: LazyLock<PathBuf> = LazyLock::new(|| build(&["-p", "tiling-cli"]));

pub(crate) static PROBES: LazyLock<PathBuf> =
    LazyLock::new(|| build(&["-p", "bridge-probes", "--example", "probes"]));

fn build(target: &[&str]) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--message-format=json"]).args(target);
    let executable =
        |line| Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.into());
    run(cargo.current_dir(source(""))).lines().find_map(executable).unwrap()
}
