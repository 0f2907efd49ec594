use tiling_core::prelude::*;

#[tiling_data]
struct Data {
    value: u32,
}

#[op_tiling(Params, soc = [], prio = 1)]
fn params(
    #[input(dtypes = [F16])] x: Tensor,
    #[input(written = true)] _x: Tensor,
    #[input]
    #[output]
    both: Tensor,
    #[attr(one_of = [1], range = 1..)] depth: i64,
) -> Result<Plan<Data>> {
    decline!("no")
}

#[op_tiling]
fn unnamed(#[input] x: Tensor) -> Result<Plan<Data>> {
    decline!("no")
}

#[op_tiling(Pattern)]
fn pattern(#[input] _: Tensor) -> Result<Plan<Data>> {
    decline!("no")
}

#[op_tiling(Generic)]
fn generic<T>() -> Result<Plan<Data>> {
    decline!("no")
}

#[op_tiling(Silent)]
fn silent() {}

#[op_args(Owned)]
struct Owned {
    #[attr]
    depth: i64,
}

fn main() {}
