//! The SoC that a plan is for.

mod family;
mod ini;
mod table;

use std::borrow::Cow;

pub use family::Family;

use crate::lookup::{folded, nearest};
use crate::{Error, Result, ensure};

/// A launch holds its block dim in 16 bits.
pub(crate) const MAX_CORES: i64 = u16::MAX as i64;

/// The SoC that a plan is for, as a tiling sees it. Sizes are in bytes.
///
/// Start from a built-in SoC or an ini file, and assign to override:
///
/// ```
/// # use tiling_core::{Family, Platform};
/// let mut platform = Platform::named("910b3")?;
/// assert_eq!((platform.family, platform.aiv_cores), (Family::Ascend910B, 40));
/// platform.aiv_cores = 16;
/// # Ok::<(), tiling_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Platform {
    /// The SoC's name: `Ascend910B3`.
    pub soc: Cow<'static, str>,
    /// Its family.
    pub family: Family,
    /// Its architecture: 2201 or 3510, for example.
    pub npu_arch: u32,
    /// The cube cores that the call may use.
    pub aic_cores: i64,
    /// The vector cores that the call may use. At least 1 when a tiling runs.
    pub aiv_cores: i64,
    /// One core's unified buffer, less what CANN reserves. At least 1 when a tiling runs.
    pub ub_size: i64,
    /// One core's L1 buffer, less what CANN reserves.
    pub l1_size: i64,
    /// One core's L0A buffer.
    pub l0a_size: i64,
    /// One core's L0B buffer.
    pub l0b_size: i64,
    /// One core's L0C buffer.
    pub l0c_size: i64,
    /// The L2 cache.
    pub l2_size: i64,
    /// The unit in which UB is addressed.
    pub ub_block_size: i64,
    /// A vector register, where the SoC has them.
    pub vreg_size: Option<i64>,
    /// The start of the first workspace, which CANN's libraries keep for themselves.
    pub lib_workspace: i64,
    /// What the runtime adds to each tensor's allocation.
    pub padding_size: i64,
}

fn lib_workspace(npu_arch: u32) -> i64 {
    if matches!(npu_arch, 2201 | 3510) { 16 << 20 } else { 2 << 20 }
}

impl Platform {
    /// The built-in SoCs, by name.
    pub fn all() -> &'static [Self] {
        &table::BUILT_IN
    }

    /// The built-in SoC of this name. Letter case, separators and the prefix `Ascend` are optional.
    ///
    /// # Errors
    ///
    /// A refusal that blames `platform`, with a suggestion.
    pub fn named(name: &str) -> Result<Self> {
        let all = Self::all();
        if let Ok(index) = all.binary_search_by(|platform| (*platform.soc).cmp(name)) {
            return Ok(all[index].clone());
        }
        let typed: String = folded(name).collect();
        let has_brand = typed.starts_with("ascend") || typed.starts_with("kirin");
        let typed = if has_brand { typed } else { format!("ascend{typed}") };
        if let Some(platform) = all.iter().find(|platform| folded(&platform.soc).eq(typed.chars()))
        {
            return Ok(platform.clone());
        }
        let socs = || all.iter().map(|platform| &*platform.soc);
        let continues = |soc: &&str| folded(soc).take(typed.len()).eq(typed.chars());
        let advice = match socs().rfind(continues).or_else(|| nearest(&typed, socs())) {
            Some(soc) => format!("did you mean `{soc}`?"),
            None => "expected one such as Ascend910B3 or Ascend950PR_9589".to_owned(),
        };
        let name = name.escape_debug();
        Err(Error::refused(&["platform"], format_args!("unknown SoC `{name}`; {advice}")))
    }

    /// Whether vector code works on registers, as on Ascend950 and Ascend350.
    pub fn is_regbase(&self) -> bool {
        matches!(self.npu_arch, 3510 | 5102)
    }

    /// Refuses values that no launch can have, so that tilings may divide by cores and multiply
    /// sizes without a check.
    pub(crate) fn validate(&self) -> Result<()> {
        const MAX_BUFFER: i64 = u32::MAX as i64;
        for (name, value, min, max) in [
            ("aiv_cores", self.aiv_cores, 1, MAX_CORES),
            ("aic_cores", self.aic_cores, 0, MAX_CORES),
            ("ub_size", self.ub_size, 1, MAX_BUFFER),
            ("l1_size", self.l1_size, 0, MAX_BUFFER),
            ("l0a_size", self.l0a_size, 0, MAX_BUFFER),
            ("l0b_size", self.l0b_size, 0, MAX_BUFFER),
            ("l0c_size", self.l0c_size, 0, MAX_BUFFER),
            ("l2_size", self.l2_size, 0, 1 << 48),
            ("ub_block_size", self.ub_block_size, 0, MAX_BUFFER),
            ("vreg_size", self.vreg_size.unwrap_or(0), 0, MAX_BUFFER),
            ("lib_workspace", self.lib_workspace, 0, MAX_BUFFER),
            ("padding_size", self.padding_size, 0, MAX_BUFFER),
        ] {
            let allowed = (min..=max).contains(&value);
            ensure!(allowed, [platform], "{name} is {value}, but must be from {min} to {max}");
        }
        Ok(())
    }
}
