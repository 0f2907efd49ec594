//! Counts the instructions of each call in `bench_more`, and fails if a target is missed: one for
//! each call, which is higher on the engines, and one for the mean of all calls.
//!
//! It needs valgrind, and `TILING_CONFORMANCE` for the calls and CANN's counts.

use std::process::ExitCode;

use tiling_core::cpp;
use tiling_tests::callgrind::{mean, own_instructions};
use tiling_tests::{call_of, conformance_dir, jsonl};

const LEAST_QUANT_RATIO: f64 = 3.0;
const LEAST_ENGINE_RATIO: f64 = 10.0;
const LEAST_MEAN_RATIO: f64 = 10.0;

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
    let (mut ratios, mut met) = (Vec::new(), true);
    println!("case            operator          CANN   ours  ratio");
    for case in jsonl(&conformance_dir(), "bench_more") {
        let [id, operator] = ["id", "op"].map(|key| case[key].as_str().unwrap());
        let on_engine = cpp::assertions(call_of(&case).unwrap().operator).is_ok();
        let ours = own_instructions("bench", &case);
        let theirs = case["upstream"]["instructions"].as_f64().unwrap();
        println!("{id:<15} {operator:<15} {theirs:>6} {ours:>6.0} {:>6.1}", theirs / ours);
        met &= theirs / ours >= if on_engine { LEAST_ENGINE_RATIO } else { LEAST_QUANT_RATIO };
        ratios.push(theirs / ours);
    }
    let mean = mean(ratios.iter().copied());
    println!("geometric mean {mean:.1}");
    if met && mean >= LEAST_MEAN_RATIO {
        return ExitCode::SUCCESS;
    }
    eprintln!("a target is missed");
    ExitCode::FAILURE
}
