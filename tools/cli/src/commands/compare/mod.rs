//! `tiling compare`.

mod files;
mod outcome;
mod swept;

use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZero;

use super::sweep::Steering;
use crate::cases::CaseFiles;
use crate::error::{Error, Outcome, Result};
use crate::headers::is_path;
use crate::library::LibraryArgs;
use crate::number::whole;
use crate::output::{Stdout, Style};
use outcome::Verdict;

const EXAMPLES: &str = "\
Examples:
  tiling compare cases.jsonl --library libcust_opmaster_rt2.0.so
  tiling compare cases.jsonl --library libcust_opmaster_rt2.0.so --record
  tiling compare GeluQuant --library libcust_opmaster_rt2.0.so --soc Ascend910B3

The library runs in a child process, which $CXX builds against the toolkit on first use. The exit
status is 1 if a call differs, crashes or hangs, or a case cannot be compared.";

/// Send calls to an existing C++ tiling library too, and print where its plans differ from ours
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("library", |library| library.required(true)))]
#[command(mut_arg("files", |files| files.value_name("FILE|OP").help(
    "Cases as JSON lines, JSON or TTK csv, or the name of an operator to make up calls for"
)))]
pub(crate) struct Args {
    /// Print {"id", "ok", "outcome", "differences"} for each case, or for each shrunk call
    #[arg(long)]
    json: bool,
    /// Write the library's answers into the cases, as `expect`
    #[arg(long)]
    record: bool,
    #[command(flatten)]
    cases: CaseFiles,
    #[command(flatten)]
    library: LibraryArgs,
    #[command(flatten)]
    sweep: SweepArgs,
}

#[derive(Default, PartialEq, clap::Args)]
#[command(next_help_heading = "With an operator in place of files")]
struct SweepArgs {
    /// The number of calls [default: 2000]
    #[arg(long, value_name = "N", value_parser = whole::<NonZero<u64>>)]
    calls: Option<NonZero<u64>>,
    /// The random seed [default: 0]
    #[arg(long, value_name = "N", value_parser = whole::<u64>)]
    seed: Option<u64>,
    /// The compile info of every call
    #[arg(long, value_name = "JSON", allow_hyphen_values = true)]
    compile_info: Option<String>,
    #[command(flatten)]
    steering: Steering,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    // An operator's project often has a folder of its name.
    let operator = match args.cases.files.as_slice() {
        [one] if one.is_dir() || !is_path(one) => one.to_str().filter(|name| *name != "-"),
        _ => None,
    };
    match operator {
        Some(_) if args.record => {
            Err(Error::invalid("--record needs files of cases to write into"))
        }
        Some(operator) => swept::run(operator, &args, out),
        None if args.sweep != SweepArgs::default() => Err(Error::invalid(
            "options such as --calls and --seed are for an operator's name, and not for files",
        )),
        None => files::run(&args, out),
    }
}

/// The number of calls that had each verdict.
#[derive(Default)]
struct Counts(BTreeMap<Verdict, u64>);

impl Counts {
    fn add(&mut self, verdict: Verdict) {
        *self.0.entry(verdict).or_default() += 1;
    }

    fn print(&self, ok: bool, out: &mut Stdout) -> Result<()> {
        let counts = self.0.iter().map(|(verdict, count)| format!("{count} {}", verdict.label()));
        let style = if ok { Style::Good } else { Style::Bad };
        Ok(writeln!(out, "{}", out.paint().apply(style, Vec::from_iter(counts).join(", ")))?)
    }
}
