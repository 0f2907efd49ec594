//! What fits a core's unified buffer.

use std::fmt;

use super::largest;
use crate::error::cold;
use crate::{Count, Error, Platform, Result};

/// A kernel's buffers are rounded up to this many bytes.
pub const UB_ALIGN: i64 = 32;

/// A named buffer in UB, or several of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Buffer {
    /// What it holds, for messages and pictures.
    pub name: &'static str,
    /// The bytes of one copy; for [`Ub::items`], of one item in it.
    pub bytes: i64,
    /// The number of copies.
    pub copies: i64,
}

impl Buffer {
    /// One buffer.
    pub const fn new(name: &'static str, bytes: i64) -> Self {
        Self { name, bytes, copies: 1 }
    }

    /// Two of them, so that one is filled while the other is used.
    #[must_use]
    pub const fn double(self) -> Self {
        self.times(2)
    }

    /// `copies` of them.
    #[must_use]
    pub const fn times(self, copies: i64) -> Self {
        Self { copies: self.copies.saturating_mul(copies), ..self }
    }

    /// None of them unless `needed`: for the buffer of an optional input.
    #[must_use]
    pub const fn only_if(self, needed: bool) -> Self {
        self.times(needed as i64)
    }

    /// The bytes that all copies take, each rounded up. A size that is negative or over 2^40
    /// counts as 2^40, which no UB holds, and the total stops at 2^56, so that sums cannot wrap.
    #[inline] // Constant sizes fold, which saves 5% of a call or more.
    pub fn footprint(self) -> i64 {
        const HUGE: u64 = 1 << 40;
        const MASK: u64 = UB_ALIGN as u64 - 1;
        let bytes = (self.bytes.cast_unsigned().min(HUGE) + MASK) & !MASK;
        bytes.saturating_mul(self.copies.cast_unsigned()).min(HUGE << 16).cast_signed()
    }
}

/// `x 2×4096`.
impl fmt::Display for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.copies {
            1 => write!(f, "{} {}", self.name, self.bytes),
            copies => write!(f, "{} {copies}×{}", self.name, self.bytes),
        }
    }
}

/// A budget of UB, spent on named buffers. Its refusals blame `platform` and list them.
///
/// ```
/// # use tiling_core::{prelude::*, split::{Buffer, Ub}};
/// let ub = Ub::of(&Platform::named("Ascend910B3")?).reserve([Buffer::new("scratch", 8192)])?;
/// let per_element = [Buffer::new("x", 2).double(), Buffer::new("y", 4).double()];
/// assert_eq!(ub.items(per_element, 16)?, 15680);
/// # Ok::<(), tiling_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ub {
    size: i64,
    free: i64,
}

impl Ub {
    /// All of one core's UB.
    pub fn of(platform: &Platform) -> Self {
        Self { size: platform.ub_size, free: platform.ub_size }
    }

    /// The bytes that are left.
    pub fn free(self) -> i64 {
        self.free
    }

    /// Whether these buffers fit what is left.
    #[inline] // Constant sizes fold, which saves 5% of a call or more.
    pub fn holds<const N: usize>(self, buffers: [Buffer; N]) -> bool {
        footprint(&buffers) <= self.free
    }

    /// What is left after these buffers.
    ///
    /// # Errors
    ///
    /// If they do not fit.
    #[inline(always)] // Constant sizes fold, which saves 5% of a call or more.
    pub fn reserve<const N: usize>(self, buffers: [Buffer; N]) -> Result<Self> {
        match self.free - footprint(&buffers) {
            free @ 0.. => Ok(Self { free, ..self }),
            _ => Err(cold(move || self.too_small(&buffers))),
        }
    }

    /// The most items, a multiple of `unit`, for which buffers of these bytes per item fit.
    ///
    /// # Errors
    ///
    /// If not even `unit` items fit.
    ///
    /// # Panics
    ///
    /// If `unit` is not positive, or an item takes no bytes.
    #[inline(always)] // Constant sizes fold, which saves 5% of a call or more.
    #[track_caller]
    pub fn items<const N: usize>(self, per_item: [Buffer; N], unit: i64) -> Result<i64> {
        let sized = move |items: i64| {
            per_item.map(|it| Buffer { bytes: it.bytes.saturating_mul(items), ..it })
        };
        let bytes = |it: &Buffer| it.bytes.saturating_mul(it.copies);
        let item = per_item.iter().map(bytes).fold(0, i64::saturating_add);
        let mut items = (self.free / item).align_down(unit);
        if sized(unit).iter().any(|it| it.bytes % UB_ALIGN != 0) {
            items = unit
                * largest(1..=items / unit, |units| self.holds(sized(units * unit))).unwrap_or(0);
        }
        if items > 0 { Ok(items) } else { Err(cold(move || self.too_small(&sized(unit)))) }
    }

    fn too_small(self, buffers: &[Buffer]) -> Error {
        let reserved = Buffer::new("reserved", self.size - self.free);
        let all = buffers.iter().chain([&reserved]).filter(|buffer| buffer.footprint() != 0);
        let names = all.map(Buffer::to_string).collect::<Vec<_>>().join(", ");
        let (size, needed) = (self.size, footprint(buffers) + reserved.bytes);
        let message =
            format!("ub_size is {size}, but the kernel needs at least {needed} bytes ({names})");
        Error::refused(&["platform"], message)
    }
}

#[inline] // Constant sizes fold, which saves 5% of a call or more.
fn footprint(buffers: &[Buffer]) -> i64 {
    buffers.iter().map(|buffer| buffer.footprint()).sum()
}
