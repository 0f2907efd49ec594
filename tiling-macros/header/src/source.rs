//! From a file's bytes to logical lines: encodings, line ends and backslash continuations.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Location, Result};
use crate::limits::FILE_BYTES;

/// Reads at most one byte more than the limit, which is enough for [`Source::new`] to refuse it.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Location::whole(path).error(format!("cannot read the file: {error}")))?;
    Ok(bytes)
}

pub(crate) struct Source {
    /// Lines end in `\n` alone, and continued lines are joined.
    pub(crate) text: Vec<u8>,
    /// Where in `text` each line of the file starts.
    line_starts: Vec<usize>,
    /// Text that is not UTF-8 is taken for GBK, where a character may end in a backslash's byte.
    double_byte: bool,
}

impl Source {
    pub(crate) fn new(bytes: &[u8], file: &Location) -> Result<Self> {
        if bytes.len() > FILE_BYTES {
            return Err(
                file.error(format!("the file exceeds the limit of {} MiB", FILE_BYTES >> 20))
            );
        }
        let decoded;
        let bytes = match bytes {
            [0xEF, 0xBB, 0xBF, rest @ ..] => rest,
            [0xFF, 0xFE, rest @ ..] | [0xFE, 0xFF, rest @ ..] => {
                let unit = if bytes[0] == 0xFF { u16::from_le_bytes } else { u16::from_be_bytes };
                let units: Vec<_> = rest.as_chunks().0.iter().copied().map(unit).collect();
                decoded = String::from_utf16_lossy(&units);
                decoded.as_bytes()
            }
            _ => bytes,
        };
        if bytes.contains(&0) {
            return Err(file.error(
                "the file holds NUL bytes: it is binary, UTF-32, or UTF-16 without a byte order \
                 mark; save it as UTF-8",
            ));
        }
        let double_byte = str::from_utf8(bytes).is_err();
        let mut source = Self { text: Vec::new(), line_starts: Vec::new(), double_byte };
        for line in bytes.split(|&byte| byte == b'\n') {
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            line.split(|&byte| byte == b'\r').for_each(|line| source.push_line(line));
        }
        Ok(source)
    }

    fn push_line(&mut self, line: &[u8]) {
        self.line_starts.push(self.text.len());
        match line.trim_ascii_end() {
            trimmed @ [continued @ .., b'\\'] if self.ends_in_single_byte(trimmed) => {
                self.text.extend_from_slice(continued);
            }
            _ => {
                self.text.extend_from_slice(line);
                self.text.push(b'\n');
            }
        }
    }

    fn ends_in_single_byte(&self, mut text: &[u8]) -> bool {
        while text.len() > 1 {
            text = &text[self.char_width(text)..];
        }
        text.len() == 1
    }

    /// How far to step so as not to land on the second half of a GBK character.
    pub(crate) fn char_width(&self, text: &[u8]) -> usize {
        match text {
            [0x81..=0xFE, 0x40..=0xFE, ..] if self.double_byte => 2,
            _ => 1,
        }
    }

    /// The line of the file and the column at an offset into `text`.
    pub(crate) fn position(&self, offset: usize) -> (u32, usize) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        (line as u32, offset - self.line_starts[line - 1])
    }
}
