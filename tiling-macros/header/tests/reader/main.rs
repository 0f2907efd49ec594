//! The reader's behaviour, through its public API.

mod compare;
mod compiler;
mod dialects;
mod files;
mod helpers;
mod hostile;
mod initials;
mod keys;
mod library;
mod op_defs;
mod preprocessor;
mod refusals;

use tiling_header::{Error, Header, Reader, Struct};

fn read(text: impl AsRef<[u8]>) -> Header {
    Reader::new().read_bytes("t.h", text.as_ref()).unwrap()
}

/// A layout on one line, such as `a:u8@0 b:u32[2]@4 =12`.
fn sketch(layout: &Struct) -> String {
    let fields =
        layout.fields.iter().map(|f| format!("{}:{}@{} ", f.name, f.type_name(), f.offset));
    format!("{}={}", fields.collect::<String>(), layout.size)
}

fn sketch_of_s(header: Result<Header, Error>) -> Result<String, String> {
    header.and_then(|header| header.find("S").map(|s| sketch(s))).map_err(|why| why.to_string())
}

/// Checks the layout of the struct `S`.
#[track_caller]
fn assert_reads(text: impl AsRef<[u8]>, expected: &str) {
    assert_eq!(
        sketch_of_s(Reader::new().read_bytes("t.h", text.as_ref())).as_deref(),
        Ok(expected)
    );
}

/// Checks that `S`, or the whole file, is refused at this line with this in the message.
#[track_caller]
fn assert_refuses(text: impl AsRef<[u8]>, line: u32, cause: &str) {
    let why = sketch_of_s(Reader::new().read_bytes("t.h", text.as_ref())).unwrap_err();
    let place = if line == 0 { "t.h: ".into() } else { format!("t.h:{line}: ") };
    assert!(why.starts_with(&place) && why.contains(cause), "{why}");
}

/// ASCII `text` cut short at each place, and with a few bytes left out there.
fn damaged(text: &str) -> impl Iterator<Item = String> {
    (0..text.len()).flat_map(move |at| {
        [1, 7, text.len()].map(|gap| [&text[..at], &text[text.len().min(at + gap)..]].concat())
    })
}
