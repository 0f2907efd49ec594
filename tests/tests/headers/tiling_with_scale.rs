//! The `tiling` command for these tests, with an operator that fills the struct of `scale.h`.

use tiling_core::prelude::*;

#[tiling_data(matches = "tests/headers/scale.h")]
struct Scale {
    row_num: u32,
    shape: [i64; 2],
}

#[op_tiling(ScaleRows, soc = [Ascend910B, Ascend950])]
fn scale_rows(
    #[input(dtype = [F16, F32])] x: Tensor,
    #[input(name = "Axes", dtype = I64)] axes: Option<HostTensor>,
    #[output(in_place = x)] y: Tensor,
    #[attr(default = 0.1)] factor: f32,
    #[attr(default = I8)] dst_type: DType,
    #[attr] pads: &[i64],
) -> Result<Plan<Scale>> {
    Ok(Plan::new(1, Scale { row_num: 1, shape: [1, x.elements()] }))
}

tiling_cli::main!();
