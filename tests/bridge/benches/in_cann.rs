//! Counts the instructions of a call inside CANN, and fails if a target is missed.
//!
//! It needs valgrind, `TILING_CONFORMANCE` for the calls and CANN's own counts, and a real toolkit at
//! `ASCEND_HOME_PATH`: a third or more of a call is spent in CANN's code.

#![allow(dead_code, reason = "the rig's modules also serve the tests")]

#[path = "../tests/bridge/call.rs"]
mod call;
#[path = "../tests/bridge/rig.rs"]
mod rig;
#[path = "../tests/bridge/toolkit.rs"]
mod toolkit;

use std::fs::{self, File};
use std::path::Path;
use std::process::ExitCode;

use serde_json::Value;
use tiling_tests::callgrind::{instructions, mean, own_instructions};
use tiling_tests::{conformance_dir, jsonl};

use call::Call;

const LEAST_RATIO: f64 = 3.0;
const LEAST_MEAN_RATIO: f64 = 6.0;
/// For the calls of `bench_more`, some of whose C++ tilings are cheap.
const LEAST_OTHER_RATIO: f64 = 1.0;

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args());
    match toolkit::real_toolkit() {
        _ if arguments.get(1).is_some_and(|mode| mode == "bench") => tiling_cli::run(),
        Some(toolkit) if arguments.iter().any(|it| it == "--bench") => report(&toolkit),
        _ => {
            println!("skipped: only `cargo bench` with ASCEND_HOME_PATH counts instructions");
            ExitCode::SUCCESS
        }
    }
}

fn report(toolkit: &Path) -> ExitCode {
    let directory = rig::output("bench");
    let host = rig::build_host(&directory, &["-O2".into()]);
    let package = rig::builder("bridge-tests").profile("release").build(&directory).unwrap();
    let script = directory.join("call.txt");
    // How many times fewer instructions a call takes than CANN's own tiling.
    let ratio = |case: &Value| {
        let call = with_whole_ini(Call::of_case(case), case, toolkit);
        let ours = instructions(|command, calls| {
            fs::write(&script, call.clone().with("repeat", calls).to_string()).unwrap();
            command.arg(&host).args(["tile", "1"]).arg(&package.library);
            command.env("LD_LIBRARY_PATH", rig::library_path()).stdin(File::open(&script).unwrap());
        });
        let added = ours - own_instructions("bench", case);
        assert!(added > 0.0, "{} was refused", case["id"]);
        let theirs = case["upstream"]["instructions"].as_f64().unwrap();
        let [id, operator] = ["id", "op"].map(|key| case[key].as_str().unwrap());
        let ratio = theirs / ours;
        println!("{id:<15} {operator:<19} {theirs:>6} {ours:>6.0} {ratio:>6.2} {added:>6.0}");
        ratio
    };
    println!("case            operator              CANN   ours  ratio  added");
    let first = Vec::from_iter(jsonl(&conformance_dir(), "bench").iter().map(ratio));
    let first_mean = mean(first.iter().copied());
    println!("geometric mean {first_mean:.1}");
    let more = Vec::from_iter(jsonl(&conformance_dir(), "bench_more").iter().map(ratio));
    if first_mean >= LEAST_MEAN_RATIO
        && first.iter().all(|&ratio| ratio >= LEAST_RATIO)
        && more.iter().all(|&ratio| ratio >= LEAST_OTHER_RATIO)
    {
        return ExitCode::SUCCESS;
    }
    eprintln!("a target is missed");
    ExitCode::FAILURE
}

/// A lookup costs more in a platform that has all its keys.
fn with_whole_ini(mut call: Call, case: &Value, toolkit: &Path) -> Call {
    let soc = case["platform"].as_str().unwrap();
    let path = toolkit.join(format!("data/platform_config/{soc}.ini"));
    let ini = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let mut section = "";
    for line in ini.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        if let Some((key, value)) = line.split_once('=') {
            call = call.ini(&call::quoted(section), &call::quoted(key), value);
        } else if line.starts_with('[') {
            section = line.trim_matches(['[', ']']);
        }
    }
    call
}
