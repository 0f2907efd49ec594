//! Checks a plan against the source of the real kernel, without an NPU.
//!
//! A [`Kernel`] is compiled for the CPU against an imitation of Ascend C, the kernel language. The
//! imitation computes nothing, but records where each core would read and write. The result is a
//! [`Report`](tiling_core::verify::Report), in which each fault names the core, the file and the
//! line.
//!
//! ```no_run
//! use tiling_core::{Call, DType};
//! use tiling_trace::Kernel;
//!
//! let kernel = Kernel::new("op_kernel/scale.cpp");
//! let call = Call::new("Scale", "Ascend910B3")?.tensor("x", DType::F16, [4, 1000])?;
//! let report = kernel.verify(&call)?;
//! assert!(report.is_ok(), "{report}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It needs Linux on x86-64 or AArch64, a compiler for C++20, and `addr2line` of binutils.

mod build;
mod error;
mod invocation;
mod kernel;
mod run;

pub use build::cache_folder;
pub use error::{Error, Result};
pub use invocation::{Argument, Invocation};
pub use kernel::Kernel;
