//! A folder of sources, and the compilers to run on it.

use std::process::{Command, Output};
use std::{env, fs};

use tempfile::TempDir;

pub(crate) const STANDARDS: [&str; 4] = ["c11", "c++11", "c++17", "c++20"];

pub(crate) struct Folder {
    dir: TempDir,
    compiler: String,
}

impl Folder {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let dir = TempDir::new().unwrap();
        for (name, text) in files {
            let path = dir.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self { dir, compiler: env::var("CXX").unwrap_or("c++".into()) }
    }

    pub(crate) fn with_clang(self) -> Self {
        Self { compiler: "clang++".into(), ..self }
    }

    /// Compiles the file `main`. The error is what the compiler said.
    pub(crate) fn compile(&self, standard: &str, flags: &[&str]) -> Result<(), String> {
        let language = if standard.starts_with("c++") { "-xc++" } else { "-xc" };
        let Output { status, stderr, .. } = Command::new(&self.compiler)
            .current_dir(&self.dir)
            .args([language, &format!("-std={standard}"), "-I.", "main"])
            .args(["-Wall", "-Wextra", "-Wpedantic", "-Werror"])
            .args(flags)
            .output()
            .unwrap_or_else(|error| panic!("{}: {error}", self.compiler));
        if status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&stderr).into_owned()) }
    }

    #[track_caller]
    pub(crate) fn accepts(&self, standard: &str, flags: &[&str]) {
        if let Err(said) = self.compile(standard, flags) {
            panic!("as {standard} with {flags:?}:\n{said}");
        }
    }

    /// What `main` prints.
    #[track_caller]
    pub(crate) fn run(&self, standard: &str) -> Vec<u8> {
        self.accepts(standard, &["-o", "program"]);
        let output = Command::new(self.dir.path().join("program")).output().unwrap();
        assert!(output.status.success());
        output.stdout
    }
}
