//! Lets CANN, or any C or C++ host, load operator tilings written in Rust.
//!
//! Add [`export!`] to an operator crate, and `tiling cann build` makes the library that CANN loads.
//! To do the same from Rust, turn on the feature `package` and use the module of that name.
//!
//! CANN and other hosts call the crate through a C ABI, which [`C_HEADER`] declares.

#[allow(unsafe_code, reason = "the C ABI")]
mod abi;
mod export;
#[cfg(all(feature = "package", unix))]
pub mod package;

/// The text of `tiling.h`, which declares and documents the C ABI.
pub const C_HEADER: &str = include_str!("../include/tiling.h");

/// The text of `Tiling.cmake`, whose function `tiling_link_crate` builds a crate into a target.
pub const CMAKE_MODULE: &str = include_str!("../cmake/Tiling.cmake");

#[doc(hidden)]
pub mod __private {
    pub use tiling_core::__private::linkme;

    pub use crate::export::TILING_CHOSEN;
}
