//! The `tiling` command for these tests, with an operator that fills the struct of `scale.h`.

use tiling_core::prelude::*;

#[tiling_data(matches = "tests/headers/scale.h")]
struct Scale {
    row_num: u32,
    shape: [i64; 2],
}

#[op_tiling(ScaleRows)]
fn scale_rows(#[input] x: Tensor) -> Result<Plan<Scale>> {
    Ok(Plan::new(1, Scale { row_num: 1, shape: [1, x.elements()] }))
}

tiling_cli::main!();
