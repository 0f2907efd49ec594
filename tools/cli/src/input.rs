//! Files and standard input, as bytes and as text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, GB18030, UTF_8};

use crate::error::{Error, Result};

/// The most that is read of a file that is held in memory whole.
pub(crate) const MAX_FILE_BYTES: usize = 64 << 20;

/// Opens a file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).map_err(|error| Error::in_file(path, error))?))
}

/// The bytes of a file, or of standard input for `-`.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_limited(path, open(path)?)
}

/// All that is left of the file at `path`.
pub(crate) fn read_limited(path: &Path, reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut limited = reader.take(MAX_FILE_BYTES as u64 + 1);
    limited.read_to_end(&mut bytes).map_err(|error| Error::in_file(path, error))?;
    if bytes.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(Error::in_file(path, format_args!("is larger than the limit of {limit} MiB")));
    }
    Ok(bytes)
}

/// The text of a file, or of standard input for `-`.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path)?).into_owned())
}

/// Text in the encoding that its byte order mark names, else UTF-8 if it is that, else GB18030,
/// which includes GBK.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let unmarked = if Encoding::utf8_valid_up_to(bytes) == bytes.len() { UTF_8 } else { GB18030 };
    unmarked.decode(bytes).0
}
