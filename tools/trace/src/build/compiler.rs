//! The host's C++ compiler.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs};

use tiling_core::verify::FindingKind;

use super::Failure;
use crate::error::At;
use crate::{Error, Result};

const LANGUAGE: &[&str] = &["-std=c++20", "-w", "-fno-omit-frame-pointer"];

/// Without optimisation, a division by zero and an endless loop stay what they are.
const KERNEL: &[&str] = &[
    "-O0",
    "-gdwarf-4",
    "-g1",
    "-fPIC",
    "-shared",
    "-fvisibility=hidden",
    "-fno-exceptions",
    "-fsigned-char",
];

/// The device's compiler is a clang, and kernels rely on what it lets pass.
const CLANG: &[&str] = &[
    "-fsanitize=signed-integer-overflow,integer-divide-by-zero,unsigned-integer-overflow,implicit-integer-truncation",
    "-fdelayed-template-parsing",
    "-Wno-everything",
    "-ferror-limit=3",
];
const GCC: &[&str] = &[
    "-fsanitize=signed-integer-overflow,integer-divide-by-zero",
    "-fpermissive",
    "-Wno-narrowing",
    "-fmax-errors=3",
];

#[derive(Debug, Hash)]
pub(super) struct Compiler {
    /// `$CXX` may be several words, as in `ccache g++`.
    words: Vec<String>,
    version: String,
    flags: Vec<&'static str>,
}

impl Compiler {
    pub(super) fn find(chosen: Option<String>) -> Result<Self> {
        match chosen.or_else(|| env::var("CXX").ok()) {
            Some(setting) if !setting.trim().is_empty() => Self::open(&setting),
            _ => Self::open("clang++").or_else(|_| Self::open("c++")),
        }
    }

    fn open(setting: &str) -> Result<Self> {
        let words = setting.split_whitespace().map(str::to_owned).collect();
        let mut compiler = Self { words, version: String::new(), flags: Vec::new() };
        let output = compiler.run(compiler.command().arg("--version"))?;
        compiler.version = String::from_utf8_lossy(&output.stdout).into_owned();
        compiler.flags =
            [LANGUAGE, KERNEL, if compiler.version.contains("clang") { CLANG } else { GCC }]
                .concat();
        Ok(compiler)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        // Errors are found by their English.
        command.args(&self.words[1..]).env("LC_ALL", "C");
        command
    }

    fn run(&self, command: &mut Command) -> Result<Output> {
        let name = &self.words[0];
        command.output().map_err(|error| {
            Error::Setup(format!(
                "cannot run the C++ compiler `{name}`: {error}; CXX names another"
            ))
        })
    }

    fn run_on_kernel(&self, command: &mut Command) -> Result<Vec<u8>, Failure> {
        let output = self.run(command)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        Err(Failure::new(
            FindingKind::Kernel,
            format_args!("does not compile: {}", first_errors(&output)),
        ))
    }

    pub(super) fn preprocess(&self, file: &Path, flags: &[OsString]) -> Result<String, Failure> {
        let mut command = self.command();
        let text = self.run_on_kernel(
            command.args(LANGUAGE).args(flags).args(["-E", "-x", "c++"]).arg(file),
        )?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    pub(super) fn library(&self, unit: &str, library: &Path) -> Result<(), Failure> {
        let (source, object) = (library.with_extension("cpp"), library.with_extension("o"));
        fs::write(&source, unit).at(&source)?;
        self.run_on_kernel(
            self.command().args(&self.flags).arg("-c").arg(&source).arg("-o").arg(&object),
        )?;
        // Linked apart, it leaves the sanitizer's hooks to the runner.
        self.run_on_kernel(self.command().arg("-shared").arg(&object).arg("-o").arg(library))?;
        Ok([source, object].iter().try_for_each(|file| fs::remove_file(file).at(file))?)
    }

    pub(super) fn runner(&self, source: &Path, program: &Path) -> Result<()> {
        let mut command = self.command();
        command
            .args(LANGUAGE)
            .args(["-O2", "-fno-optimize-sibling-calls", "-rdynamic"])
            .arg(source);
        let output = self.run(command.arg("-ldl").arg("-o").arg(program))?;
        if output.status.success() {
            return Ok(());
        }
        let (name, errors) = (&self.words[0], first_errors(&output));
        Err(Error::Setup(format!(
            "`{name}` cannot build the tracer, which needs C++20 as in g++ 11 or clang 14: {errors}"
        )))
    }
}

/// The lines that say what is wrong, each with the kernel's line that led there.
fn first_errors(output: &Output) -> String {
    let said = String::from_utf8_lossy(&output.stderr);
    let tells = |line: &&str| {
        ["error:", "required from here", "requested here"].iter().any(|it| line.contains(it))
    };
    let mut lines: Vec<&str> =
        said.lines().filter(tells).filter(|line| !line.contains("too many errors")).collect();
    let first = lines.iter().position(|line| line.contains("error:"));
    match first {
        Some(first) => lines[..=first].rotate_right(1),
        None => return format!("{} ({})", said.trim(), output.status),
    }
    lines.truncate(6);
    lines.join("\n    ")
}
