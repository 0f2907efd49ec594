//! Pointers and strings, to and from C.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::slice;

use tiling_core::{Error, MAX_RANK, Result};

#[cold]
pub(super) fn null(name: &str) -> Error {
    Error::refused(&[name], "is a null pointer")
}

/// How many things an array from C may have, and what they are called. A count that is plainly
/// absurd, such as a negative one, is thus refused before anything is read.
#[derive(Clone, Copy)]
pub(super) struct Limit(usize, &'static str);

pub(super) const DIMS: Limit = Limit(MAX_RANK, "dims");
pub(super) const STRIDES: Limit = Limit(MAX_RANK, "strides");
pub(super) const ITEMS: Limit = Limit(1 << 24, "items");
/// No host has a larger address space.
pub(super) const BYTES: Limit = Limit(1 << 48, "bytes");

/// That `start` can point to `count` of `T`, as far as that can be seen.
#[inline(always)]
fn check<T>(start: *const T, count: usize, limit: Limit, name: &str) -> Result<()> {
    #[cold]
    fn fault(address: usize, align: usize, count: usize, limit: Limit, name: &str) -> Error {
        let Limit(most, things) = limit;
        let message = match address {
            _ if count > most => format!("has {count} {things}, but at most {most} are allowed"),
            0 => return null(name),
            _ => format!("points to {address:#x}, but must be aligned to {align} bytes"),
        };
        Error::refused(&[name], message)
    }
    if count <= limit.0 && !start.is_null() && start.is_aligned() {
        return Ok(());
    }
    Err(fault(start.addr(), align_of::<T>(), count, limit, name))
}

/// # Safety
///
/// `place` is valid for reads during `'a`, or fails [`check`].
#[inline(always)]
pub(super) unsafe fn one<'a, T>(place: *const T, name: &str) -> Result<&'a T> {
    check(place, 1, ITEMS, name)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { &*place })
}

/// # Safety
///
/// `place` is valid for writes during `'a`, or fails [`check`].
#[inline(always)]
pub(super) unsafe fn room<'a, T>(place: *mut T, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    check(place, 1, ITEMS, name)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { &mut *place.cast() })
}

/// C may pass any pointer for an empty array, which Rust's slices do not allow.
///
/// # Safety
///
/// `start` is valid for `count` reads during `'a`, or fails [`check`].
#[inline(always)]
pub(super) unsafe fn items<'a, T>(
    start: *const T,
    count: usize,
    limit: Limit,
    name: &str,
) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(start, count, limit, name)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { slice::from_raw_parts(start, count) })
}

/// # Safety
///
/// As for [`items`], and also for writes.
#[inline(always)]
pub(super) unsafe fn items_mut<'a, T>(
    start: *mut T,
    count: usize,
    limit: Limit,
    name: &str,
) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(start, count, limit, name)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { slice::from_raw_parts_mut(start, count) })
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
