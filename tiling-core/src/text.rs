//! Phrases that several messages share.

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
