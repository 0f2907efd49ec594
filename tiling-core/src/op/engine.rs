//! Kernels that many operators share.

use crate::kernel::Core;
use crate::{DType, Result};

use super::Signature;

/// What the option `engine` of `#[op_tiling]` takes: a kind of kernel that reads a `D` under a key
/// `K`, and that can describe itself. It stands in for the option `kernel`.
pub trait Engine<D, K> {
    /// Says what one core does with a plan, as the function of `kernel = ...` would.
    ///
    /// # Errors
    ///
    /// If the kernel cannot run on `data`. That is a finding.
    fn describe(&self, core: &mut Core<'_>, data: &D, key: K) -> Result<()>;

    /// What the plans assume of the kernel that is compiled for `key` and `dtypes`, as constant
    /// expressions of C++. [`cpp::assertions`](crate::cpp::assertions) writes them out.
    /// There is a dtype for each input of `signature`, and then for each output.
    ///
    /// # Errors
    ///
    /// If the engine does not suit `signature`.
    fn assumptions(&self, signature: &Signature, dtypes: &[DType], key: K) -> Result<Vec<String>>;
}
