//! `tiling describe`.

mod definition;
mod key;
mod operator;

use std::path::PathBuf;

use tiling_header::key::KeyHeader;
use tiling_header::opdef::OpDef;

use crate::error::{Outcome, Result};
use crate::headers::interface::Interface;
use crate::headers::{ReadOptions, conclude, is_name};
use crate::output::Stdout;
use crate::{lookup, reply};
use definition::Definition;
use key::Key;

const EXAMPLES: &str = "\
Examples:
  tiling describe GeluQuant
  tiling describe op_host/add_def.cpp --json
  tiling describe op_kernel/add_tiling_key.h -I opbase/pkg_inc/op_common
  tiling describe aic-ascend910b-ops-info.ini --op Add

For a file, the exit status is 1 if some of its operators were refused, and 2 if all were.";

/// Show a registered operator, an OpDef, or the template key of a header
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A registered operator, an OpDef's C++ or `op_build`'s ini, or a key header
    #[arg(value_name = "OP|FILE")]
    source: PathBuf,
    /// Show only this one of the file's operators
    #[arg(long, value_name = "NAME")]
    op: Option<String>,
    /// Print one JSON object for each operator or key
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadOptions,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    // A folder often has an operator's name, and is no file to describe.
    if is_name(&args.source) && !args.source.is_file() {
        let operator = lookup::operator(&args.source.to_string_lossy())?;
        match args.json {
            true => reply::write_line(out, &Definition::of_operator(operator)?)?,
            false => operator::print(out, operator)?,
        }
        return Ok(Outcome::Success);
    }
    match Interface::require(&args.source, args.op.as_deref(), &args.read.reader()?)? {
        Interface::Key(key) => args.key(out, &key).map(|()| Outcome::Success),
        Interface::Definitions { defs, refusals } => {
            defs.iter().try_for_each(|def| args.definition(out, def))?;
            conclude(refusals, !defs.is_empty())
        }
    }
}

impl Args {
    fn definition(&self, out: &mut Stdout, def: &OpDef) -> Result<()> {
        let definition = Definition::from(def);
        Ok(if self.json { reply::write_line(out, &definition) } else { definition.print(out) }?)
    }

    fn key(&self, out: &mut Stdout, header: &KeyHeader) -> Result<()> {
        Ok(match self.json {
            true => reply::write_line(out, &Key::new(header)?),
            false => key::print(out, header, &header.keys()?),
        }?)
    }
}
