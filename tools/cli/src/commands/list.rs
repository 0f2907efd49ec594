//! `tiling list`.

use tiling_core::op::Operator;

use crate::error::{Outcome, Result};
use crate::output::{self, Stdout};
use crate::{lookup, show};

const EXAMPLES: &str = "\
Examples:
  tiling list";

/// List the operators
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {}

pub(crate) fn run(Args {}: Args, out: &mut Stdout) -> Result<Outcome> {
    let operators = lookup::registry()?.operators();
    let row = |it: &Operator| [it.name().to_owned(), show::summary(it.signature().doc)];
    show::table(out, "", &operators.iter().map(row).collect::<Vec<_>>())?;
    operators.iter().filter_map(Operator::conflict).for_each(output::warn);
    Ok(Outcome::Success)
}
