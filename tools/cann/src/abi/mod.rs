//! The functions of `include/tiling.h`. Each `repr(C)` struct here mirrors one there.
//!
//! The safety contract of every function is the header's: a pointer is null, or valid for what the
//! header says it points to, until the call returns.

mod call;
mod catalog;
mod error;
mod setup;

use std::ffi::{CStr, c_char};
use std::{ptr, slice};

use tiling_core::op::{Registry, Tiler};
use tiling_core::{Error, Platform, Result};

use call::{RawCall, RawPlan};
use catalog::RawCatalog;
use error::{RawError, guard};
use setup::{RawPlatform, RawSetup};

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_catalog(error: *mut RawError) -> *const RawCatalog {
    // SAFETY: the header's contract.
    unsafe { guard(error, catalog::get) }.map_or(ptr::null(), ptr::from_ref)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_platform(
    soc: *const c_char,
    platform: *mut RawPlatform,
    error: *mut RawError,
) -> bool {
    // SAFETY: the header's contract.
    unsafe {
        guard(error, || {
            let named = Platform::named(text(soc, "platform")?.ok_or_else(|| null("soc"))?)?;
            put(platform, "platform", RawPlatform::from(&named))
        })
    }
    .is_some()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_prepare(
    op: *const c_char,
    setup: *const RawSetup,
    error: *mut RawError,
) -> Option<Box<Tiler>> {
    // SAFETY: the header's contract.
    unsafe {
        guard(error, || {
            let operator = Registry::linked()?.find(text(op, "op")?.ok_or_else(|| null("op"))?)?;
            let setup = setup.as_ref().ok_or_else(|| null("setup"))?.read(operator.signature())?;
            operator.prepare(&setup).map(Box::new)
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_release(node: Option<Box<Tiler>>) {
    // An operator's compile info can have a destructor, and that can panic.
    let release = || {
        drop(node);
        Ok(())
    };
    // SAFETY: null is allowed.
    unsafe { guard(ptr::null_mut(), release) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn tiling_v1_tile(
    node: Option<&Tiler>,
    call: Option<&RawCall>,
    plan: *mut RawPlan,
    error: *mut RawError,
) -> bool {
    // SAFETY: the header's contract.
    unsafe {
        guard(error, || {
            let (node, call) =
                (node.ok_or_else(|| null("node"))?, call.ok_or_else(|| null("call"))?);
            put(plan, "plan", call.tile(node)?)
        })
    }
    .is_some()
}

#[cold]
fn null(name: &str) -> Error {
    Error::refused(&[name], "is a null pointer")
}

/// # Safety
///
/// `place` is null or valid for writes.
#[inline(always)]
unsafe fn put<T>(place: *mut T, name: &str, value: T) -> Result<()> {
    if place.is_null() {
        return Err(null(name));
    }
    // SAFETY: the caller's promise.
    unsafe { place.write(value) };
    Ok(())
}

/// C may pass any pointer for an empty array, which Rust's slices do not allow.
///
/// # Safety
///
/// `start` is null, or valid for `count` reads during `'a`.
#[inline(always)]
unsafe fn items<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    } else if start.is_null() {
        return Err(null(name));
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { slice::from_raw_parts(start, count) })
}

/// # Safety
///
/// `start` is null, or a terminated string that lasts for `'a`.
unsafe fn text<'a>(start: *const c_char, name: &str) -> Result<Option<&'a str>> {
    // SAFETY: the caller's promise.
    (!start.is_null()).then(|| utf8(unsafe { CStr::from_ptr(start) }.to_bytes(), name)).transpose()
}

fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|error| {
        let at = error.valid_up_to();
        Error::refused(&[name], format_args!("is not UTF-8: byte {at} is {:#04x}", bytes[at]))
    })
}

/// `text` with a terminator, cut at a character if it is too long.
fn terminated<const N: usize>(text: &str) -> [u8; N] {
    let length = (0..N.min(text.len() + 1)).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let mut bytes = [0; N];
    bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
    bytes
}

#[cfg(test)]
mod tests {
    use super::terminated;

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(&terminated("ab"), b"ab\0\0");
        assert_eq!(&terminated("abcd"), b"abc\0");
        assert_eq!(&terminated("a\u{5f20}"), b"a\0\0\0");
    }
}
