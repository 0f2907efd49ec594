//! The dumps in a log: those of CANN's parts, and of the trace of `tiling_core::runtime`.

use std::collections::HashMap;

use super::{About, Data, Dump, hex};

/// Where the graph engine cuts the data of a failed kernel into lines, and aclnn its words.
const REPORT_LINE: usize = 750;
const ACLNN_LINE: usize = 700;

pub(super) fn dumps(text: &str) -> Vec<Dump> {
    let mut log = Log::default();
    for (line, number) in text.lines().zip(1..) {
        log.read(line, number);
    }
    let finish =
        |Draft { about, form, text }| Dump { about, data: form.parse(&text).map(Data::Bytes) };
    log.drafts.into_iter().map(finish).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `0x01 0x00 ...`, in bytes or in 64-bit words.
    Hex,
    /// What follows `[AIC_INFO] tiling_data:`, which is hex or else a C string.
    Report,
    /// `Aligned TilingData Size: 8, data(uint32_t): 1 2`.
    Aclnn,
}

/// A dump whose text may go on in a later line.
struct Draft {
    about: About,
    form: Form,
    text: String,
}

impl Draft {
    /// By how much its last line falls short of a full one.
    fn missing(&self, line: usize) -> usize {
        self.text.len().next_multiple_of(line) - self.text.len()
    }

    /// Trimming may have taken a space from the end of the last line.
    fn go_on(&mut self, text: &str, line: usize) {
        self.text.extend([if self.missing(line) == 1 { " " } else { "" }, text]);
    }
}

#[derive(Default)]
struct Log<'a> {
    drafts: Vec<Draft>,
    /// The lines of processes and threads are mixed, so each has its own state.
    writers: HashMap<[&'a str; 2], Writer>,
    /// The last line that held a part of the last draft.
    last_line: usize,
}

#[derive(Default)]
struct Writer {
    /// What the lines of a failed kernel's report have said so far.
    report: About,
    /// Its last draft.
    draft: Option<usize>,
}

impl<'a> Log<'a> {
    fn read(&mut self, line: &'a str, number: usize) {
        if let Some((head, fields)) = line.split_once("[AIC_INFO] ") {
            self.read_report(writer(head), fields, number);
        } else if let Some((head, index, text)) = aclnn_part(line) {
            let text = unpadded(text, ACLNN_LINE);
            let about = About { line: Some(number), ..About::of(head) };
            let last = self.writers.entry(writer(head)).or_default().draft;
            match last.map(|last| &mut self.drafts[last]) {
                Some(draft)
                    if draft.form == Form::Aclnn
                        && index > 0
                        && index == draft.text.len().div_ceil(ACLNN_LINE) =>
                {
                    draft.go_on(text, ACLNN_LINE);
                }
                _ => {
                    self.start(writer(head), Draft { about, form: Form::Aclnn, text: text.into() })
                }
            }
        } else {
            self.read_hex(line, number);
        }
    }

