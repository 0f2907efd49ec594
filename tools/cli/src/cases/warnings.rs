//! Warnings about cases. A slip in a generated file is in every case, and is told once.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::error::file_name;
use crate::output;

/// The most different warnings of one run, so that memory stays flat.
const MAX_WARNINGS: usize = 1000;

#[derive(Default)]
pub(super) struct Warnings {
    told: Mutex<HashSet<String>>,
}

impl Warnings {
    pub(super) fn tell(&self, path: &Path, case: &str, warning: &str) {
        let mut told = self.told.lock().unwrap_or_else(PoisonError::into_inner);
        let file = file_name(path);
        if told.len() < MAX_WARNINGS && told.insert(format!("{file}: {warning}")) {
            output::warn(format_args!("{file}: first in case {case}: {warning}"));
            if told.len() == MAX_WARNINGS {
                output::warn(format_args!("that makes {MAX_WARNINGS} warnings; no more are shown"));
            }
        }
    }
}
