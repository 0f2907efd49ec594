//! Counts instructions with callgrind, and fails if a target is missed.
//!
//! It needs valgrind, and `TILING_CONFORMANCE` for the 21 calls and CANN's counts. What it counts
//! is this program again: as `tiling bench`, or as a loop of cache hits.

use std::hint::black_box;
use std::process::ExitCode;

use serde_json::Value;
use tiling_core::runtime::Node;
use tiling_tests::callgrind::{mean, own_instructions};
use tiling_tests::{call_of, conformance_dir, jsonl};

/// What can be CANN's platform query, which a prepared node makes once.
const PLATFORM_QUERY: f64 = 3700.0;
const LEAST_RATIO: f64 = 12.0;
const LEAST_MEAN_RATIO: f64 = 25.0;
const MOST_HIT_RATIO: f64 = 1.5;
/// A hit in CANN's cache.
const HIT_WITH_ONE_INPUT: f64 = 255.0;
const HIT_WITH_FOUR_INPUTS: f64 = 487.0;

fn main() -> ExitCode {
    match &Vec::from_iter(std::env::args())[..] {
        [_, mode, ..] if mode == "bench" => tiling_cli::run(),
        [_, mode, file, _, calls] if mode == "hits" => hits(file, calls.parse().unwrap()),
        arguments if arguments.iter().any(|it| it == "--bench") => report(),
        _ => {
            println!("skipped: only `cargo bench` counts instructions");
            ExitCode::SUCCESS
        }
    }
}

fn report() -> ExitCode {
    let (mut ratios, mut met) = (Vec::new(), true);
    println!("case       operator              CANN   call  ratio  inferring    hit");
    for case in jsonl(&conformance_dir(), "bench") {
        let mut inferring = case.clone();
        inferring["outputs"] = Value::Array(Vec::new());
        let (call, inferred, hit) = (
            own_instructions("bench", &case),
            own_instructions("bench", &inferring),
            own_instructions("hits", &case),
        );
        let theirs = case["upstream"]["instructions"].as_f64().unwrap();
        let [id, operator] = ["id", "op"].map(|key| case[key].as_str().unwrap());
        let ratio = theirs / call;
        println!(
            "{id} {operator:<19} {theirs:>6} {call:>6.0} {ratio:>6.1} {inferred:>10.0} {hit:>6.0}"
        );

        let inputs = case["inputs"].as_array().unwrap().iter().filter(|it| !it.is_null()).count();
        let their_hit = if inputs == 1 { HIT_WITH_ONE_INPUT } else { HIT_WITH_FOUR_INPUTS };
        met &= ratio >= LEAST_RATIO && hit <= MOST_HIT_RATIO * their_hit;
        ratios.push([ratio, (theirs - PLATFORM_QUERY) / call, theirs / inferred]);
    }
    let [all, without_query, inferring] =
        [0, 1, 2].map(|column| mean(ratios.iter().map(|row| row[column])));
    println!(
        "geometric mean {all:.1}; without the query {without_query:.1}; inferring {inferring:.1}"
    );
    if met && all >= LEAST_MEAN_RATIO {
        return ExitCode::SUCCESS;
    }
    eprintln!("a target is missed");
    ExitCode::FAILURE
}

/// Makes one call again and again on a node, so that all but the first are hits.
fn hits(file: &str, calls: u64) -> ExitCode {
    let call = call_of(&serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()).unwrap();
    let mut node = Node::new(call.operator.name(), &call.setup).unwrap();
    call.with_operands(|inputs, outputs| {
        for _ in 0..calls {
            let (inputs, outputs) = black_box((inputs, outputs));
            black_box(node.tile(inputs, outputs).unwrap());
        }
    });
    ExitCode::SUCCESS
}
