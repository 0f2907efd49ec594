//! Operators at run time: finding one, preparing it and calling it.
//!
//! A tiling's author needs only [`Call`], in tests. Hosts use the rest:
//! [`Registry`] → [`Operator`] → [`Tiler`] → [`Launch`] and the struct's bytes.

mod call;
mod command_line;
mod engine;
mod inference;
pub(crate) mod plan;
mod plan_data;
mod registry;
pub(crate) mod stock;
pub(crate) mod strategy;
mod tiler;

pub use crate::signature::{
    Arity, AttrDomain, AttrKind, AttrParam, AttrValue, Column, Combinations, CompileInfo, Cores,
    Determinism, Launch, MAX_WORKSPACES, Output, Setup, Signature, TensorParam,
};
pub use call::{Call, Planned};
pub use engine::Engine;
pub use plan_data::PlanData;
pub use registry::{Operator, Registry};
pub use strategy::{CoreType, Strategy};
pub use tiler::Tiler;
