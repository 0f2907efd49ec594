//! Existing headers: `matches`, `tiling import`, `tiling layout` and `tiling diff`.

mod commands;
mod matches;
mod project;
mod round_trip;

use std::path::Path;
use std::process::Command;

#[derive(Debug)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    #[track_caller]
    fn success(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }
}

fn tiling(dir: &Path, args: &[&str]) -> Run {
    let output = Command::new(env!("CARGO_BIN_EXE_tiling-with-scale"))
        .args(args)
        .current_dir(dir)
        .output()
        .unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    Run { status: output.status.code().unwrap(), stdout, stderr }
}
