//! Finding things by the names that people type.

use std::str::FromStr;

use crate::text::choices;
use crate::{DType, Error, Format, Result};

/// Above this many names, a message does not list them.
const LISTED: usize = 16;

/// A name without letter case and separators: `gelu_quant` and `GeluQuant` are one.
pub(crate) fn folded(name: &str) -> impl Iterator<Item = char> + Clone {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).map(|c| c.to_ascii_lowercase())
}

/// The known name that `typed` is most likely a slip for.
pub(crate) fn nearest<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed: String = folded(typed).take(64).collect();
    let distance = |name| strsim::osa_distance(&typed, &folded(name).collect::<String>());
    let best = known.into_iter().map(|name| (distance(name), name)).min_by_key(|pair| pair.0)?;
    (best.0 <= typed.len().div_ceil(3)).then_some(best.1)
}

/// Says that `typed` is no known `what`, with a suggestion or the choices.
pub(crate) fn unknown<'a>(
    what: &str,
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let advice = match nearest(typed, known.iter().copied()) {
        Some(name) => format!("; did you mean `{name}`?"),
        None if known.len() <= LISTED => format!("; expected {}", choices(&known)),
        None => format!("; expected one such as {}", choices(&known[..4])),
    };
    format!("unknown {what} `{}`{advice}", typed.escape_debug())
}

/// As [`DType::from_name`], with a suggestion for a typo.
impl FromStr for DType {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = DType::ALL.iter().flat_map(|dtype| dtype.spellings()).copied();
        Self::from_name(name).ok_or_else(|| Error::refused(&[], unknown("dtype", name, known)))
    }
}

/// As [`Format::from_name`], with a suggestion for a typo.
impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Format::names().map(|named| named.1);
        Self::from_name(name).ok_or_else(|| Error::refused(&[], unknown("format", name, known)))
    }
}
