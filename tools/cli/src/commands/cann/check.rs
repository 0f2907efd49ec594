//! `tiling cann check`.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};
use tiling_cann::package::{Candidate, Check, Choice, Report};

use crate::error::{Error, Outcome, Result};
use crate::output::{self, Stdout, Style};

const EXAMPLES: &str = "\
Run it with the ASCEND_CUSTOM_OPP_PATH and ASCEND_OPP_PATH that your program will have. It fails
if a C++ tiling would be taken in place of a Rust one, or if there is no Rust tiling.

Examples:
  tiling cann check
  tiling cann check GeluQuant HcPre --json";

/// Say which library CANN's search would take each operator's tiling from
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Operators that must be tiled in Rust [default: list those of every custom package]
    #[arg(value_name = "OP")]
    operators: Vec<String>,
    /// The CANN toolkit [default: $ASCEND_HOME_PATH]
    #[arg(long, value_name = "DIR")]
    toolkit: Option<PathBuf>,
    /// One more flag for the C++ compiler, which builds the program that loads the libraries
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    cxx_flag: Vec<OsString>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let check = Check::new().operators(args.operators).cxx_flags(args.cxx_flag);
    let check = args.toolkit.into_iter().fold(check, Check::toolkit);
    let report = check.run().map_err(Error::invalid)?;
    if args.json {
        writeln!(out, "{}", to_json(&report))?;
    } else {
        print_choices(&report.choices, out)?;
        out.flush()?;
        report.warnings.iter().for_each(output::warn);
        report.findings.iter().for_each(|finding| output::tell(Style::Bad, "error:", finding));
    }
    Ok(Outcome::success_if(report.findings.is_empty()))
}

/// Loaders that find the same share a line.
fn print_choices(choices: &[Choice], out: &mut Stdout) -> Result<()> {
    for of_operator in choices.chunk_by(|a, b| a.operator == b.operator) {
        writeln!(out, "{}", out.paint().apply(Style::Heading, &of_operator[0].operator))?;
        for alike in of_operator.chunk_by(|a, b| a.candidates == b.candidates) {
            let loaders: Vec<_> = alike.iter().map(|choice| choice.loader.to_string()).collect();
            let show = |it: &Candidate| format!("{} in {}", it.language, it.library.display());
            let mut candidates = alike[0].candidates.iter().map(show);
            let taken = candidates.next().unwrap_or_else(|| "no tiling".to_owned());
            writeln!(out, "  {}: {taken}", loaders.join(", "))?;
            for hidden in candidates {
                writeln!(
                    out,
                    "    {}",
                    out.paint().apply(Style::Faint, format!("hides {hidden}"))
                )?;
            }
        }
    }
    Ok(())
}

fn to_json(report: &Report) -> Value {
    let candidate = |it: &Candidate| json!({ "library": it.library.to_string_lossy(), "language": it.language.to_string() });
    let choice = |it: &Choice| {
        json!({
            "op": it.operator,
            "loader": it.loader.to_string(),
            "takes": it.candidates.first().map(candidate),
            "hides": it.candidates.iter().skip(1).map(candidate).collect::<Vec<_>>(),
        })
    };
    json!({
        "ok": report.findings.is_empty(),
        "choices": report.choices.iter().map(choice).collect::<Vec<_>>(),
        "findings": report.findings,
        "warnings": report.warnings,
    })
}
