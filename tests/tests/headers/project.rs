//! A crate of a user's, outside the workspace.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub(crate) struct Project(pub(crate) PathBuf);

impl Project {
    /// All projects share a target directory that outlives the test, so dependencies build once.
    pub(crate) fn new(name: &str) -> Self {
        let workspace = tiling_tests::root();
        let project = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("headers").join(name));
        if project.0.exists() {
            fs::remove_dir_all(&project.0).unwrap();
        }
        let core = workspace.join("tiling-core");
        project.write(
            "Cargo.toml",
            format!(
                "[package]\nname = {name:?}\nedition = \"2024\"\n\
                 [dependencies]\ntiling-core = {{ path = {core:?} }}\n\
                 [profile.dev]\ndebug = false\nincremental = false\n[workspace]\n"
            ),
        );
        project.write("Cargo.lock", fs::read(workspace.join("Cargo.lock")).unwrap());
        project
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub(crate) fn cargo(&self, subcommand: &str) -> Output {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([subcommand, "--offline", "--quiet"]).current_dir(&self.0);
        cargo.env("CARGO_TARGET_DIR", self.0.with_file_name("target")).output().unwrap()
    }

    #[track_caller]
    pub(crate) fn succeed(&self, subcommand: &str) -> String {
        let output = self.cargo(subcommand);
        assert!(output.status.success(), "{:.5000}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}
