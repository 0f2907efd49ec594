//! Types for the tiling key, which is the number that selects a variant of the kernel.
//!
//! A key is a [`tiling_key`](crate::tiling_key) struct or a [`tiling_enum`](crate::tiling_enum)
//! enum. It can also be `()`, for a kernel whose only key is 0, or a bare `u64`, which allows any
//! value.

pub(crate) mod codec;
pub(crate) mod matches;
mod part;

use core::fmt;

use crate::layout::TilingEnum;
use codec::{decode_part, decoded_whole};
#[cfg(feature = "host")]
pub(crate) use part::TemplateKind;
pub use part::{KeyPart, Part, PartValue};

/// A typed tiling key.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tiling key",
    note = "use a `#[tiling_key]` struct, a `#[tiling_enum]` enum, or `u64`"
)]
pub trait TilingKey: Copy + 'static {
    /// How the number is made up.
    const LAYOUT: &'static KeyLayout;

    /// The number that the kernel compares.
    ///
    /// # Errors
    ///
    /// If a part's value, or the combination, is not declared.
    fn encode(self) -> Result<u64, KeyError>;

    /// The key with this number.
    ///
    /// # Errors
    ///
    /// If [`encode`](Self::encode) never yields it.
    fn decode(key: u64) -> Result<Self, KeyError>;
}

/// How a key is made up: a base, plus each part's code times its unit.
#[derive(Debug)]
#[non_exhaustive]
pub struct KeyLayout {
    /// The name of the Rust type.
    pub name: &'static str,
    /// What is added to every key.
    pub base: u64,
    /// The parts, in the order declared.
    pub parts: &'static [Part],
}

impl KeyLayout {
    /// Each part with the value that it has in `key`; `None` where the code is not declared.
    pub fn values(&self, key: u64) -> impl Iterator<Item = (&'static Part, Option<PartValue>)> {
        let rest = key.checked_sub(self.base);
        self.parts.iter().map(move |part| (part, rest.and_then(|rest| part.read(rest))))
    }

    /// What `key` stands for, such as `template=rows, dtypes=f16`.
    pub fn meaning(&self, key: u64) -> impl fmt::Display {
        Meaning(self, key)
    }

    /// Whether it is packed as `GET_TPL_TILING_KEY` packs a key.
    #[cfg(feature = "host")]
    pub(crate) fn is_template(&self) -> bool {
        self.parts.iter().any(|part| part.template_kind().is_some())
    }

    /// Every number that the parts' values can add up to, or `None` if there are over `limit`.
    #[cfg(feature = "host")]
    pub(crate) fn candidates(&self, limit: usize) -> Option<Vec<u64>> {
        self.parts.iter().try_fold(vec![self.base], |keys, part| {
            let terms: Vec<u64> = part.terms().take(limit + 1).collect();
            let sums = keys.iter().flat_map(|key| terms.iter().map(move |term| key + term));
            (keys.len() * terms.len() <= limit).then(|| sums.collect())
        })
    }
}

struct Meaning<'a>(&'a KeyLayout, u64);

impl fmt::Display for Meaning<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (part, value)) in self.0.values(self.1).enumerate() {
            write!(f, "{}{}=", if index == 0 { "" } else { ", " }, part.name)?;
            match value {
                Some(value) => write!(f, "{value}")?,
                None => f.write_str("?")?,
            }
        }
        Ok(())
    }
}

/// Why a key is refused.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum KeyError {
    /// A part has a value that is not in its list.
    #[non_exhaustive]
    Value {
        /// The part.
        part: &'static Part,
        /// Its value.
        value: u64,
    },
    /// The number is not that of a declared combination.
    #[non_exhaustive]
    Undeclared {
        /// The key's type.
        layout: &'static KeyLayout,
        /// The number.
        key: u64,
    },
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Value { part, value } => {
                write!(f, "key part `{}` is {}, but must be {part}", part.name, part.named(value))
            }
            Self::Undeclared { layout, key } if layout.parts.is_empty() => {
                write!(f, "key {key} is not declared: the only key is {}", layout.base)
            }
            Self::Undeclared { layout, key } => {
                write!(
                    f,
                    "key {key} ({}) is not declared by `{}`",
                    layout.meaning(key),
                    layout.name
                )
            }
        }
    }
}

impl core::error::Error for KeyError {}

#[diagnostic::do_not_recommend]
impl TilingKey for () {
    const LAYOUT: &'static KeyLayout = &KeyLayout { name: "()", base: 0, parts: &[] };

    fn encode(self) -> Result<u64, KeyError> {
        Ok(0)
    }

    fn decode(key: u64) -> Result<Self, KeyError> {
        decoded_whole(key, ())
    }
}

#[diagnostic::do_not_recommend]
impl TilingKey for u64 {
    const LAYOUT: &'static KeyLayout =
        &KeyLayout { name: "u64", base: 0, parts: &[Part::new::<u64>("key")] };

    fn encode(self) -> Result<u64, KeyError> {
        Ok(self)
    }

    fn decode(key: u64) -> Result<Self, KeyError> {
        Ok(key)
    }
}

#[diagnostic::do_not_recommend]
impl<E: TilingEnum> TilingKey for E {
    const LAYOUT: &'static KeyLayout =
        &KeyLayout { name: E::LAYOUT.name, base: 0, parts: &[Part::new::<E>("variant").checked()] };

    fn encode(self) -> Result<u64, KeyError> {
        Ok(self.number())
    }

    fn decode(key: u64) -> Result<Self, KeyError> {
        decode_part::<Self, Self>(key, 0)
    }
}
