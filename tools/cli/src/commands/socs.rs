//! `tiling socs`.

use tiling_core::Platform;

use crate::error::{Outcome, Result};
use crate::output::Stdout;
use crate::show;

const EXAMPLES: &str = "\
Examples:
  tiling socs
  tiling socs | grep 910B

Sizes are in bytes, less what CANN reserves.";

/// List the built-in SoCs, with their cores and memories
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {}

pub(crate) fn run(Args {}: Args, out: &mut Stdout) -> Result<Outcome> {
    let mut rows =
        vec![["SoC", "family", "arch", "cube", "vector", "UB", "L1", "L2"].map(String::from)];
    for soc in Platform::all() {
        let Platform { family, npu_arch, aic_cores, aiv_cores, ub_size, l1_size, l2_size, .. } =
            soc;
        let cells: [&dyn ToString; 8] =
            [&soc.soc, family, npu_arch, aic_cores, aiv_cores, ub_size, l1_size, l2_size];
        rows.push(cells.map(ToString::to_string));
    }
    show::table(out, "", &rows)?;
    Ok(Outcome::Success)
}
