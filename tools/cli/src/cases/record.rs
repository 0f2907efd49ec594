//! Writes an `expect` into the cases of a file, and changes no other byte of it.

use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::file::File;
use super::stream::{offset, split};
use crate::error::{Error, Result};
use crate::{input, output};

/// A file of cases, and the answers that are to go into it.
pub(crate) struct Recording<'a> {
    path: &'a Path,
    original: Vec<u8>,
    /// For each case so far, its new `expect`, if it gets one.
    answers: Vec<Option<String>>,
}

impl<'a> Recording<'a> {
    /// Refuses a file that could not be written back whole.
    pub(crate) fn of(path: &'a Path) -> Result<Self> {
        let refuse = |cause| Err(Error::in_file(path, format_args!("--record {cause}")));
        if path == Path::new("-") || path.metadata().is_ok_and(|it| !it.is_file()) {
            return refuse("writes into the cases, so they must be in a file");
        }
        if let Some(File::Sheet(..)) = File::open(path)? {
            return refuse("writes only into JSON; a TTK csv file has no column for `expect`");
        }
        let original = input::read_bytes(path)?;
        if Text::decode(&original).is_none() {
            return refuse("would change bytes that are no text; save the file as UTF-8");
        }
        Ok(Self { path, original, answers: Vec::new() })
    }

    /// Gives the answer of the next case. With `None` the case stays as it is.
    pub(crate) fn push(&mut self, answer: Option<String>) {
        self.answers.push(answer);
    }

    /// Replaces the file in one step, and says how many answers were recorded.
    pub(crate) fn write(self) -> Result<usize> {
        let fault = |cause| Error::in_file(self.path, format_args!("{cause}; nothing is recorded"));
        if input::read_bytes(self.path)? != self.original {
            return Err(fault("has changed since it was read"));
        }
        let bytes = self.edited().ok_or_else(|| fault("mixes encodings; save it as UTF-8"))?;
        if bytes != self.original {
            output::write_file(self.path, &bytes)?;
        }
        Ok(self.answers.iter().flatten().count())
    }

    fn edited(&self) -> Option<Vec<u8>> {
        let mut text = Text::decode(&self.original)?;
        let body = text.body.trim_start_matches('\u{feff}');
        let places = places(&text.body, body).filter(|all| all.len() == self.answers.len())?;
        let (mut edited, mut copied) = (String::new(), 0);
        for ((range, prefix), answer) in places.into_iter().zip(&self.answers) {
            if let Some(answer) = answer {
                edited.extend([&text.body[copied..range.start], prefix, answer]);
                copied = range.end;
            }
        }
        text.body = edited + &text.body[copied..];
        Some(text.encode())
    }
}

#[derive(Deserialize)]
struct Expecting<'a> {
    #[serde(borrow, default, deserialize_with = "even_null")]
    expect: Option<&'a RawValue>,
}

fn even_null<'de, D: Deserializer<'de>>(json: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(json).map(Some)
}

/// For each case of `json`, which is a part of `text`: what an answer replaces in `text`, and what
/// must come before it.
fn places(text: &str, json: &str) -> Option<Vec<(Range<usize>, &'static str)>> {
    let range_of = |part: &str| offset(text, part)..offset(text, part) + part.len();
    let place = |case: &str| {
        Some(match serde_json::from_str::<Expecting<'_>>(case).ok()?.expect {
            Some(old) => (range_of(old.get()), ""),
            None => {
                let end = range_of(case.strip_suffix('}')?.trim_end()).end;
                (end..end, r#","expect":"#)
            }
        })
    };
    split(json).map(|case| place(case.ok()?)).collect()
}

/// A file's text, with its byte order mark as the first character.
struct Text {
    body: String,
    encoding: &'static Encoding,
}

impl Text {
    /// `None` if encoding the text would not give the same bytes.
    fn decode(bytes: &[u8]) -> Option<Self> {
        let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { GB18030 };
        let encoding = Encoding::for_bom(bytes).map_or(unmarked, |(marked, _)| marked);
        let text = Self { body: encoding.decode_without_bom_handling(bytes).0.into(), encoding };
        (text.encode() == bytes).then_some(text)
    }

    fn encode(&self) -> Vec<u8> {
        // encoding_rs only reads UTF-16.
        match self.encoding {
            it if it == UTF_16LE => self.body.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => self.body.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            other => other.encode(&self.body).0.into(),
        }
    }
}
