use tiling_core::op::Registry;
use tiling_core::prelude::*;

#[tiling_data]
struct Data {
    count: i64,
}

#[tiling_enum]
enum Mode {
    Floor,
    HalfEven,
}

const PACKED: [DType; 2] = [I8, I4];

#[op_args(Scale, matches = "scale_def.cpp")]
struct Scale<'a> {
    #[attr]
    axis: i64,
    #[input(dtype = [F16, F32, Bf16], format = [ND])]
    x: Tensor<'a>,
    #[input(name = "Gamma", dtype = if x.dtype() == Bf16 { F32 } else { x.dtype() })]
    gamma: Option<Tensor<'a>>,
    #[input(dtype = I64)]
    sizes: HostTensor<'a>,
    #[output(in_place = x)]
    scaled: Tensor<'a>,
    #[output(dtype = dst_type)]
    ys: TensorList<'a>,
    #[attr(default = 1.2345678e-6)]
    epsilon: f32,
    #[attr(default = Mode::HalfEven)]
    mode: Mode,
    #[attr(default = I8, one_of = PACKED)]
    dst_type: DType,
    #[attr(default = [1, 2])]
    pads: &'a [i64],
}

#[op_tiling(Scale)]
fn scale(_: &Scale) -> Result<Plan<Data>> {
    decline!("is only declared")
}

#[op_tiling(Norm, matches = "aic-ascend910b-ops-info.ini")]
fn norm(
    #[input(dtype = [F16, F32])] x: Tensor,
    #[output(dtype = x)] y: Tensor,
    #[attr(default = 1.2345678e-6)] epsilon: f32,
    #[attr(default = "none")] label: &str,
    #[attr(default = true)] keep: bool,
    #[attr(default = [vec![1, 2], vec![3]])] blocks: &[Vec<i64>],
) -> Result<Plan<Data>> {
    decline!("is only declared")
}

// Ascend950's columns do not count, since there is no tiling for it.
#[op_tiling(Cast, soc = [Ascend910B], matches = "scale_def.cpp")]
#[combinations(of = [x, y], dtypes = [[F16, F32], [I8, I32]])]
fn cast(#[input] x: Tensor, #[output] y: Tensor) -> Result<Plan<Data>> {
    decline!("is only declared")
}

fn main() {
    assert_eq!(Registry::linked().unwrap().operators().len(), 3);
}
