//! The boundary that no panic crosses.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tiling_core::{Error, ErrorKind, Result};

use super::pointer::terminated;

/// The header's `TILING_ERROR_` constants.
#[repr(u32)]
enum Kind {
    Refused = 1,
    Bug = 2,
}

#[repr(C)]
pub(super) struct RawError {
    kind: Kind,
    culprits: [[u8; 64]; 2],
    message: [u8; 892],
}

/// Runs `body`, and reports its error or panic in `error`.
///
/// # Safety
///
/// `error` is null or valid for writes.
#[inline(always)]
pub(super) unsafe fn guard<T>(error: *mut RawError, body: impl FnOnce() -> Result<T>) -> Option<T> {
    // All that `body` can leave half-changed is the host's output, which a failure makes void.
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(value)) => return Some(value),
        Ok(Err(failure)) => Some(failure),
        Err(payload) => {
            // Its destructor could panic again.
            std::mem::forget(payload);
            None
        }
    };
    // SAFETY: the caller's promise.
    unsafe { report(failure, error) };
    None
}

/// `failure` is `None` for a panic.
///
/// # Safety
///
/// As for [`guard`].
#[cold]
#[inline(never)]
unsafe fn report(failure: Option<Error>, error: *mut RawError) {
    let (kind, culprits, message) = match &failure {
        Some(it) if it.kind() == ErrorKind::Bug => (Kind::Bug, it.culprits(), it.message()),
        Some(it) => (Kind::Refused, it.culprits(), it.message()),
        None => (Kind::Bug, &[][..], "a panic outside the tiling function; see standard error"),
    };
    let culprit = |index| terminated(culprits.get(index).map_or("", String::as_str));
    if !error.is_null() {
        let raw = RawError { kind, culprits: [0, 1].map(culprit), message: terminated(message) };
        // SAFETY: the caller's promise.
        unsafe { error.write_unaligned(raw) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind_of(body: impl FnOnce() -> Result<()>) -> u32 {
        let mut error = RawError { kind: Kind::Refused, culprits: [[0; 64]; 2], message: [0; 892] };
        // SAFETY: `error` is a local.
        assert!(unsafe { guard(&raw mut error, body) }.is_none());
        assert_ne!(error.message[0], 0);
        error.kind as u32
    }

    #[test]
    fn a_failure_says_whose_fault_it_is() {
        assert_eq!(kind_of(|| Err(Error::refused(&["x"], "is wrong"))), 1);
        assert_eq!(kind_of(|| panic!("as asked")), 2);
        // This test's program has no operator.
        assert_eq!(kind_of(|| tiling_core::op::Registry::linked().map(drop)), 2);
    }
}
