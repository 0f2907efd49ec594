//! Bounds on the input, far above real use, that keep time, memory and stack in check.

use std::cell::Cell;

use crate::error::{Error, Location, Result};

/// Bytes in one file.
pub const FILE_BYTES: usize = 8 << 20;
/// Bytes in one name or number.
pub const NAME_BYTES: usize = 1024;
/// Tokens for one header, counting its includes and everything that macros expand to.
pub const TOKENS: usize = 4 << 20;
/// Levels of includes, conditionals, macro arguments, scopes, parentheses, array dimensions or
/// nested structs.
pub const NESTING: usize = 64;
/// Fields in one struct, counting those of its nested structs.
pub const FIELDS: usize = 1 << 16;
/// Bytes in one struct.
pub const STRUCT_BYTES: u64 = 1 << 30;
/// Dtype columns of an `OpDef` on one SoC, once its lists are multiplied out.
pub const COLUMNS: usize = 1 << 16;
/// Values of one part of a key, and keys that are listed.
pub const KEYS: usize = 1 << 20;

/// What is left of [`TOKENS`]. Every step that can multiply the input draws on it.
pub(crate) struct Budget(Cell<Option<usize>>);

impl Budget {
    pub(crate) fn new() -> Self {
        Self(Cell::new(Some(TOKENS)))
    }

    /// Once this has failed it always does, so a caller that recovers cannot hide the failure.
    pub(crate) fn spend(&self, tokens: usize, at: &Location) -> Result<()> {
        self.0.set(self.0.get().and_then(|left| left.checked_sub(tokens)));
        match self.0.get() {
            Some(_) => Ok(()),
            None => Err(at.error(format!(
                "with its includes and macros, the header exceeds the limit of {TOKENS} tokens"
            ))),
        }
    }

    /// The cost of copying text.
    pub(crate) fn tokens_in(bytes: usize) -> usize {
        1 + bytes / 32
    }
}

pub(crate) fn too_deep(what: &str, at: &Location) -> Error {
    at.error(format!("{what} nest deeper than the limit of {NESTING}"))
}
