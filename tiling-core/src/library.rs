//! The structs of CANN's libraries, such as [`TCubeTiling`], to hold in a struct of your own.
//!
//! Their layouts are the same in every release of CANN from 8.5.0 on. Each field has CANN's name in
//! snake case. CANN's own library tilings are not part of this crate, so you fill them yourself.
//!
//! ```
//! use tiling_core::library::TCubeTiling;
//! use tiling_core::prelude::*;
//!
//! #[tiling_data(size = 208)]
//! struct Project {
//!     batch: u32,
//!     #[tiling(offset = 8)]
//!     cube: TCubeTiling,
//! }
//!
//! let cube = TCubeTiling { used_core_num: 24, ..Default::default() };
//! assert_eq!(Project { batch: 1, cube }.to_bytes()[8], 24);
//! ```

#![allow(missing_docs, reason = "CANN documents these structs and their fields")]

tiling_macros::library_structs!();

/// The same structs as `kernel_tiling.h` has them, to hold in a struct with `layout = "c"`.
pub mod plain {
    tiling_macros::library_structs!(layout = "c");
}
