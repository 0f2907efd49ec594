//! `tiling completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::error::{Outcome, Result};
use crate::output::Stdout;

const EXAMPLES: &str = "\
Examples:
  source <(tiling completions bash)
  tiling completions fish > ~/.config/fish/completions/tiling.fish";

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    // An operator crate's own command has another name.
    let program = std::path::PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let name = program.file_stem().and_then(|name| name.to_str()).unwrap_or("tiling");
    // The generator panics if a write fails, so it does not get the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), name, &mut script);
    out.write_all(&script)?;
    Ok(Outcome::Success)
}
