//! A file, one line at a time, in constant memory.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};
use crate::input;

const MAX_LINE_BYTES: usize = 16 << 20;

pub(super) struct Lines<'a> {
    path: &'a Path,
    reader: BufReader<Box<dyn Read>>,
    current: Vec<u8>,
    number: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self> {
        // UTF-16 becomes UTF-8 here. Any other bytes pass, to be decoded line by line.
        let bytes = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input::open(path)?);
        let reader = BufReader::with_capacity(64 << 10, Box::new(bytes) as Box<dyn Read>);
        Ok(Self { path, reader, current: Vec::new(), number: 0 })
    }

    /// Moves to the next line that is not blank, and says whether there is one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        loop {
            self.current.clear();
            self.number += 1;
            let mut limited = self.reader.by_ref().take(MAX_LINE_BYTES as u64 + 1);
            match limited.read_until(b'\n', &mut self.current) {
                Err(error) => return Err(Error::in_file(self.path, error)),
                Ok(0) => return Ok(false),
                Ok(length) if length > MAX_LINE_BYTES => {
                    let limit = MAX_LINE_BYTES >> 20;
                    return Err(self.fault(format_args!("is longer than the limit of {limit} MiB")));
                }
                Ok(_) if self.current.trim_ascii().is_empty() => {}
                Ok(_) => return Ok(true),
            }
        }
    }

    pub(super) fn current(&self) -> &[u8] {
        &self.current
    }

    /// Whether [`advance`](Self::advance) may have to wait for input.
    pub(super) fn may_block(&self) -> bool {
        !self.reader.buffer().trim_ascii_start().contains(&b'\n')
    }

    pub(super) fn fault(&self, cause: impl Display) -> Error {
        Error::in_file(self.path, format_args!("line {}: {cause}", self.number))
    }

    /// The whole file, if nothing but blank lines came before the current one.
    pub(super) fn into_text(self) -> Result<String> {
        let blank = std::io::repeat(b'\n').take(self.number as u64 - 1);
        let whole = blank.chain(self.current.as_slice()).chain(self.reader);
        Ok(input::decode(&input::read_limited(self.path, whole)?).into_owned())
    }
}
