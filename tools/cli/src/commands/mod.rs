//! The subcommands. Each has a module with its `Args` and its `run`.

mod batch;
mod bench;
#[cfg(unix)]
mod cann;
mod compare;
mod completions;
mod decode;
mod describe;
mod diff;
mod generate;
mod header;
mod import;
mod infer;
mod json_outputs;
mod layout;
mod list;
mod new;
mod plan;
mod socs;
mod sweep;
mod verify;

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
    List(list::Args),
    Describe(describe::Args),
    Socs(socs::Args),
    Plan(plan::Args),
    Infer(infer::Args),
    Batch(batch::Args),
    Verify(verify::Args),
    Sweep(sweep::Args),
    Compare(compare::Args),
    Decode(decode::Args),
    New(new::Args),
    Generate(generate::Args),
    Header(header::Args),
    Bench(bench::Args),
    Import(import::Args),
    Layout(layout::Args),
    Diff(diff::Args),
    #[cfg(unix)]
    Cann(cann::Args),
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self, out: &mut Stdout) -> Result<Outcome> {
        match self {
            Self::List(args) => list::run(args, out),
            Self::Describe(args) => describe::run(args, out),
            Self::Socs(args) => socs::run(args, out),
            Self::Plan(args) => plan::run(args, out),
            Self::Infer(args) => infer::run(args, out),
            Self::Batch(args) => batch::run(args, out),
            Self::Verify(args) => verify::run(args, out),
            Self::Sweep(args) => sweep::run(args, out),
            Self::Compare(args) => compare::run(args, out),
            Self::Decode(args) => decode::run(args, out),
            Self::New(args) => new::run(args, out),
            Self::Generate(args) => generate::run(args, out),
            Self::Header(args) => header::run(args, out),
            Self::Bench(args) => bench::run(args, out),
            Self::Import(args) => import::run(args, out),
            Self::Layout(args) => layout::run(args, out),
            Self::Diff(args) => diff::run(args, out),
            #[cfg(unix)]
            Self::Cann(args) => cann::run(args, out),
            Self::Completions(args) => completions::run(args, out),
        }
    }
}
