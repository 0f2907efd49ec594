//! The numbers that options take.

use std::num::{IntErrorKind, ParseIntError};
use std::str::FromStr;

/// Parses an option's value. Unlike clap's own parser, its errors say what is allowed.
pub(crate) fn whole<T: FromStr<Err = ParseIntError>>(text: &str) -> Result<T, &'static str> {
    text.parse().map_err(|error: ParseIntError| match error.kind() {
        IntErrorKind::Zero => "must be at least 1",
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => "must fit 64 bits",
        _ => "must be a whole number in decimal digits",
    })
}
