//! The keys of the operators on the elementwise engine. Their kernels ignore `sch_mode`.

use tiling_core::prelude::*;

/// The key of `Abs`.
#[tiling_enum]
pub enum AbsKey {
    /// `bfloat16`, which goes through `float32`.
    Widened = 101,
    /// The other real numbers.
    Real = 102,
    /// Complex numbers.
    Complex = 103,
}

/// The key of `AbsGrad`.
#[tiling_enum]
pub enum AbsGradKey {
    /// The only kernel.
    Elementwise = 101,
}

/// A dtype as [`FloatKey`] numbers it.
#[tiling_enum]
pub enum Float {
    /// `float16`.
    Fp16 = 1,
    /// `bfloat16`.
    Bf16 = 2,
    /// `float32`.
    Fp32 = 3,
}

/// The key of `Gelu`, `LeakyRelu` and `Sin`.
#[tiling_key(template, only = Self { sch_mode: 1, .. })]
pub struct FloatKey {
    /// Always 1.
    #[key(bits = 1, values = [0, 1])]
    pub sch_mode: u8,
    /// The dtype of the tensors.
    pub d_type: Float,
}

impl FloatKey {
    /// The key for `float16` or `bfloat16`, and else that for `float32`.
    pub const fn of(dtype: DType) -> Self {
        let d_type = match dtype {
            F16 => Float::Fp16,
            Bf16 => Float::Bf16,
            _ => Float::Fp32,
        };
        Self { sch_mode: 1, d_type }
    }
}

/// What `Exp` computes.
#[tiling_enum]
pub enum ExpForm {
    /// `e ^ x`.
    Plain = 1,
    /// `base ^ (scale * x + shift)`.
    General = 2,
}

/// The key of `Exp`.
#[tiling_key(template, only = Self { sch_mode: 0, .. })]
pub struct ExpKey {
    /// Always 0.
    #[key(bits = 1, values = [0, 1])]
    pub sch_mode: u8,
    /// The formula.
    pub form: ExpForm,
}

/// The key of `ZerosLike`.
#[tiling_key(template, only = Self { sch_mode: 1 })]
pub struct ZerosLikeKey {
    /// Always 1.
    #[key(bits = 1, values = [0, 1])]
    pub sch_mode: u8,
}
