//! Tiling data as text: hex digits, or the dump in a line of a log.

/// What precedes the bytes in a line of CANN's log, and of the trace of `tiling_core::runtime`.
const LOG_MARKS: [&str; 2] = ["TilingData:", " bytes: 0x"];

/// The bytes of one plan, with what their log line says of it.
pub(crate) struct Dump {
    /// The number of its line, in a log.
    pub(crate) line: Option<usize>,
    pub(crate) tiling_key: Option<u64>,
    pub(crate) block_dim: Option<u64>,
    pub(crate) bytes: Vec<u8>,
}

impl Dump {
    pub(crate) fn of(bytes: Vec<u8>) -> Self {
        Self { line: None, tiling_key: None, block_dim: None, bytes }
    }

    /// Each dump of a log, or else the whole text as hex.
    pub(crate) fn find_all(text: &str) -> Result<Vec<Self>, String> {
        let logged: Vec<Self> = text.lines().zip(1..).filter_map(Self::from_log_line).collect();
        Ok(if logged.is_empty() { vec![Self::of(unhex(text)?)] } else { logged })
    }

    fn from_log_line((line, line_number): (&str, usize)) -> Option<Self> {
        // Loggers and grep add colour, and a web page has spaces of other kinds.
        let line = anstream::adapter::strip_str(line).to_string().replace(char::is_whitespace, " ");
        let mark = LOG_MARKS.iter().find_map(|mark| line.rfind(mark))?;
        let (head, tail) = (&line[..mark], line[mark..].split_once(':')?.1);
        let head = head.to_ascii_lowercase().replace('_', " ").replace(" is ", " ");
        let number = |label: &str| {
            let rest = head.rsplit_once(label)?.1.trim_start();
            rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        };
        // The logger may cut a long line anywhere, or add words after the dump.
        let byte = |word: &str| {
            let digits = word.strip_prefix("0x")?.trim_end_matches(['.', ',', '"']);
            u8::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 2)
        };
        let bytes = tail.split_whitespace().map_while(byte).collect();
        let (tiling_key, block_dim) = (number("tiling key"), number("block dim"));
        Some(Self { line: Some(line_number), tiling_key, block_dim, bytes })
    }
}

/// The bytes of `0100ff`, `01 00 FF` or `0x01, 0x00, 0xff`.
pub(crate) fn unhex(text: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let separates = |c: char| c.is_whitespace() || ",:\"'[]{}".contains(c);
    for word in text.split(separates).filter(|word| !word.is_empty()) {
        let prefixed = word.strip_prefix("0x").or(word.strip_prefix("0X"));
        let digits = prefixed.unwrap_or(word);
        if let Some(other) = digits.chars().find(|c| !c.is_ascii_hexdigit()) {
            return Err(format!("{other:?} is not a hex digit"));
        }
        let padding = if prefixed.is_some() && digits.len() == 1 { "0" } else { "" };
        let decoded = hex::decode(format!("{padding}{digits}"));
        bytes.extend(
            decoded.map_err(|_| format!("{} hex digits are not whole bytes", digits.len()))?,
        );
    }
    Ok(bytes)
}
