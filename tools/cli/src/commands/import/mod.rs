//! `tiling import`.

mod arrange;
mod rust;

use std::path::PathBuf;

pub(super) use rust::KEYWORDS;

use crate::error::{Outcome, Result};
use crate::headers::{ReadOptions, Selection, conclude};
use crate::output::Stdout;

const EXAMPLES: &str = "\
Examples:
  tiling import add_tiling.h > src/add.rs
  tiling import matmul_tiling.h -I asc-devkit/include --struct MatmulTilingData

The exit status is 1 if some structs were refused, and 2 if all were.";

/// Print a header's structs as Rust, with every size and offset pinned
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The header
    file: PathBuf,
    /// Import only this struct and those it holds; may be repeated
    #[arg(long = "struct", value_name = "NAME")]
    structs: Vec<String>,
    #[command(flatten)]
    read: ReadOptions,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let Selection { structs, mut refusals } =
        Selection::read(&args.file, &args.structs, &args.read)?;
    let roots: Vec<_> = structs.iter().map(|root| &**root).collect();
    let arranged = arrange::arrange(&roots)
        .into_iter()
        .filter_map(|arranged| arranged.map_err(|why| refusals.push(why)).ok());
    let arranged: Vec<_> = arranged.collect();
    if !arranged.is_empty() {
        rust::write(out, &arranged)?;
    }
    conclude(refusals, !arranged.is_empty())
}
