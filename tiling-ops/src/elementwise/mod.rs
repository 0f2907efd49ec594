//! Thirteen operators on the [engines](tiling_engines), for Ascend950.
//!
//! Their structs are those of the engines. The keys that are their own are here.

mod keys;

#[cfg(feature = "host")]
mod abs;
#[cfg(feature = "host")]
mod abs_grad;
#[cfg(feature = "host")]
mod add;
#[cfg(feature = "host")]
mod axpy;
#[cfg(feature = "host")]
mod exp;
#[cfg(feature = "host")]
mod floor_mod;
#[cfg(feature = "host")]
mod gelu;
#[cfg(feature = "host")]
mod greater;
#[cfg(feature = "host")]
mod leaky_relu;
#[cfg(feature = "host")]
mod mul;
#[cfg(feature = "host")]
mod select_v2;
#[cfg(feature = "host")]
mod sin;
#[cfg(feature = "host")]
mod zeros_like;

pub use keys::{AbsGradKey, AbsKey, ExpForm, ExpKey, Float, FloatKey, ZerosLikeKey};

#[cfg(feature = "host")]
tiling_core::stock_operators!(if cfg!(feature = "elementwise"));
