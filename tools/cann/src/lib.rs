//! Lets CANN, or any C or C++ host, load operator tilings written in Rust.
//!
//! Add [`export!`] to an operator crate, and `tiling cann build` makes the library that CANN loads.
//! That command is a thin layer over the module `package`, which needs the feature of that name.
//!
//! Underneath is the C ABI of [`C_HEADER`].

#[allow(unsafe_code, reason = "the C ABI")]
mod abi;
#[cfg(all(feature = "package", unix))]
pub mod package;

/// The text of `tiling.h`, which declares and documents the C ABI.
pub const C_HEADER: &str = include_str!("../include/tiling.h");

/// The text of `Tiling.cmake`, whose function `tiling_link_crate` builds a crate into a target.
pub const CMAKE_MODULE: &str = include_str!("../cmake/Tiling.cmake");

/// Exports this crate's operators, and those of the crates named, through the C ABI.
///
/// ```
/// # extern crate tiling_core as more_ops;
/// tiling_cann::export!(more_ops);
/// ```
///
/// The crate must not be built with `panic = "abort"`, or a panic would end the host's process.
#[macro_export]
macro_rules! export {
    ($($operators:path),* $(,)?) => {
        // Rust links only the crates that are named somewhere.
        const _: () = {
            $(#[allow(unused_imports)] use $operators as _;)*
            let _ = $crate::C_HEADER;
        };

        #[cfg(panic = "abort")]
        ::core::compile_error!(
            "with `panic = \"abort\"` a panic in a tiling would end the host's process; \
             build this crate with `panic = \"unwind\"`"
        );
    };
}
