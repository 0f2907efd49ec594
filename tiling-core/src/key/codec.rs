//! What generated `encode` and `decode` functions call.

use super::{KeyError, KeyPart, TilingKey};

/// The error for a number that `K` does not declare.
pub const fn undeclared<K: TilingKey>(key: u64) -> KeyError {
    KeyError::Undeclared { layout: K::LAYOUT, key }
}

/// Reads part `index` of `key`.
pub fn decode_part<K: TilingKey, T: KeyPart>(key: u64, index: usize) -> Result<T, KeyError> {
    let value = K::LAYOUT.values(key).nth(index).and_then(|(_, value)| value);
    value.and_then(|value| T::from_number(value.number)).ok_or(undeclared::<K>(key))
}

/// Accepts `decoded` if it is all of `key`, with no stray digit between the parts.
pub fn decoded_whole<K: TilingKey>(key: u64, decoded: K) -> Result<K, KeyError> {
    if decoded.encode()? == key { Ok(decoded) } else { Err(undeclared::<K>(key)) }
}
