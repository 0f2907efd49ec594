//! Builds the C++ kernels against generated headers, and launches plans on them.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tiling_core::op::{AttrValue, Launch, Registry};
use tiling_core::{Call, TensorDesc, cpp};
use tiling_tests::root;

/// A folder with the generated header of each operator, which also takes what is built from them.
pub(crate) static BUILD_DIR: LazyLock<PathBuf> = LazyLock::new(|| {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("kernels");
    fs::create_dir_all(&dir).unwrap();
    for (operator, file) in [
        ("OnesLike", "ones_like_tiling.h"),
        ("GeluQuant", "gelu_quant_tiling.h"),
        ("DynamicBlockQuant", "dynamic_block_quant_tiling.h"),
        ("HcPre", "hc_pre_tiling.h"),
    ] {
        let operator = Registry::linked().unwrap().find(operator).unwrap();
        fs::write(dir.join(file), cpp::header(operator).unwrap()).unwrap();
    }
    dir
});

static HARNESS: LazyLock<PathBuf> = LazyLock::new(|| {
    let sources = ["tests/kernels", "tests/kernels/harness"]
        .into_iter()
        .flat_map(|dir| fs::read_dir(root().join(dir)).unwrap())
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("cpp".as_ref()));
    let harness = BUILD_DIR.join("harness");
    succeed(
        compiler()
            // A fused multiply-add would round unlike the reference.
            .args(["-std=c++17", "-Og", "-ffp-contract=off"])
            .args(["-fsanitize=address,undefined", "-fno-sanitize-recover=all"])
            .args(sources)
            .arg("-o")
            .arg(&harness),
    );
    harness
});

/// The C++ compiler, with all warnings as errors and the generated headers in reach.
pub(crate) fn compiler() -> Command {
    let mut command = Command::new(std::env::var_os("CXX").unwrap_or("c++".into()));
    command.args(["-Wall", "-Wextra", "-Werror"]).arg("-I").arg(&*BUILD_DIR);
    command
}

/// Runs `command` to success, and returns what it printed.
pub(crate) fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A call with a plan for it.
pub(crate) struct Job {
    pub call: Call,
    pub launch: Launch,
    pub data: Vec<u8>,
}

impl Job {
    /// The call with our plan.
    pub(crate) fn planned(call: Call) -> Self {
        let plan = call.plan().unwrap_or_else(|error| panic!("{call}: {error}"));
        Self { call, launch: plan.launch, data: plan.data }
    }

    /// The job in the harness's protocol, which `harness/main.cpp` describes.
    fn line(&self) -> String {
        let Self { call, launch, .. } = self;
        let (signature, platform) = (call.operator.signature(), &call.setup.platform);
        let mut line = String::new();
        let mut word = |name: &str, value: &dyn std::fmt::Display| {
            write!(line, "{name}={value} ").unwrap();
        };
        word("op", &signature.name);
        word("ub_size", &platform.ub_size);
        word("lib_workspace", &platform.lib_workspace);
        word("regbase", &u8::from(platform.is_regbase()));
        word("key", &launch.tiling_key);
        word("block_dim", &launch.block_dim);
        word("workspace", &launch.workspaces()[0]);
        word("data", &self.data.iter().map(|byte| format!("{byte:02x}")).collect::<String>());

        let tiler = call.operator.prepare(&call.setup).unwrap();
        let outputs = call.with_operands(|inputs, outputs| tiler.infer(inputs, outputs)).unwrap();
        let outputs = signature.outputs.iter().zip(outputs.iter().map(|output| &output.tensors));
        for (param, tensors) in signature.inputs.iter().zip(&call.inputs).chain(outputs) {
            if let [TensorDesc { dtype, shape, .. }] = &tensors[..] {
                let dims: Vec<String> = shape.iter().map(i64::to_string).collect();
                word(param.name, &format_args!("{dtype}:{}", dims.join("x")));
            }
        }
        for param in signature.attrs {
            let given = call.setup.attrs.iter().rfind(|(name, _)| name == param.name);
            match given.map(|(_, value)| value.clone()).or(param.default()).unwrap() {
                AttrValue::Str(text) => word(param.name, &text),
                value => word(param.name, &value),
            }
        }
        line + "\n"
    }
}

/// The harness's verdict on each job.
pub(crate) fn run_all(jobs: &[Job]) -> Vec<String> {
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, jobs.iter().map(Job::line).collect::<String>()).unwrap();
    // The leak checker needs ptrace, which containers often forbid.
    let mut harness = Command::new(&*HARNESS);
    let output =
        succeed(harness.env("ASAN_OPTIONS", "detect_leaks=0").stdin(input.reopen().unwrap()));
    let verdicts = Vec::from_iter(output.lines().map(str::to_owned));
    assert_eq!(verdicts.len(), jobs.len());
    verdicts
}
