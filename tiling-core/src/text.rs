//! Phrases that several messages share, and comparisons of text for constants.

use core::fmt::{self, Display};

/// Writes `a, b or c`.
pub(crate) fn write_choices<T: Display>(
    out: &mut impl fmt::Write,
    choices: impl IntoIterator<Item = T>,
) -> fmt::Result {
    let mut choices = choices.into_iter().peekable();
    let Some(first) = choices.next() else { return out.write_str("none") };
    write!(out, "{first}")?;
    while let Some(choice) = choices.next() {
        write!(out, "{}{choice}", if choices.peek().is_some() { ", " } else { " or " })?;
    }
    Ok(())
}

/// `a, b or c`.
#[cfg(feature = "host")]
pub(crate) fn choices<T: Display>(choices: impl IntoIterator<Item = T>) -> String {
    let mut text = String::new();
    write_choices(&mut text, choices).expect("a String takes any text");
    text
}

/// `a == b`, for constants.
#[doc(hidden)]
pub const fn same_text(a: &str, b: &str) -> bool {
    compare_text(a, b, false)
}

/// Whether two texts are the same, for constants.
pub(crate) const fn compare_text(a: &str, b: &str, ignores_case: bool) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b)
        && (*x == *y || (ignores_case && x.eq_ignore_ascii_case(y)))
    {
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}
