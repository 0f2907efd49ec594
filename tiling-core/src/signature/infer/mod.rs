//! What follows from a signature's rules alone: the dtypes and shapes of outputs, and the columns
//! of an `OpDef`.
//!
//! The macros turn each rule into a function of its own, and put a guard before each part of it that
//! reads what may be unknown. The modules here call those functions tensor by tensor.

pub(crate) mod columns;
pub(crate) mod dtypes;
mod scope;
pub(crate) mod shapes;

pub use columns::Column;
pub use dtypes::DTypes;
pub use scope::Scope;
pub(crate) use shapes::may_agree;
pub use shapes::{Shapes, call_with_dims, known_dim};

use super::rules::Culprits;
use crate::Result;

/// A rule as a function. `None` means that it reads what is not known.
type Rule<T> = fn(&Scope<'_>) -> Result<Option<T>>;

/// What a rule returns if it cannot tell.
pub const fn unknown<T>() -> Result<Option<T>> {
    Ok(None)
}

/// The rules of one input or output.
#[derive(Debug)]
#[doc(hidden)]
pub struct Rules {
    pub dtype: Option<Rule<DTypes>>,
    /// The positions of the attrs that `dtype` reads.
    pub dtype_attrs: &'static [usize],
    pub dtype_culprits: Culprits,
    pub shape: Option<Rule<Shapes>>,
    pub shape_culprits: Culprits,
    /// `read` or `written`.
    pub used: Option<Rule<bool>>,
}
