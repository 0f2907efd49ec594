//! What an operator declares, and how a call is held to it: binding, rules and inference.
//!
//! Its public names are those of [`op`](crate::op).

pub(crate) mod attr;
pub(crate) mod bind;
pub(crate) mod combinations;
#[doc(hidden)]
pub(crate) mod declare;
#[doc(hidden)]
pub(crate) mod expected;
pub(crate) mod frame;
pub(crate) mod infer;
pub(crate) mod input;
mod launch;
#[doc(hidden)]
pub(crate) mod matches;
mod params;
#[doc(hidden)]
pub(crate) mod rules;
pub(crate) mod setup;

pub use attr::{AttrKind, AttrValue};
pub use combinations::Combinations;
pub use frame::Output;
pub use infer::Column;
pub use launch::{Launch, MAX_WORKSPACES};
pub(crate) use params::DEFAULT_IMPL;
pub use params::{Arity, AttrDomain, AttrParam, Cores, Signature, TensorParam};
pub use setup::{CompileInfo, Determinism, Setup};
