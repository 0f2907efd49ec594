//! One line for each call, through the `log` crate.

use std::fmt;

use log::Level;

use super::{CacheStatus, Tiled};
use crate::Error;

const TARGET: &str = "tiling_core::runtime";

/// One load and a comparison; nothing at all under `log`'s `max_level_*` features.
pub(super) fn is_on() -> bool {
    Level::Trace <= log::STATIC_MAX_LEVEL && Level::Trace <= log::max_level()
}

/// `known` is the number of workspaces known at compile time.
#[cold]
#[inline(never)]
pub(super) fn tiled(operator: &str, tiled: Tiled<'_>, known: usize) {
    log::trace!(
        target: TARGET,
        "{operator}: tiling key {}, atomic clean {}, block dim {}, tiling cond {}, cache {}, \
         {} bytes: {}",
        tiled.tiling_key(),
        u8::from(tiled.atomic_clean()),
        tiled.block_dim(),
        tiled.tiling_cond(),
        tiled.cache(),
        tiled.data().len(),
        Bytes(tiled.data()),
    );
    if known > 0 {
        log::trace!(
            target: TARGET,
            "{operator}: workspaces tiled {}, known {known}, in all {known}: {:?}",
            tiled.results.tiled_workspaces,
            tiled.workspaces(),
        );
    }
}

#[cold]
pub(super) fn failed(operator: &str, error: &Error) {
    log::trace!(target: TARGET, "{operator}: cache {}, failed: {error}", CacheStatus::Disabled);
}

struct Bytes<'a>(&'a [u8]);

impl fmt::Display for Bytes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:#04x} "))
    }
}
