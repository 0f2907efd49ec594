//! `tiling_core::cpp`, judged by C and C++ compilers.

mod compiler;
mod constant;
mod fixtures;
mod header;
mod project;
mod registration;
mod stored;
mod unusual;

use tiling_ops as _;
