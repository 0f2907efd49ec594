//! The stock binary, as a user runs it.

mod batch;
#[cfg(unix)]
mod cann;
mod decode;
mod expect;
mod frame;
mod generate;
mod header;
mod infer;
mod new;
mod pictures;
mod plan;
mod run;
mod runtime;
mod slips;
mod sweep;
mod ttk;
mod verify;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use run::{Run, run};

/// A case that plans.
const ONES: &str = r#"{"id":"a","op":"OnesLike","platform":"Ascend910B3","inputs":[{"shape":[1,4096],"dtype":"float16"}]}"#;
/// Its tiling data, as CANN computes it.
const ONES_DATA: &str =
    "02000000000800000100000000080000000800000000000000080000010000000008000000080000";

/// `arguments` are separated by spaces.
fn command(arguments: &str) -> Command {
    run::command(env!("CARGO_BIN_EXE_tiling"), arguments.split_whitespace())
}

impl Run {
    fn replies(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn tiling(arguments: &str) -> Run {
    piped(arguments, "")
}

fn piped(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    run(&mut command(arguments), input)
}

fn in_folder(folder: impl AsRef<Path>, arguments: &str) -> Run {
    run(command(arguments).current_dir(folder), "")
}

/// Runs in a folder that has this file.
fn with_file(name: &str, contents: impl AsRef<[u8]>, arguments: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), contents).unwrap();
    in_folder(&folder, arguments)
}

/// `text` as editors and spreadsheets save it.
fn encodings(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        text.into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        encoding_rs::GBK.encode(text).0.into(),
    ]
}

/// The committed sample of the conformance cases.
fn sample() -> Vec<Value> {
    cases_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases"))
}

fn conformance() -> Vec<Value> {
    let folder = std::env::var_os("TILING_CONFORMANCE").expect("set TILING_CONFORMANCE");
    cases_in(folder.as_ref())
}

fn cases_in(folder: &Path) -> Vec<Value> {
    let names = ["ones_like", "gelu_quant", "dynamic_block_quant", "hc_pre", "upstream_faults"];
    let read = |name| std::fs::read_to_string(folder.join(format!("{name}.jsonl"))).unwrap();
    names.map(read).concat().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn lines(cases: &[Value]) -> String {
    cases.iter().map(|case| format!("{case}\n")).collect()
}

/// [`ONES`] with these keys replaced or added.
fn ones_with(changes: Value) -> Value {
    let mut case: Value = serde_json::from_str(ONES).unwrap();
    case.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    case
}
