//! Existing headers: `matches`, `tiling import`, `tiling layout` and `tiling diff`.

mod commands;
mod import;
mod matches;
mod project;
mod recorded;
mod round_trip;
#[path = "../../../tools/cli/tests/command/run.rs"]
mod run;

use std::path::Path;

use run::Run;

fn tiling(dir: &Path, arguments: &[&str]) -> Run {
    let program = env!("CARGO_BIN_EXE_tiling-with-scale");
    run::run(run::command(program, arguments.iter().copied()).current_dir(dir), "")
}
