//! Tilings for kernels that are written on CANN's elementwise and broadcast templates.
//!
//! Such a kernel declares its arithmetic as a graph of C++ types, the DAG. Its C++ tiling leaves
//! the split to CANN's `ElewiseBaseTiling` or `BroadcastBaseTiling`. `ElementwiseEngine` and
//! `BroadcastEngine` give the same plans as those two classes, and also describe the kernel for
//! verification. You state only how many buffers the DAG needs, and the sizes of its elements. The
//! manual's `docs/engines.md` shows how to find those.
//!
//! ```
//! # #[cfg(feature = "host")] {
//! use tiling_core::{Call, prelude::*};
//! use tiling_engines::{Dag, EleBaseTilingData16B, ElementwiseEngine};
//!
//! const ENGINE: ElementwiseEngine<1> = ElementwiseEngine::new(|kernel| match kernel.inputs {
//!     [F32] => Dag::new("CubeDag<float>::OpDag", 4, 4..=4),
//!     _ => Dag::new("CubeDag<half>::OpDag", 6, 2..=4),
//! });
//!
//! #[op_tiling(Cube, soc = [Ascend950], engine = ENGINE)]
//! fn cube(
//!     platform: &Platform,
//!     #[input(dtype = [F16, F32])] x: Tensor,
//!     #[output(dtype = x, shape = x)] y: Tensor,
//! ) -> Result<Plan<EleBaseTilingData16B>> {
//!     ENGINE.call(platform, [x], [y]).plan(())
//! }
//!
//! let call = Call::new("Cube", "Ascend950PR_9589")?.tensor("x", F16, [8, 4096])?;
//! assert_eq!(call.plan()?.launch.block_dim, 16);
//! assert!(call.verify()?.is_ok());
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate registers no operator. Without the default feature `host` it is `no_std`, and has only
//! the structs and the keys.

#![cfg_attr(not(feature = "host"), no_std)]

mod broadcast;
#[cfg(feature = "host")]
mod dag;
mod elementwise;
#[cfg(feature = "host")]
mod instance;
#[cfg(feature = "host")]
mod launch;
#[cfg(feature = "host")]
mod scalars;

pub use broadcast::data::{
    BroadcastBaseTilingData, BroadcastLastTransposeTilingData, BroadcastNlastTransposeTilingData,
    BroadcastOneDimTilingData, BroadcastOneDimTilingDataAdvance,
};
pub use broadcast::key::{BroadcastKey, Mode, NddmaKey};
pub use elementwise::data::{
    EleBaseTilingData, EleBaseTilingData16B, EleBaseTilingData24B, EleBaseTilingData32B,
};
#[cfg(feature = "host")]
pub use {
    broadcast::any::BroadcastData,
    broadcast::engine::{BroadcastCall, BroadcastEngine, Expand},
    dag::Dag,
    elementwise::engine::{ElementwiseCall, ElementwiseEngine},
    elementwise::split::ElementwiseData,
    instance::Instance,
    launch::{SIMT_CACHE, simt_local_memory},
    scalars::Scalar,
};
