//! The boundary that no panic crosses.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tiling_core::{Error, Result};

use super::terminated;

#[repr(C)]
pub(super) struct RawError {
    culprits: [[u8; 64]; 2],
    message: [u8; 896],
}

/// Runs `body`, and reports its error or panic in `error`.
///
/// # Safety
///
/// `error` is null or valid for writes.
#[inline(always)]
pub(super) unsafe fn guard<T>(error: *mut RawError, body: impl FnOnce() -> Result<T>) -> Option<T> {
    // Nothing that `body` shares is mutable, so a panic leaves nothing half-changed.
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| {
        // Its destructor could panic again.
        std::mem::forget(payload);
        Err(Error::refused(&[], "a panic outside the tiling function; see standard error"))
    });
    // SAFETY: the caller's promise.
    outcome.map_err(|failure| unsafe { report(&failure, error) }).ok()
}

/// # Safety
///
/// As for [`guard`].
#[cold]
#[inline(never)]
unsafe fn report(failure: &Error, error: *mut RawError) {
    let culprit = |index| terminated(failure.culprits().get(index).map_or("", String::as_str));
    if !error.is_null() {
        let raw =
            RawError { culprits: [0, 1].map(culprit), message: terminated(failure.message()) };
        // SAFETY: the caller's promise.
        unsafe { error.write(raw) };
    }
}
