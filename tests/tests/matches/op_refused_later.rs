//! No constant can call `widened`, so it is the registry that finds the column.

use tiling_core::prelude::*;

#[tiling_data]
struct Data {
    count: i64,
}

fn widened(dtype: DType) -> DType {
    if dtype == I8 { I16 } else { F32 }
}

#[op_tiling(Cast, matches = "scale_def.cpp")]
fn cast(#[input] x: Tensor, #[output(dtype = widened(x.dtype()))] y: Tensor) -> Result<Plan<Data>> {
    decline!("is only declared")
}

fn main() {
    assert_eq!(
        tiling_core::Call::new("Cast", "Ascend910B3").unwrap_err().message(),
        "Cast: `y` would be refused as int32, but scale_def.cpp:33 gives it that in column 2 of 2 for ascend910b"
    );
}
