//! The engine of CANN's `BroadcastBaseTiling`.
//!
//! A call's tensors become `axes`. From those, `schedule` picks the kernel, which splits either one
//! `flat` axis or several into `tiles`. `fill` writes the result into that kernel's struct.

pub(crate) mod data;
pub(crate) mod key;

#[cfg(feature = "host")]
pub(crate) mod any;
#[cfg(feature = "host")]
mod axes;
#[cfg(feature = "host")]
pub(crate) mod engine;
#[cfg(feature = "host")]
mod fill;
#[cfg(feature = "host")]
mod flat;
#[cfg(feature = "host")]
mod kernel;
#[cfg(feature = "host")]
mod schedule;
#[cfg(feature = "host")]
mod tiles;
