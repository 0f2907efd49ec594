//! Instruction counts, for the benchmarks. They need valgrind.

use std::process::Command;

use serde_json::Value;

/// Two runs of one program can differ by 200,000 instructions, in how its heap is freed at the end.
const CALLS: u64 = 20_000;

/// The instructions of one call: those of a run with twice as many calls, less those of a run.
///
/// `program` gets a command that starts callgrind, and adds the program that makes so many calls.
pub fn instructions(program: impl Fn(&mut Command, u64)) -> f64 {
    let total = |calls: u64| {
        let mut command = Command::new("valgrind");
        program(command.args(["--tool=callgrind", "--callgrind-out-file=/dev/null"]), calls);
        let output = command.output().expect("valgrind is installed");
        let log = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{log}");
        let (_, total) = log.lines().find_map(|line| line.split_once("Collected : ")).unwrap();
        total.parse::<f64>().unwrap()
    };
    (total(2 * CALLS) - total(CALLS)) / CALLS as f64
}

/// The instructions of one call when this program is run again as `MODE FILE --calls N`, which is
/// the form of `tiling bench`.
pub fn own_instructions(mode: &str, case: &Value) -> f64 {
    let file = tempfile::Builder::new().suffix(".jsonl").tempfile().unwrap();
    std::fs::write(&file, case.to_string()).unwrap();
    instructions(|command, calls| {
        command.arg(std::env::current_exe().unwrap()).arg(mode).arg(file.path());
        command.args(["--calls", &calls.to_string()]);
    })
}

/// The geometric mean.
pub fn mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    (ratios.map(f64::ln).sum::<f64>() / count).exp()
}
