//! The engine of CANN's `ElewiseBaseTiling`.

pub(crate) mod data;
#[cfg(feature = "host")]
pub(crate) mod engine;
#[cfg(feature = "host")]
mod kernel;
#[cfg(feature = "host")]
pub(crate) mod split;
