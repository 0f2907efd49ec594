//! The checks and formulas that the tilings of quant operators share.
//!
//! | to say | use |
//! |---|---|
//! | which dtypes `y` may have, and how each may be rounded | `Casts`, with [`Rounding`] or [`RoundMode`] |
//! | that 4-bit elements are packed in pairs | `ensure_pairs` |
//! | how many scales there are | [`Granularity`], `per_tensor`, `per_token`, `per_channel`, `per_block`, `per_mx_block` |
//! | which axis is quantised | `Axis` |
//! | whether rows go through UB whole or in slices | `Pass`, `Room` |
//!
//! `docs/quant.md` builds an operator from them.
//!
//! The crate registers no operator. Without the default feature `host` it is `no_std`, and has only
//! the enums.

#![cfg_attr(not(feature = "host"), no_std)]

#[cfg(feature = "host")]
mod casts;
#[cfg(feature = "host")]
mod rows;
#[cfg(feature = "host")]
mod scales;

#[cfg(feature = "host")]
pub use casts::{Casts, ensure_pairs};
#[cfg(feature = "host")]
pub use rows::{Pass, Room};
#[cfg(feature = "host")]
pub use scales::{Axis, ScaleShape, per_block, per_channel, per_mx_block, per_tensor, per_token};

use tiling_core::prelude::*;

/// How a cast rounds, by the codes that the kernels of `GeluQuant` and `DynamicBlockQuant` read.
#[tiling_enum]
#[non_exhaustive]
pub enum RoundMode {
    /// To nearest, ties to even.
    Rint = 1,
    /// To nearest, ties away from zero.
    Round = 4,
    /// hifloat8's own rounding.
    Hybrid = 7,
}

/// How a cast rounds, by the codes that the kernels of `AscendQuantV2` and `DynamicMxQuant` read.
#[tiling_enum]
#[repr(i16)]
#[non_exhaustive]
pub enum Rounding {
    /// To nearest, ties away from zero.
    Round,
    /// Down.
    Floor,
    /// Up.
    Ceil,
    /// Towards zero.
    Trunc,
    /// To nearest, ties to even.
    Rint,
    /// hifloat8's own rounding.
    Hybrid,
}

/// What shares one scale. As an attr it has CANN's names, such as `pertoken`.
#[tiling_enum]
pub enum Granularity {
    /// All elements.
    #[tiling(name = "pertensor")]
    Tensor,
    /// A row.
    #[tiling(name = "pertoken")]
    Token,
    /// A column of a matrix.
    #[tiling(name = "perchannel")]
    Channel,
}
