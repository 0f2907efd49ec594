use tiling_core::prelude::*;

#[tiling_data]
struct Data {
    value: u32,
}

#[op_tiling(Names, kernel_file = "op_kernel/names.cpp")]
#[combinations(of = [x, x, axis], dtypes = [[F16, F16, F16]])]
#[combinations(of = [x])]
fn names(
    #[input(name = "x\"")] x: Tensor,
    #[output(in_place = x)] y: Tensor,
    #[output(in_place = x)] z: Tensor,
    #[output(in_place = y)] w: Tensor,
    #[attr(name = "y")] axis: i64,
) -> Result<Plan<Data>> {
    decline!("no")
}

#[op_args(Shared)]
struct Args<'a> {
    #[input]
    x: Tensor<'a>,
}

#[op_tiling(Shared)]
#[combinations(of = [x], dtypes = [[F16]])]
fn shared(_: &Args) -> Result<Plan<Data>> {
    decline!("no")
}

fn main() {}
