//! Tiling data as people have it: in a log, as hex or decimal words, or as a file of bytes.

mod hex;
mod log;
mod results;
mod words;

use std::fmt;

pub(crate) use self::hex::unhex;
pub(crate) use self::words::expected_data;
use crate::input;

/// How archives start.
const ARCHIVES: [(&str, &[u8]); 9] = [
    ("gzip", b"\x1f\x8b\x08"),
    ("zip", b"PK\x03\x04"),
    ("zstd", b"\x28\xb5\x2f\xfd"),
    ("xz", b"\xfd7zXZ\0"),
    ("bzip2", b"BZh"),
    ("7z", b"7z\xbc\xaf\x27\x1c"),
    ("lz4", b"\x04\x22\x4d\x18"),
    ("rar", b"Rar!\x1a\x07"),
    ("lzip", b"LZIP"),
];

/// How the other binary files start that lie about after a crash.
const OTHER_FILES: [(&str, &[u8]); 3] = [
    ("a program, a kernel or a core dump", b"\x7fELF"),
    ("a NumPy file", b"\x93NUMPY"),
    ("an image", b"\x89PNG"),
];

/// The data of one plan, with what its log says of it.
pub(crate) struct Dump {
    pub(crate) about: About,
    /// An error if the log has damaged it, which matters only if it is the operator's.
    pub(crate) data: Result<Data, String>,
}

#[derive(Clone, Default)]
pub(crate) struct About {
    /// The number of its first line, in a log.
    pub(crate) line: Option<usize>,
    pub(crate) operator: Option<String>,
    pub(crate) tiling_key: Option<u64>,
    pub(crate) block_dim: Option<u64>,
}

pub(crate) enum Data {
    Bytes(Vec<u8>),
    /// Numbers between spaces. Only the struct's size tells their width, or that they are hex.
    Numbers(String),
}

impl Data {
    /// The bytes, if they are those of a struct of `size` bytes and whatever follows it.
    pub(crate) fn bytes(&self, size: usize) -> Result<Vec<u8>, String> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.clone()),
            Self::Numbers(text) => {
                // A byte that no word sets stays as it was given, and would be printed as a number.
                let [zeros, ones] =
                    [0, 0xff].map(|filler| expected_data(text, &vec![filler; size]));
                let whole = zeros == ones;
                let bytes = zeros.map_err(|cause| format!("the data {cause}"))?;
                whole.then_some(bytes).ok_or_else(|| format!("the words do not fill {size} bytes"))
            }
        }
    }
}

/// Its length.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bytes(bytes) => write!(f, "{} bytes", bytes.len()),
            Self::Numbers(text) => write!(f, "{} words", text.split(' ').count()),
        }
    }
}

impl Dump {
    fn of(data: Data) -> Self {
        Self { about: About::default(), data: Ok(data) }
    }

    /// Each dump of a log or of TTK's results, or else the whole text as one.
    pub(crate) fn in_text(text: &str) -> Result<Vec<Self>, String> {
        // Loggers and grep add colour.
        let text = anstream::adapter::strip_str(text).to_string();
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if text.trim().is_empty() {
            return Err("it is empty".to_owned());
        }
        if let Some(rows) = results::dumps(&text) {
            return rows;
        }
        // A terminal or a web page has spaces of other kinds.
        let text = text.replace(|c: char| c.is_whitespace() && c != '\n', " ");
        let logged = log::dumps(&text);
        if !logged.is_empty() {
            return Ok(logged);
        }
        let data = match words::decimals(&text) {
            Some(numbers) => Data::Numbers(numbers),
            None => Data::Bytes(self::hex::any_form(&text)?),
        };
        Ok(vec![Self::of(data)])
    }

    /// The same for a file, which may also hold the bytes of a struct with one of these `sizes`.
    pub(crate) fn in_file(bytes: &[u8], sizes: &[usize]) -> Result<Vec<Self>, String> {
        if let Some((kind, _)) = ARCHIVES.iter().find(|(_, start)| bytes.starts_with(start)) {
            return Err(format!("is compressed with {kind}; unpack it first"));
        }
        if bytes.is_empty() {
            return Err("is empty".to_owned());
        }
        let text = input::decode(bytes);
        let is_binary = |c: char| c.is_control() && !c.is_whitespace() && c != '\x1b';
        // The small numbers of a struct have zero bytes. A log can have some too, after a crash.
        let has_binary = text.contains(is_binary);
        let (all, printable) = text
            .chars()
            .filter(|&c| c != '\0')
            .fold((0, 0), |(all, printable), c| (all + 1, printable + usize::from(!is_binary(c))));
        let is_prose = all >= 32 && printable * 20 >= all * 19;
        if has_binary && (!is_prose || sizes.contains(&bytes.len())) {
            if !sizes.contains(&bytes.len()) {
                check_raw(bytes)?;
            }
            return Ok(vec![Self::of(Data::Bytes(bytes.to_vec()))]);
        }
        Self::in_text(&text)
            .map_err(|cause| format!("is text, but no dump of a log or hex: {cause}"))
    }
}

/// Refuses a binary file that is plainly something else than a struct with its appendices.
fn check_raw(bytes: &[u8]) -> Result<(), String> {
    let zeros = bytes.iter().filter(|&&byte| byte == 0).count();
    match OTHER_FILES.iter().find(|(_, start)| bytes.starts_with(start)) {
        Some((kind, _)) => Err(format!("is {kind}, and not the bytes of a struct alone")),
        None if bytes.get(257..262) == Some(b"ustar") => {
            Err("is a tar archive; unpack it first".into())
        }
        None if zeros * 32 < bytes.len() => {
            Err("has almost no zero bytes, so it is no struct; if it is compressed, unpack it"
                .into())
        }
        None => Ok(()),
    }
}
