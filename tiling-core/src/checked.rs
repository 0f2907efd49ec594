//! Arithmetic that refuses a call where it would overflow.

use crate::arith::{align_down, align_up, ceil_div};
use crate::error::cold;
use crate::{Error, Result};

/// Evaluates integer arithmetic as `i64`, and gives a refusal where it would overflow or divide by
/// zero.
///
/// It follows `+ - * / %`, `min`, `max` and the methods of [`Count`](crate::Count). Anything else
/// is an operand, of any integer type.
///
/// ```
/// # use tiling_core::prelude::*;
/// let (rows, cols) = (1i64 << 40, 4096u32);
/// assert_eq!(checked!(rows * cols.align_up(8) + 1)?, (1 << 52) + 1);
/// assert!(checked!(rows * rows).is_err());
/// # Ok::<(), tiling_core::Error>(())
/// ```
#[macro_export]
macro_rules! checked {
    ($($expression:tt)+) => {
        $crate::__private::checked_steps!($crate, $($expression)+)
            .finish(&::core::stringify!($($expression)+))
    };
}

/// A step of `checked!`: `None` once anything has overflowed.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Checked(Option<i64>);

macro_rules! steps {
    ($($name:ident($a:ident, $b:ident) => $result:expr;)*) => {$(
        #[inline]
        pub fn $name(self, other: Self) -> Self {
            Self(self.0.zip(other.0).and_then(|($a, $b)| $result))
        }
    )*};
}

impl Checked {
    pub fn new<T: TryInto<i64>>(number: T) -> Self {
        Self(number.try_into().ok())
    }

    steps! {
        plus(a, b) => a.checked_add(b);
        minus(a, b) => a.checked_sub(b);
        times(a, b) => a.checked_mul(b);
        over(a, b) => a.checked_div(b);
        modulo(a, b) => a.checked_rem(b);
        min(a, b) => Some(a.min(b));
        max(a, b) => Some(a.max(b));
        ceil_div(a, b) => ceil_div(a, b);
        align_up(a, b) => align_up(a, b);
        align_down(a, b) => align_down(a, b);
    }

    #[inline]
    pub fn finish(self, expression: &'static &'static str) -> Result<i64> {
        self.0.ok_or_else(|| cold(move || out_of_range(expression)))
    }
}

fn out_of_range(expression: &str) -> Error {
    Error::refused(&[], format_args!("`{expression}` overflows 64 bits or divides by zero"))
}
