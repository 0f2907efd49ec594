//! What a graph engine does around a tiling, for hosts that launch kernels themselves.
//!
//! A [`Node`] is prepared once and tiled before each launch. It caches plans, rounds workspaces,
//! and appends what memory checks and exception dumps need.
//!
//! ```
//! # use tiling_core::prelude::*;
//! use tiling_core::runtime::{CacheStatus, Node};
//! use tiling_core::{TensorRef, op::Setup};
//! # #[tiling_data] struct CopyTilingData { length: i64 }
//! # #[op_tiling(Identity)]
//! # fn identity(#[input] x: Tensor) -> Result<Plan<CopyTilingData>> {
//! #     Ok(Plan::new(1, CopyTilingData { length: x.elements() }).workspace(100))
//! # }
//! # fn main() -> Result<()> {
//! let mut node = Node::new("Identity", &Setup::new(Platform::named("Ascend910B3")?))?;
//! let inputs = [TensorRef::new(F16, &[4, 1024]).into()];
//! assert_eq!(node.tile(&inputs, &[])?.workspaces(), [512]);
//! assert_eq!(node.tile(&inputs, &[])?.cache(), CacheStatus::Hit);
//! # Ok(()) }
//! ```

mod appendix;
mod cache;
mod fallible;
mod key;
mod node;
mod options;
mod tiled;
mod trace;
mod workspace;

pub use appendix::{Argument, DumpSink};
pub use fallible::{FallibleNode, Outcome};
pub use node::Node;
pub use options::Options;
pub use tiled::{CacheStatus, Tiled};
