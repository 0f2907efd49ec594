//! Operators at run time: finding one, preparing it and calling it.
//!
//! A tiling's author needs only [`Call`], in tests. Hosts use the rest:
//! [`Registry`] → [`Operator`] → [`Tiler`] → [`Launch`] and the struct's bytes.

pub(crate) mod attr;
pub(crate) mod bind;
mod call;
pub(crate) mod combinations;
mod command_line;
#[doc(hidden)]
pub(crate) mod declare;
mod engine;
#[doc(hidden)]
pub(crate) mod expected;
pub(crate) mod frame;
pub(crate) mod infer;
pub(crate) mod input;
mod launch;
#[doc(hidden)]
pub(crate) mod matches;
pub(crate) mod plan;
mod plan_data;
mod registry;
#[doc(hidden)]
pub(crate) mod rules;
pub(crate) mod setup;
mod signature;
pub(crate) mod stock;
pub(crate) mod strategy;
mod tiler;

pub use attr::{AttrKind, AttrValue};
pub use call::{Call, Planned};
pub use combinations::Combinations;
pub use engine::Engine;
pub use infer::Column;
pub use launch::{Launch, MAX_WORKSPACES};
pub use plan_data::PlanData;
pub use registry::{Operator, Registry};
pub use setup::{CompileInfo, Determinism, Setup};
pub use signature::{Arity, AttrDomain, AttrParam, Cores, Signature, TensorParam};
pub use strategy::{CoreType, Strategy};
pub use tiler::{Output, Tiler};
