use tiling_core::prelude::*;

#[tiling_data]
struct Data {
    value: u32,
}

#[op_tiling(Infallible)]
fn infallible() -> Plan<Data> {
    Plan::new(1, Data::default())
}

#[op_tiling(Soc, soc = [Ascend910B3])]
fn soc() -> Result<Plan<Data>> {
    decline!("no")
}

#[op_args(Shared)]
struct Args<'a> {
    #[input]
    x: Tensor<'a>,
}

#[op_tiling(Other)]
fn other(_: &Args) -> Result<Plan<Data>> {
    decline!("no")
}

#[op_tiling(Rules)]
fn rules(#[input(dtype = "float16", shape = 4)] x: Tensor) -> Result<Plan<Data>> {
    decline!("no")
}

fn main() {}
