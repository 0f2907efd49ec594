//! Structs and operators with all that is hard to write in C.

use tiling_core::op::{Operator, Registry};
use tiling_core::prelude::*;

pub(crate) fn operator(name: &str) -> &'static Operator {
    Registry::linked().unwrap().find(name).unwrap()
}

#[tiling_enum]
#[repr(i16)]
pub(crate) enum Rounding {
    Down = -1,
    Nearest = 0,
    #[tiling(name = "up\\\n#error")]
    Up = 1,
}

/// One axis.
#[tiling_data]
pub(crate) struct Axis {
    pub(crate) length: u32,
}

#[tiling_data]
pub(crate) struct Rows {
    pub(crate) flag: bool,
    /// The outer axis.
    pub(crate) axis: Axis,
    pub(crate) strides: [u16; 3],
}

#[tiling_data]
pub(crate) struct Columns {
    pub(crate) axis: Axis,
}

/// Ends in a backslash \
/// or its trigraph ??/
#[doc = "closes */ and opens /* a comment, 行数,\r#error after a lone CR\0\u{202e}\\ \t"]
#[tiling_data]
pub(crate) struct Everything {
    /// A splice here would swallow the field \
    pub(crate) flag: bool,
    pub(crate) signed_limits: [i64; 2],
    pub(crate) unsigned_limit: u64,
    pub(crate) small: i8,
    pub(crate) medium: i32,
    /// Has the name of the gap before `medium`.
    #[tiling(name = "mediumPH")]
    pub(crate) namesake: u8,
    pub(crate) halves: [f16; 2],
    pub(crate) brain: bf16,
    pub(crate) singles: [f32; 12],
    pub(crate) doubles: [f64; 12],
    pub(crate) rounding: Rounding,
    pub(crate) label: [CChar; 3],
    pub(crate) grid: [[u16; 3]; 2],
    #[tiling(name = "Axis")]
    pub(crate) axes: [Axis; 2],
    pub(crate) rows: Rows,
    pub(crate) last: u8,
}

#[tiling_key(base = 1000)]
pub(crate) struct MixedKey {
    #[key(digit = 1, values = [F16, F32])]
    dtype: DType,
    #[key(digit = 0)]
    aligned: bool,
}

#[op_tiling(Extremes)]
fn extremes() -> Result<Plan<Everything, MixedKey>> {
    macro_rules! floats {
        ($float:ident, $nans:expr) => {{
            let [signalling, payload] = $nans.map($float::from_bits);
            let (tiny, infinity) = ($float::from_bits(1), $float::INFINITY);
            let (max, nan) = ($float::MAX, $float::NAN);
            [0.1, -0.0, 3.0, 1e-7, tiny, max, infinity, -infinity, nan, -nan, signalling, payload]
        }};
    }
    let data = Everything {
        flag: true,
        signed_limits: [i64::MIN, i64::MAX],
        unsigned_limit: u64::MAX,
        small: i8::MIN,
        medium: i32::MIN,
        namesake: 255,
        halves: [f16::NAN, f16::MIN],
        brain: bf16::ONE,
        singles: floats!(f32, [0x7f80_0001, 0xffc1_2345]),
        doubles: floats!(f64, [0x7ff0_0000_0000_0001, 0xfff8_0000_0001_2345]),
        rounding: Rounding::Down,
        label: [b'\'', 0xe8, 0].map(CChar),
        grid: [[1, 2, 3], [4, 5, 6]],
        axes: [Axis { length: 7 }, Axis { length: u32::MAX }],
        rows: Rows { flag: true, axis: Axis { length: 8 }, strides: [9, 10, 11] },
        last: 12,
    };
    let key = MixedKey { dtype: F16, aligned: true };
    Ok(Plan::new(40, data).key(key).workspace(16 << 20).workspace(0))
}

#[tiling_enum]
pub(crate) enum Path {
    ByRow = 1,
    #[tiling(name = "by-row")]
    Namesake = 2,
    ByColumn = 30,
}

#[op_args(TwoWays)]
struct Args<'a> {
    #[input]
    x: Tensor<'a>,
}

#[op_tiling(TwoWays, keys = Path::ByRow | Path::Namesake)]
fn by_row(_: &Args) -> Result<Plan<Rows, Path>> {
    Ok(Plan::new(1, Rows::default()).key(Path::ByRow))
}

#[op_tiling(TwoWays, priority = 1, keys = Path::ByColumn)]
fn by_column(_: &Args) -> Result<Plan<Columns, Path>> {
    Ok(Plan::new(1, Columns::default()).key(Path::ByColumn))
}

#[op_args(PerSoc)]
struct PerSocArgs<'a> {
    #[input]
    x: Tensor<'a>,
}

#[op_tiling(PerSoc, soc = [Ascend910B])]
fn older(_: &PerSocArgs) -> Result<Plan<Rows>> {
    Ok(Plan::new(1, Rows::default()))
}

#[op_tiling(PerSoc, soc = [Ascend950])]
fn newer(_: &PerSocArgs) -> Result<Plan<Columns>> {
    Ok(Plan::new(1, Columns::default()))
}

/// Stands for a library struct that is shorter in a kernel than on the host.
#[tiling_data]
pub(crate) struct TCubeTiling {
    used_core_num: i32,
}

#[tiling_data]
pub(crate) struct Matmul {
    first: u8,
    cube: TCubeTiling,
    after: u8,
}

#[op_tiling(Multiply)]
fn multiply() -> Result<Plan<Matmul, u64>> {
    let data = Matmul { first: 1, cube: TCubeTiling { used_core_num: 24 }, after: 3 };
    Ok(Plan::new(24, data).key(u64::MAX))
}

/// A stand-in for CANN's header of library structs.
pub(crate) const LIBRARY: (&str, &str) = (
    "kernel_tiling/kernel_tiling.h",
    "#pragma once
     namespace AscendC { namespace tiling { struct TCubeTiling { int32_t usedCoreNum = 0; }; } }
     using AscendC::tiling::TCubeTiling;\n",
);

#[tiling_data(name = "Axis")]
pub(crate) struct OtherAxis {
    length: i32,
}
