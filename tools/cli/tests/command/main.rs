//! The stock binary, as a user runs it.

mod batch;
mod decode;
mod frame;
mod pictures;
mod plan;
mod runtime;
mod sweep;
mod ttk;
mod verify;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

/// A case that plans.
const ONES: &str = r#"{"id":"a","op":"OnesLike","platform":"Ascend910B3","inputs":[{"shape":[1,4096],"dtype":"float16"}]}"#;
/// Its tiling data, as CANN computes it.
const ONES_DATA: &str =
    "02000000000800000100000000080000000800000000000000080000010000000008000000080000";

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    /// The output of a run that must succeed.
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    fn fails(&self, status: i32, message: &str) {
        assert!(self.stderr.contains(message), "no `{message}` in: {}", self.stderr);
        assert_eq!(self.status, status, "{}", self.stderr);
    }

    fn replies(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// `arguments` are separated by spaces.
fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tiling"));
    command.args(arguments.split_whitespace()).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let (mut child, input) = (command.spawn().unwrap(), input.as_ref());
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The command may stop reading at a fault.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    let status = output.status.code().expect("no signal ends it");
    Run { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

fn tiling(arguments: &str) -> Run {
    piped(arguments, "")
}

fn piped(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    run(&mut command(arguments), input)
}

/// Runs in a folder that has this file.
fn with_file(name: &str, contents: impl AsRef<[u8]>, arguments: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), contents).unwrap();
    run(command(arguments).current_dir(&folder), "")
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
