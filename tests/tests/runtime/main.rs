//! The runtime, on operators that show what it did.

mod appendices;
mod cache;
mod node;
mod probe;
mod trace;
