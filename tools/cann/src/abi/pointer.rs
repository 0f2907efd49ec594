//! Pointers and strings, to and from C.

use std::ffi::{CStr, c_char};
use std::slice;

use tiling_core::{Error, Result};

#[cold]
pub(super) fn null(name: &str) -> Error {
    Error::refused(&[name], "is a null pointer")
}

/// # Safety
///
/// `place` is null or valid for writes.
#[inline(always)]
pub(super) unsafe fn put<T>(place: *mut T, name: &str, value: T) -> Result<()> {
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
pub(super) unsafe fn items<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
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
pub(super) unsafe fn text<'a>(start: *const c_char, name: &str) -> Result<Option<&'a str>> {
    // SAFETY: the caller's promise.
    (!start.is_null()).then(|| utf8(unsafe { CStr::from_ptr(start) }.to_bytes(), name)).transpose()
}

pub(super) fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|error| {
        let at = error.valid_up_to();
        Error::refused(&[name], format_args!("is not UTF-8: byte {at} is {:#04x}", bytes[at]))
    })
}

/// `text` with a terminator, cut at a character if it is too long.
pub(super) fn terminated<const N: usize>(text: &str) -> [u8; N] {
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
