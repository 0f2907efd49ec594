//! What a kernel does, as its description reports it, and whether that covers the tensors.
//!
//! Its public names are those of [`verify`](crate::verify).

mod compare;
mod core;
mod cover;
mod finding;
mod region;
mod report;
mod tensors;
mod values;
mod walk;

pub use self::core::Core;
pub use cover::{Coverage, cover};
pub use finding::{Finding, FindingKind};
pub use region::Region;
pub use report::{Access, CoreUse, Report, Stage, Touch};
pub(crate) use tensors::Tensors;
