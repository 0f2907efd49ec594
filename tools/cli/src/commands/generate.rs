//! `tiling generate`.

use std::io::Write;
use std::path::PathBuf;

use tiling_core::cpp::Project;
use tiling_core::{Family, Platform};

use super::header::print_diff;
use crate::error::{Error, Outcome, Result};
use crate::lookup;
use crate::output::Stdout;

const EXAMPLES: &str = "\
It writes op_host/<op>_def.cpp, op_kernel/<op>_tiling_data.h and, for a template key,
op_kernel/<op>_tiling_key.h. The OpDef has a place for your own lines, which are kept.

Examples:
  tiling generate GeluQuant -o gelu_quant
  tiling generate GeluQuant -o gelu_quant --check
  tiling generate GeluQuant -o gelu_quant --soc Ascend910B,Ascend950";

/// Write an operator's OpDef, key header and struct header, or check committed ones
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The operator
    #[arg(value_name = "OP")]
    operator: String,
    /// The operator's folder, which holds op_host and op_kernel
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Write nothing; show a diff and fail if a file is stale
    #[arg(long)]
    check: bool,
    /// Generate for only this family of SoCs, or the family of this SoC
    /// [default: all that have a tiling]
    #[arg(long, value_name = "FAMILY", value_delimiter = ',')]
    soc: Vec<String>,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let operator = lookup::operator(&args.operator)?;
    let chosen = args.soc.iter().map(|name| family(name)).collect::<Result<Vec<_>>>()?;
    let families = if chosen.is_empty() { operator.families() } else { chosen };
    let project = Project::new(operator, &families)?;

    if args.check {
        let changes = project.changes(&args.output).map_err(Error::invalid)?;
        for change in &changes {
            let [old, new] = [&change.old, &change.new].map(|it| it.as_deref().unwrap_or(""));
            print_diff(&change.path, old, new, out)?;
        }
        if changes.is_empty() {
            return Ok(Outcome::Success);
        }
        let stale: Vec<_> = changes.iter().map(|it| it.path.display().to_string()).collect();
        return Err(Error::Refused(format!(
            "{} {} stale; run this again without --check",
            stale.join(", "),
            if stale.len() == 1 { "is" } else { "are" }
        )));
    }
    for change in project.write(&args.output).map_err(Error::invalid)? {
        let verb = if change.new.is_some() { "wrote" } else { "removed" };
        writeln!(out, "{verb} {}", change.path.display())?;
    }
    Ok(Outcome::Success)
}

/// `Ascend910B` names a family, and also a SoC of another. As in `soc = [...]`, the family wins.
fn family(name: &str) -> Result<Family> {
    match Family::from_name(name) {
        Family::Other => Ok(Platform::named(name).map_err(Error::mistyped)?.family),
        family => Ok(family),
    }
}
