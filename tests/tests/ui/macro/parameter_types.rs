use tiling_core::prelude::*;

#[tiling_data]
struct Data {
    value: u32,
}

#[op_tiling(Types)]
fn types(
    platform: Platform,
    bare: Tensor,
    groups: i64,
    #[input] borrowed: &Tensor,
    #[attr(default = 1)] depth: i32,
    #[attr] epsilon: f64,
    #[attr] axes: Vec<i64>,
    #[attr] axis: Option<i64>,
    #[compile_info] info: Data,
    #[output(shape = bare, dtype = bare)] y: Tensor,
) -> Result<Plan<Data>> {
    decline!("no")
}

#[op_args(Shared)]
struct Args<'a> {
    #[attr]
    x: Tensor<'a>,
}

#[op_tiling(Shared)]
fn shared(_: &Args) -> Result<Plan<Data>> {
    decline!("no")
}

fn main() {}
