use tiling_core::prelude::*;

#[op_args(Scale, matches = "scale_def.cpp")]
struct Names<'a> {
    #[input]
    x: Tensor<'a>,
    #[input]
    gamma: Option<Tensor<'a>>,
    #[output]
    y: Tensor<'a>,
    #[attr]
    epsilon: f32,
    #[attr]
    axis: i64,
}

#[op_args(Cast, matches = "scale_def.cpp")]
struct Counts<'a> {
    #[input]
    x: Tensor<'a>,
    #[input]
    bias: Option<Tensor<'a>>,
    #[attr]
    axis: i64,
}

#[tiling_enum]
enum Mode {
    Floor,
    HalfEven,
}

#[op_args(Scale, matches = "scale_def.cpp")]
struct Types<'a> {
    #[input]
    x: HostTensor<'a>,
    #[input(name = "Gamma", format = [ND])]
    gamma: Tensor<'a>,
    #[input]
    sizes: Tensor<'a>,
    #[output(in_place = x)]
    scaled: Option<Tensor<'a>>,
    #[output]
    ys: Tensor<'a>,
    #[attr(default = 0)]
    axis: i64,
    #[attr(default = 1.23457e-6)]
    epsilon: f32,
    #[attr(default = Mode::Floor)]
    mode: Mode,
    #[attr(default = "int8")]
    dst_type: &'a str,
    #[attr]
    pads: &'a [i64],
}

#[op_args(Cast, matches = "scale_def.cpp")]
struct NarrowInput<'a> {
    #[input(dtype = [F16, I8])]
    x: Tensor<'a>,
    #[output]
    y: Tensor<'a>,
}

#[op_args(Cast, matches = "scale_def.cpp", matches_soc = [Ascend950])]
#[combinations(of = [x, y], dtypes = [[F16, F32], [Bf16, Bf16]], soc = [Ascend950])]
struct WrongTie<'a> {
    #[input]
    x: Tensor<'a>,
    #[output]
    y: Tensor<'a>,
}

#[op_args(Cast, matches = "scale_def.cpp", matches_soc = [Ascend310P])]
struct NoSuchSoc<'a> {
    platform: &'a Platform,
}

#[op_args(Shift, matches = "scale_def.cpp")]
struct NoSuchOperator<'a> {
    platform: &'a Platform,
}

fn main() {}
