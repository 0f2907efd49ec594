//! Generates the C and C++ that a kernel needs from the Rust declarations.
//!
//! | Function | Writes | For |
//! |---|---|---|
//! | [`header`] | plain structs and key constants | a kernel that includes its struct |
//! | [`registration`] | CANN's `BEGIN_TILING_DATA_DEF` macros | a kernel whose build generates the struct |
//! | [`constant`] | one plan as a `constexpr` value | static shapes |
//! | [`assertions`] | `static_assert`s on the kernel's own types | a kernel on an engine |
//! | [`Project`] | the `OpDef`, the struct header and the key header, as files | a whole operator project |
//!
//! The text depends on the arguments alone, so a `build.rs` can write it, or a test can compare it
//! with a committed file. Any number of these texts can be included in one translation unit.
//!
//! ```
//! use tiling_core::prelude::*;
//!
//! #[tiling_data]
//! struct Scale {
//!     min_scale: f32,
//!     row_num: i64,
//! }
//!
//! let header = tiling_core::cpp::header(Scale::LAYOUT)?;
//! assert!(header.contains("    float minScale;\n    uint8_t rowNumPH[4];\n    int64_t rowNum;\n"));
//! # Ok::<(), tiling_core::Error>(())
//! ```

/// Appends a formatted line to a `String`.
macro_rules! put {
    ($out:expr, $($format:tt)+) => {{
        $out.push_str(&format!($($format)+));
        $out.push('\n');
    }};
}

mod assertions;
mod constant;
mod header;
mod key_header;
mod keys;
mod op_def;
mod project;
mod registration;
mod structs;
mod text;

pub use assertions::assertions;
pub use constant::constant;
pub use header::header;
pub use project::{Change, Project};
pub use registration::{registered_classes, registration};

use crate::layout::StructLayout;
use crate::op::{Operator, Strategy};
use crate::{Error, Platform, Result};

/// What to write C++ for: made from an [`Operator`] or from a [`StructLayout`].
#[derive(Clone, Debug)]
pub struct Source {
    name: &'static str,
    structs: Vec<&'static StructLayout>,
    /// Empty for a lone struct.
    strategies: Vec<Strategy>,
}

impl Source {
    /// Only the strategies that are tried on `platform`: for an operator whose SoCs give one name
    /// or one key to different structs.
    ///
    /// # Errors
    ///
    /// If there are none.
    pub fn on(operator: &Operator, platform: &Platform) -> Result<Self> {
        let source = Self::of(operator, |strategy| strategy.applies_to(platform));
        if source.strategies.is_empty() {
            let message = format!("is {}, for which {} has no tiling", platform.soc, source.name);
            return Err(Error::refused(&["platform"], message));
        }
        Ok(source)
    }

    fn of(operator: &Operator, keep: impl Fn(&Strategy) -> bool) -> Self {
        let strategies: Vec<_> = operator.strategies().iter().copied().filter(keep).collect();
        let structs = strategies.iter().map(|strategy| strategy.data()).collect();
        Self { name: operator.name(), structs, strategies }
    }
}

impl From<&Operator> for Source {
    fn from(operator: &Operator) -> Self {
        Self::of(operator, |_| true)
    }
}

impl From<&'static StructLayout> for Source {
    fn from(layout: &'static StructLayout) -> Self {
        Self { name: layout.name, structs: vec![layout], strategies: Vec::new() }
    }
}
