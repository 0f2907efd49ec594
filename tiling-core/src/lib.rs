//! Write, check and run operator tilings for Ascend NPUs.
//!
//! A tiling is the host function that splits an operator's work among cores before each launch,
//! and hands the kernel a struct of raw bytes. [`tiling_data`] declares the struct, and `op_tiling`
//! registers the function:
//!
//! ```
//! use tiling_core::prelude::*;
//!
//! #[tiling_data(size = 16)]
//! struct AbsTilingData {
//!     per_core: i64,
//!     last_core: i64,
//! }
//!
//! # #[cfg(feature = "host")]
//! #[op_tiling(Abs)]
//! fn abs(
//!     platform: &Platform,
//!     #[input(dtype = [F16, F32])] x: Tensor,
//!     #[output(dtype = x, shape = x)] y: Tensor,
//! ) -> Result<Plan<AbsTilingData>> {
//!     let cores = Tiles::deal_aligned(x.elements(), platform.aiv_cores, 16);
//!     Ok(Plan::new(cores.count, AbsTilingData { per_core: cores.size, last_core: cores.tail }))
//! }
//! # fn main() {}
//! ```
//!
//! # Features
//!
//! - `host` is on by default, and has everything that runs on the CPU: operators (`op`), the
//!   arithmetic of splitting work (`split`), checks of plans (`verify`, `sweep`), the `runtime`,
//!   and generated C++ (`cpp`). Without it, the crate is `no_std` and needs no allocator. It then
//!   has [`layout`] and [`key`], which are all that a kernel needs.
//! - `library` is on by default, and has the structs of CANN's libraries, such as `TCubeTiling`.
//!
//! # Terms
//!
//! CANN is Huawei's toolkit for these NPUs, and a SoC is one model of the chip. An attr is an
//! operator's argument that is not a tensor. UB is the unified buffer, a core's own fast memory,
//! and never means undefined behaviour here. The manual's `docs/glossary.md` has the other terms.

#![cfg_attr(not(feature = "host"), no_std)]

#[doc(hidden)]
#[path = "private.rs"]
#[allow(missing_docs)]
pub mod __private;
mod dtype;
mod format;
pub mod key;
pub mod layout;
#[cfg(feature = "library")]
pub mod library;
mod macros;
mod text;

/// Items that need the feature `host`. Modules stay outside it, or rustfmt would not find them.
macro_rules! host {
    ($($item:item)*) => { $(#[cfg(feature = "host")] $item)* };
}

#[cfg(feature = "host")]
mod arith;
#[cfg(feature = "host")]
mod checked;
#[cfg(feature = "host")]
pub mod cpp;
#[cfg(feature = "host")]
mod error;
#[cfg(feature = "host")]
mod kernel;
#[cfg(feature = "host")]
mod lookup;
#[cfg(feature = "host")]
pub mod op;
#[cfg(feature = "host")]
mod platform;
#[cfg(feature = "host")]
pub mod runtime;
#[cfg(feature = "host")]
mod signature;
#[cfg(feature = "host")]
pub mod split;
#[cfg(feature = "host")]
pub mod sweep;
#[cfg(feature = "host")]
mod tensor;
#[cfg(feature = "host")]
mod unwind;
#[cfg(feature = "host")]
pub mod verify;

host! {
    pub use arith::{Count, Count32};
    pub use error::{Error, ErrorKind, Result};
    pub use op::plan::Plan;
    pub use op::{Call, CompileInfo, Determinism};
    pub use platform::{Family, Platform};
    pub use tensor::{Dims, HostTensor, MAX_RANK, Shape, StridedTensor, Tensor, TensorList};
    pub use tensor::{PartialDims, UNKNOWN_DIM, UNKNOWN_RANK};
    pub use tensor::{Operand, OperandDesc, TensorDesc, TensorRef};
    pub use macros::{op_args, op_tiling};
}
pub use bytemuck;
pub use dtype::{DType, DTypeSet};
pub use format::Format;
pub use half::{bf16, f16};
pub use key::TilingKey;
pub use layout::{CChar, NoData, TilingData, TilingEnum};
pub use macros::{tiling_data, tiling_enum, tiling_key};
pub use zerocopy;

/// What an operator's module needs: `use tiling_core::prelude::*`.
pub mod prelude {
    pub use crate::DType::{
        Bf16, Bool, F8E4M3, F8E5M2, F16, F32, F64, HiF8, I4, I8, I16, I32, I64, U8, U16, U32, U64,
    };
    pub use crate::{CChar, DType, Format, NoData, TilingData, TilingEnum, TilingKey, bf16, f16};
    pub use crate::{tiling_data, tiling_enum, tiling_key};

    host! {
        pub use crate::split::{Broadcast, Buffer, Even, Grid, Tiles, Ub, broadcast};
        pub use crate::verify::{Core, Region};
        pub use crate::{CompileInfo, Count, Count32, Determinism, Family, Plan, Platform, Result};
        pub use crate::{HostTensor, StridedTensor, Tensor, TensorList};
        pub use crate::{checked, decline, ensure, op_args, op_tiling, refuse};
    }
}
