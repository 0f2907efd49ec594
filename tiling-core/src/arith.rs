//! Arithmetic on counts. A library cannot turn on overflow checks for its users, so what is risky
//! is spelled out.

use std::any::type_name;
use std::fmt::Display;
use std::panic::Location;

use crate::error::cold;
use crate::{Error, Result};

/// Rounding and narrowing of counts. Dims, sizes and counts are `i64`, as in CANN.
///
/// ```
/// # use tiling_core::prelude::*;
/// assert_eq!([10.ceil_div(4), 10.align_up(4), 10.align_down(4)], [3, 12, 8]);
/// assert_eq!(300.fit::<u16>()?, 300);
/// assert!(300.fit::<u8>().is_err());
/// # Ok::<(), tiling_core::Error>(())
/// ```
pub trait Count: Copy + sealed::Sealed {
    /// The quotient, rounded up.
    ///
    /// # Panics
    ///
    /// If `divisor` is not positive. Inside [`checked!`](crate::checked) that is an error instead.
    #[must_use]
    fn ceil_div(self, divisor: i64) -> i64;

    /// The nearest multiple of `unit` that is not smaller.
    ///
    /// # Panics
    ///
    /// As [`ceil_div`](Self::ceil_div), and on overflow.
    #[must_use]
    fn align_up(self, unit: i64) -> i64;

    /// The nearest multiple of `unit` that is not larger.
    ///
    /// # Panics
    ///
    /// As [`align_up`](Self::align_up).
    #[must_use]
    fn align_down(self, unit: i64) -> i64;

    /// The same number in a narrower type.
    ///
    /// # Errors
    ///
    /// A refusal, if it does not fit.
    fn fit<T: TryFrom<i64>>(self) -> Result<T>;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for i64 {}
    impl Sealed for u32 {}
}

impl Count for i64 {
    #[inline] // A constant divisor folds, which saves 5% of a call or more.
    #[track_caller]
    fn ceil_div(self, divisor: i64) -> i64 {
        let Some(result) = ceil_div(self, divisor) else { cannot_round(self, divisor) };
        result
    }

    #[inline] // A constant divisor folds, which saves 5% of a call or more.
    #[track_caller]
    fn align_up(self, unit: i64) -> i64 {
        let Some(result) = align_up(self, unit) else { cannot_round(self, unit) };
        result
    }

    #[inline] // A constant divisor folds, which saves 5% of a call or more.
    #[track_caller]
    fn align_down(self, unit: i64) -> i64 {
        let Some(result) = align_down(self, unit) else { cannot_round(self, unit) };
        result
    }

    #[track_caller]
    fn fit<T: TryFrom<i64>>(self) -> Result<T> {
        match T::try_from(self) {
            Ok(narrow) => Ok(narrow),
            Err(_) => {
                let at = Location::caller();
                Err(cold(move || too_wide(self, type_name::<T>(), at)))
            }
        }
    }
}

/// The methods of [`Count`] for `u32`, the type of many kernels' fields. The second operand may be
/// an `i64` too.
///
/// ```
/// # use tiling_core::prelude::*;
/// let (length, cores): (u32, i64) = (1000, 48);
/// let per_core: u32 = length.ceil_div(cores).align_up(8);
/// assert_eq!(per_core.fit::<u8>()?, 24);
/// # Ok::<(), tiling_core::Error>(())
/// ```
// A trait of its own, whose methods take `&self`, so that a bare literal still finds `Count` first,
// and is an `i64`.
pub trait Count32: sealed::Sealed {
    /// As [`Count::ceil_div`].
    #[must_use]
    fn ceil_div(&self, divisor: impl Into<i64>) -> u32;

    /// As [`Count::align_up`]. It panics if the result does not fit `u32`.
    #[must_use]
    fn align_up(&self, unit: impl Into<i64>) -> u32;

    /// As [`Count::align_down`].
    #[must_use]
    fn align_down(&self, unit: impl Into<i64>) -> u32;

    /// The same number in another type.
    ///
    /// # Errors
    ///
    /// A refusal, if it does not fit.
    fn fit<T: TryFrom<i64>>(&self) -> Result<T>;
}

impl Count32 for u32 {
    #[track_caller]
    fn ceil_div(&self, divisor: impl Into<i64>) -> u32 {
        round_32(*self, divisor.into(), ceil_div)
    }

    #[track_caller]
    fn align_up(&self, unit: impl Into<i64>) -> u32 {
        round_32(*self, unit.into(), align_up)
    }

    #[track_caller]
    fn align_down(&self, unit: impl Into<i64>) -> u32 {
        round_32(*self, unit.into(), align_down)
    }

    #[track_caller]
    fn fit<T: TryFrom<i64>>(&self) -> Result<T> {
        i64::from(*self).fit()
    }
}

#[track_caller]
fn round_32(count: u32, unit: i64, round: impl Fn(i64, i64) -> Option<i64>) -> u32 {
    let result = round(count.into(), unit).and_then(|result| result.try_into().ok());
    let Some(result) = result else { cannot_round(count, unit) };
    result
}

#[cold]
#[track_caller]
fn cannot_round<T: Display>(count: T, unit: i64) -> ! {
    let ty = type_name::<T>();
    panic!("cannot round {count} by {unit}: the divisor must be positive, and the result fit {ty}")
}

fn too_wide(count: i64, ty: &str, at: &Location<'_>) -> Error {
    Error::refused(
        &[],
        format_args!("the plan needs {count} in a `{ty}`, which cannot hold it ({at})"),
    )
}

#[inline] // A constant divisor folds, which saves 5% of a call or more.
pub(crate) fn ceil_div(count: i64, divisor: i64) -> Option<i64> {
    match (count, divisor) {
        (_, ..=0) => None,
        (1.., _) => Some((count - 1) / divisor + 1),
        _ => Some(count / divisor),
    }
}

/// Units are nearly always constant powers of two, for which a mask does.
#[inline] // A constant divisor folds, which saves 5% of a call or more.
pub(crate) fn align_down(count: i64, unit: i64) -> Option<i64> {
    match unit {
        ..=0 => None,
        _ if unit & (unit - 1) == 0 => Some(count & -unit),
        _ => count.checked_sub(count.rem_euclid(unit)),
    }
}

#[inline] // A constant divisor folds, which saves 5% of a call or more.
pub(crate) fn align_up(count: i64, unit: i64) -> Option<i64> {
    align_down(count.checked_add(unit.checked_sub(1)?)?, unit)
}
