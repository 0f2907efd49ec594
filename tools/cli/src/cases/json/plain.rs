//! A quick reader for JSON without escapes, which nearly every case is.
//!
//! Parsing is half of `tiling batch`. This is cheaper than serde_json because it never says what is
//! wrong, or where. It gives up instead, and serde_json reads the text again.

use std::fmt;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};

/// Below serde_json's limit, so that it is serde_json that refuses.
const MAX_DEPTH: u8 = 32;

/// The same as [`serde_json::from_str`].
pub(crate) fn from_str<'a, T: Deserialize<'a>>(text: &'a str) -> serde_json::Result<T> {
    read(text).or_else(|GaveUp| serde_json::from_str(text))
}

fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    // This loop is vectorised, which one with an early exit would not be.
    let least = text.bytes().fold(u8::MAX, u8::min);
    if least < b' ' || memchr::memchr(b'\\', text.as_bytes()).is_some() {
        return Err(GaveUp);
    }
    let mut reader = Reader { text, at: 0, depth: 0 };
    let value = T::deserialize(&mut reader)?;
    if reader.peek().is_none() { Ok(value) } else { Err(GaveUp) }
}

type Result<T> = std::result::Result<T, GaveUp>;

#[derive(Debug)]
struct GaveUp;

impl fmt::Display for GaveUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("not plain JSON")
    }
}

impl std::error::Error for GaveUp {}

impl de::Error for GaveUp {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

struct Reader<'de> {
    text: &'de str,
    at: usize,
    depth: u8,
}

impl<'de> Reader<'de> {
    #[inline]
    fn rest(&self) -> &'de [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// The next byte that is no space.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b' ' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    fn expect(&mut self, byte: u8) -> Result<()> {
        if self.peek() != Some(byte) {
            return Err(GaveUp);
        }
        self.at += 1;
        Ok(())
    }

    #[inline]
    fn take(&mut self, length: Option<usize>) -> Result<&'de str> {
        let start = self.at;
        self.at += length.ok_or(GaveUp)?;
        self.text.get(start..self.at).ok_or(GaveUp)
    }

    #[inline]
    fn string(&mut self) -> Result<&'de str> {
        self.expect(b'"')?;
        let string = self.take(find_quote(self.rest()))?;
        self.at += 1;
        Ok(string)
    }

    /// Reads a number, unless it is a float or could overflow.
    #[inline]
    fn natural(&mut self) -> Option<u64> {
        let mut number = 0;
        for (length, &byte) in self.rest().iter().enumerate().take(19) {
            match byte {
                b'0'..=b'9' => number = 10 * number + u64::from(byte - b'0'),
                b'.' | b'e' | b'E' => break,
                _ => {
                    self.at += length;
                    return Some(number);
                }
            }
        }
        None
    }

    /// A number, a truth value or `null`.
    #[inline]
    fn word(&mut self) -> Result<&'de str> {
        self.take(self.rest().iter().position(|byte| b" ,]}".contains(byte)))
    }

    /// An array or an object, whose opening bracket is next.
    #[inline]
    fn items<T>(
        &mut self,
        close: u8,
        visit: impl FnOnce(Items<'_, 'de>) -> Result<T>,
    ) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(GaveUp);
        }
        (self.at, self.depth) = (self.at + 1, self.depth + 1);
        let value = visit(Items { reader: self, close, is_first: true })?;
        self.depth -= 1;
        self.expect(close).map(|()| value)
    }
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = GaveUp;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.peek().ok_or(GaveUp)? {
            b'"' => visitor.visit_borrowed_str(self.string()?),
            b'[' => self.items(b']', |items| visitor.visit_seq(items)),
            b'{' => self.items(b'}', |items| visitor.visit_map(items)),
            b'1'..=b'9' => match self.natural() {
                Some(number) => visitor.visit_u64(number),
                None => number(self.word()?, visitor),
            },
            _ => match self.word()? {
                "null" => visitor.visit_unit(),
                "true" => visitor.visit_bool(true),
                "false" => visitor.visit_bool(false),
                word => number(word, visitor),
            },
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.peek() {
            Some(b'n') if self.word()? == "null" => visitor.visit_none(),
            Some(b'n') => Err(GaveUp),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

/// Tests 16 bytes at once, which is all of most strings.
#[inline]
fn find_quote(bytes: &[u8]) -> Option<usize> {
    let quotes = bytes.first_chunk::<16>().map_or(0, |start| {
        u128::from_le_bytes(start.map(|byte| if byte == b'"' { 0xff } else { 0 }))
    });
    match quotes {
        0 => memchr::memchr(b'"', bytes),
        quotes => Some(quotes.trailing_zeros() as usize / 8),
    }
}

fn number<'de, V: Visitor<'de>>(word: &str, visitor: V) -> Result<V::Value> {
    let number = word.parse::<serde_json::Number>();
    number.and_then(|number| number.deserialize_any(visitor)).or(Err(GaveUp))
}

struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    close: u8,
    is_first: bool,
}

impl Items<'_, '_> {
    /// Moves to the next item, and says whether there is one.
    #[inline]
    fn advance(&mut self) -> Result<bool> {
        if self.reader.peek() == Some(self.close) {
            return Ok(false);
        }
        if !std::mem::take(&mut self.is_first) {
            self.reader.expect(b',')?;
        }
        Ok(true)
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = GaveUp;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if self.advance()? { seed.deserialize(&mut *self.reader).map(Some) } else { Ok(None) }
    }

    /// Most arrays are this short, and allocating a vector at once costs less than growing it.
    fn size_hint(&self) -> Option<usize> {
        Some(4)
    }
}

impl<'de> MapAccess<'de> for Items<'_, 'de> {
    type Error = GaveUp;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        if !self.advance()? {
            return Ok(None);
        }
        let key = self.reader.string()?;
        self.reader.expect(b':')?;
        seed.deserialize(BorrowedStrDeserializer::new(key)).map(Some)
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        seed.deserialize(&mut *self.reader)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    const PLAIN: &str = r#"{"a": [1, 20, 0, -3, 1.5e3, 18446744073709551615], "行": {"longer than 16 bytes": null}, "c": [true, false, [], {}, ""]}"#;

    #[track_caller]
    fn agrees_or_gives_up(text: &str) {
        if let Ok(value) = read::<Option<Value>>(text) {
            assert_eq!(Some(value), serde_json::from_str(text).ok(), "{text}");
        }
    }

    #[test]
    fn reads_plain_json_itself() {
        assert_eq!(read::<Value>(PLAIN).unwrap(), serde_json::from_str::<Value>(PLAIN).unwrap());
    }

    #[test]
    fn agrees_with_serde_json_after_any_one_slip() {
        for (at, old) in PLAIN.char_indices() {
            let (before, after) = (&PLAIN[..at], &PLAIN[at + old.len_utf8()..]);
            agrees_or_gives_up(before);
            agrees_or_gives_up(&format!("{before}{after}"));
            for new in ('\0'..='\x7f').chain(['é']) {
                agrees_or_gives_up(&format!("{before}{new}{after}"));
                agrees_or_gives_up(&format!("{before}{new}{old}{after}"));
            }
        }
    }

    #[test]
    fn leaves_deep_nesting_to_serde_json() {
        let error = from_str::<Value>(&"[".repeat(100_000)).unwrap_err();
        assert!(error.to_string().contains("recursion limit"), "{error}");
    }
}
