//! A file, one line at a time, in constant memory.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memchr;

use crate::error::{Error, Result};
use crate::input;

const MAX_LINE_BYTES: usize = 16 << 20;
/// Enough lines to be worth sharing among threads.
const BUFFER_BYTES: usize = 512 << 10;

/// One line, with its place.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) path: &'a Path,
    pub(super) number: usize,
    pub(super) bytes: &'a [u8],
}

impl Line<'_> {
    pub(super) fn fault(self, cause: impl Display) -> Error {
        Error::in_file(self.path, format_args!("line {}: {cause}", self.number))
    }
}

pub(super) struct Lines<'a> {
    pub(super) path: &'a Path,
    reader: BufReader<Box<dyn Read>>,
    current: Vec<u8>,
    number: usize,
    limit: usize,
}

impl<'a> Lines<'a> {
    /// Until [`keep_short`](Self::keep_short), a line may be a whole document.
    pub(super) fn open(path: &'a Path) -> Result<Self> {
        // UTF-16 becomes UTF-8 here. Any other bytes pass, to be decoded line by line.
        let bytes = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input::open(path)?);
        let reader = BufReader::with_capacity(BUFFER_BYTES, Box::new(bytes) as Box<dyn Read>);
        Ok(Self { path, reader, current: Vec::new(), number: 0, limit: input::MAX_FILE_BYTES })
    }

    /// Holds this line and those after it to the limit of JSON lines.
    pub(super) fn keep_short(&mut self) -> Result<()> {
        self.limit = MAX_LINE_BYTES;
        self.check_length()
    }

    fn check_length(&self) -> Result<()> {
        if self.current.len() <= self.limit {
            return Ok(());
        }
        let limit = self.limit >> 20;
        Err(self.current().fault(format_args!("is longer than the limit of {limit} MiB")))
    }

    /// Moves to the next line that is not blank, and says whether there is one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        loop {
            self.current.clear();
            self.number += 1;
            self.read_line()?;
            match self.current.as_slice() {
                [] => return Ok(false),
                line if line.trim_ascii().is_empty() => {}
                _ => return Ok(true),
            }
        }
    }

    /// As `read_until`, but with a limit and a faster search.
    fn read_line(&mut self) -> Result<()> {
        loop {
            let buffer =
                self.reader.fill_buf().map_err(|error| Error::in_file(self.path, error))?;
            let end = memchr(b'\n', buffer).map(|at| at + 1);
            let length = end.unwrap_or(buffer.len());
            self.current.extend_from_slice(&buffer[..length]);
            self.reader.consume(length);
            self.check_length()?;
            if end.is_some() || length == 0 {
                return Ok(());
            }
        }
    }

    pub(super) fn current(&self) -> Line<'_> {
        Line { path: self.path, number: self.number, bytes: &self.current }
    }

    /// Whether [`advance`](Self::advance) may have to wait for input.
    pub(super) fn may_block(&self) -> bool {
        memchr(b'\n', self.reader.buffer().trim_ascii_start()).is_none()
    }

    /// The whole file, if nothing but blank lines came before the current one.
    pub(super) fn into_text(self) -> Result<String> {
        let blank = std::io::repeat(b'\n').take(self.number as u64 - 1);
        let whole = blank.chain(self.current.as_slice()).chain(self.reader);
        Ok(input::decode(&input::read_limited(self.path, whole)?).into_owned())
    }
}
