//! Tilings of CANN's operators, whose plans their unchanged kernels read.
//!
//! OnesLike, GeluQuant, DynamicBlockQuant and HcPre are always there. The features `elementwise` and
//! `quant` add more. A program's own operator of the same name replaces one of these.
//!
//! Each module holds an operator's struct and key. With the feature `host`, which is on by default,
//! linking the crate also registers the tilings; without it the crate is `no_std`.
//!
//! ```
//! # #[cfg(feature = "host")] {
//! use tiling_core::{Call, prelude::*};
//! use tiling_ops::gelu_quant::GeluQuantTilingData;
//!
//! let plan = Call::new("GeluQuant", "Ascend910B3")?.tensor("x", Bf16, [2048, 14336])?.plan()?;
//! assert_eq!(plan.read::<GeluQuantTilingData>()?.normal_core_process_num, 52);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(not(feature = "host"), no_std)]

pub mod dynamic_block_quant;
#[cfg(any(feature = "elementwise", feature = "dormant"))]
pub mod elementwise;
pub mod gelu_quant;
pub mod hc_pre;
#[cfg(feature = "host")]
mod limits;
pub mod ones_like;
#[cfg(any(feature = "quant", feature = "dormant"))]
pub mod quant_ops;

pub use tiling_quant::RoundMode;

#[cfg(feature = "host")]
tiling_core::stock_operators!();