    fn start(&mut self, writer: [&'a str; 2], draft: Draft) {
        self.writers.entry(writer).or_default().draft = Some(self.drafts.len());
        self.drafts.push(draft);
    }

    fn read_report(&mut self, id: [&'a str; 2], fields: &str, number: usize) {
        let writer = self.writers.entry(id).or_default();
        let Some(text) = fields.strip_prefix("tiling_data:") else {
            writer.draft = None;
            if let Some((_, rest)) = fields.split_once("node_type:") {
                writer.report = About { operator: name_at(rest), ..About::default() };
            }
            let said = About::of(fields);
            writer.report.tiling_key = said.tiling_key.or(writer.report.tiling_key);
            writer.report.block_dim = said.block_dim.or(writer.report.block_dim);
            return;
        };
        let text = unpadded(text, REPORT_LINE);
        match writer.draft.map(|last| &mut self.drafts[last]) {
            Some(draft) if draft.form == Form::Report && draft.missing(REPORT_LINE) <= 1 => {
                draft.go_on(text, REPORT_LINE);
            }
            _ if text.trim().is_empty() => {}
            _ => {
                let about = About { line: Some(number), ..std::mem::take(&mut writer.report) };
                self.start(id, Draft { about, form: Form::Report, text: text.into() });
            }
        }
    }

    fn read_hex(&mut self, line: &str, number: usize) {
        let Some(start) = line.find("0x").map(|_| hex_start(line)) else { return };
        match (start, self.drafts.last_mut()) {
            (Some((head, text)), _) => {
                let about = About { line: Some(number), ..About::of(head) };
                self.drafts.push(Draft { about, form: Form::Hex, text: text.into() });
            }
            // A terminal or an editor has wrapped the line.
            (None, Some(draft)) if self.last_line + 1 == number && is_all_bytes(line) => {
                draft.text.extend([" ", line]);
            }
            _ => return,
        }
        self.last_line = number;
    }
}

/// Spaces within the `length` of a full line are data. Any further ones were added later.
fn unpadded(text: &str, length: usize) -> &str {
    let parts = text.split_at_checked(length).filter(|(_, excess)| excess.trim().is_empty());
    parts.map_or(text, |(full, _)| full)
}

/// The process of `OP(1234,python)` and the thread of `[5678]`.
fn writer(head: &str) -> [&str; 2] {
    [('(', ','), ('[', ']')].map(|(open, close)| {
        let mut enclosed =
            head.split(open).skip(1).filter_map(|rest| Some(rest.split_once(close)?.0));
        enclosed.find(|text| text.parse::<u64>().is_ok()).unwrap_or("")
    })
}

/// What precedes a part of aclnn's dump, the part's index, and its text.
fn aclnn_part(line: &str) -> Option<(&str, usize, &str)> {
    let (head, rest) = line.rsplit_once("PrintTilingData")?;
    let numbered = rest.strip_prefix('[').and_then(|rest| rest.split_once("]:"));
    match numbered.and_then(|(index, text)| Some((index.parse().ok()?, text))) {
        Some((index, text)) => Some((head, index, text.strip_prefix(' ').unwrap_or(text))),
        None => Some((head, 0, &rest[rest.find("Aligned TilingData")?..])),
    }
}

/// What precedes the hex of a line that holds a dump, and the hex. A line that only mentions tiling
/// data, or gives its address, has fewer than two words of it.
fn hex_start(line: &str) -> Option<(&str, &str)> {
    line.match_indices(": 0x").find_map(|(at, _)| {
        let (head, text) = (&line[..at], &line[at + 2..]);
        let label = head.trim_end_matches(|c: char| c.is_ascii_digit() || "()".contains(c));
        let ends = |end: &str| {
            label
                .get(label.len().saturating_sub(end.len())..)
                .is_some_and(|it| it.eq_ignore_ascii_case(end))
        };
        let is_sized =
            ends(" bytes") && (head.contains("Tiling data(") || head.contains("tiling key"));
        let is_marked =
            ends("TilingData") || ends("tiling data") || ends("tiling_data") || is_sized;
        let words = Vec::from_iter(hex_words(text).take(2).map(|word| word.len()));
        let is_dump = words == [1, 1] || (words == [8, 8] && head.ends_with("Tiling data"));
        (is_marked && is_dump).then_some((head, text))
    })
}

/// A logger may cut a long line anywhere, or add words after the dump.
fn hex_words(text: &str) -> impl Iterator<Item = Vec<u8>> {
    let mut width = None;
    let words =
        text.split_whitespace().map_while(|word| hex::word(word.trim_end_matches(['.', ',', '"'])));
    words.take_while(move |word| *width.get_or_insert(word.len()) == word.len())
}

fn is_all_bytes(line: &str) -> bool {
    line.split_whitespace().all(|word| hex::word(word).is_some_and(|bytes| bytes.len() == 1))
}

impl About {
    /// What the text before a dump says of it.
    fn of(head: &str) -> Self {
        let plain = head.to_ascii_lowercase().replace(['_', ':'], " ").replace(" is ", " ");
        let number = |label: &str| {
            let rest = plain.rsplit_once(label)?.1.trim_start();
            rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        };
        // Our runtime starts with the name. aclnn has `OpName:[API_count_Operator]`, and a kernel is
        // called `Operator_hash`.
        let ours = || {
            let (before, _) =
                head.split_once(": tiling key ").filter(|_| head.contains(", cache "))?;
            name_at(before.rsplit(|c: char| !c.is_alphanumeric()).next()?)
        };
        let aclnn = || {
            let names = head.split_once("OpName:[")?.1.split_once(']')?.0;
            name_at(names.splitn(3, '_').nth(2)?.trim_end_matches("AiCore"))
        };
        let kernel = || {
            let (name, hash) = head.split_once("dev_func: ")?.1.split_once('_')?;
            name_at(name).filter(|_| hash.bytes().take_while(u8::is_ascii_hexdigit).count() >= 16)
        };
        Self {
            line: None,
            operator: ours().or_else(kernel).or_else(aclnn),
            tiling_key: number("tiling key"),
            block_dim: number("block dim").or_else(|| number("num blocks")),
        }
    }
}

fn name_at(text: &str) -> Option<String> {
    let name = text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    (!name.is_empty()).then(|| name.to_owned())
}

impl Form {
    fn parse(self, text: &str) -> Result<Vec<u8>, String> {
        match self {
            // Any struct has a byte that needs an escape.
            Self::Report if text.contains('\\') && !text.starts_with("0x") => unescape(text),
            Self::Report if hex_words(text).nth(1).is_none() => {
                Err("`tiling_data:` is followed by neither `0x..` bytes nor a C string".to_owned())
            }
            Self::Hex | Self::Report => Ok(hex_words(text).flatten().collect()),
            Self::Aclnn => aclnn_words(text),
        }
    }
}

fn aclnn_words(text: &str) -> Result<Vec<u8>, String> {
    let parts =
        text.split_once("Size: ").and_then(|(_, rest)| rest.split_once(", data(uint32_t):"));
    let (size, words) = parts.ok_or("the first line of this dump is missing")?;
    let words = words.split_whitespace().map_while(|word| word.parse().ok());
    let bytes = Vec::from_iter(words.flat_map(u32::to_le_bytes));
    match size.parse::<usize>() {
        Ok(size) if size.div_ceil(4) == bytes.len() / 4 => Ok(bytes[..size].to_vec()),
        _ => Err(format!(
            "the dump has {} of its {size} bytes; a line is missing or cut",
            bytes.len()
        )),
    }
}

/// The bytes of a C string's contents.
fn unescape(text: &str) -> Result<Vec<u8>, String> {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    loop {
        let byte;
        (byte, rest) = match *rest {
            [] => return Ok(bytes),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ref rest @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), rest)
            }
            [b'\\', b'n', ref rest @ ..] => (b'\n', rest),
            [b'\\', b'r', ref rest @ ..] => (b'\r', rest),
            [b'\\', b't', ref rest @ ..] => (b'\t', rest),
            [b'\\', byte @ (b'\\' | b'"' | b'\''), ref rest @ ..] => (byte, rest),
            [byte @ b' '..=b'~', ref rest @ ..] if byte != b'\\' => (byte, rest),
            _ => {
                return Err(format!(
                    "byte {} of the C-escaped dump is cut or damaged",
                    bytes.len()
                ));
            }
        };
        bytes.push(byte);
    }
}
