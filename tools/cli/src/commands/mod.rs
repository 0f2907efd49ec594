//! The subcommands. Each has a module with its `Args` and its `run`.

mod completions;

use clap::{Parser, Subcommand};

use crate::error::{Outcome, Result};
use crate::output::Stdout;

const EXAMPLES: &str = "\
Examples:
  tiling list
  tiling plan GeluQuant --soc Ascend910B3 x=bf16:2048x14336 quant_mode=dynamic
  tiling verify cases.jsonl

The exit status is 0 for success, 1 for a refusal or a finding, and 2 for wrong usage or input
that cannot be read.";

/// Plan, verify and decode operator tilings for Ascend NPUs, and check kernel headers
#[derive(Parser)]
#[command(name = "tiling", version, after_help = EXAMPLES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

/// In the order of `--help`. A subcommand's summary is the doc comment of its `Args`.
#[derive(Subcommand)]
pub(crate) enum Command {
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self, out: &mut Stdout) -> Result<Outcome> {
        match self {
            Self::Completions(args) => completions::run(args, out),
        }
    }
}
