//! Counts the instructions of the operators on the engines, and fails if a target is missed.
//!
//! It needs valgrind, and `TILING_CONFORMANCE` for the calls and CANN's counts.

use std::process::ExitCode;

use tiling_core::cpp;
use tiling_tests::callgrind::own_instructions;
use tiling_tests::{call_of, conformance_dir, jsonl};

const LEAST_RATIO: f64 = 10.0;

fn main() -> ExitCode {
    match &Vec::from_iter(std::env::args())[..] {
        [_, mode, ..] if mode == "bench" => tiling_cli::run(),
        arguments if arguments.iter().any(|it| it == "--bench") => report(),
        _ => {
            println!("skipped: only `cargo bench` counts instructions");
            ExitCode::SUCCESS
        }
    }
}

fn report() -> ExitCode {
    let mut met = true;
    println!("case       operator     CANN   ours  ratio");
    for case in jsonl(&conformance_dir(), "bench_more") {
        if !call_of(&case).is_ok_and(|call| cpp::assertions(call.operator).is_ok()) {
            continue;
        }
        let ours = own_instructions("bench", &case);
        let theirs = case["upstream"]["instructions"].as_f64().unwrap();
        let [id, operator] = ["id", "op"].map(|key| case[key].as_str().unwrap());
        println!("{id} {operator:<10} {theirs:>6} {ours:>6.0} {:>6.1}", theirs / ours);
        met &= theirs / ours >= LEAST_RATIO;
    }
    if met {
        return ExitCode::SUCCESS;
    }
    eprintln!("a target is missed");
    ExitCode::FAILURE
}
