//! Finds the header of a csv file, however a spreadsheet has saved it.

use csv::{Reader, ReaderBuilder, StringRecord};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header is among this many rows; those above it are titles.
const MAX_TITLE_ROWS: usize = 100;

/// A reader of all rows, with the delimiter under which one of the first `is_header`.
pub(crate) fn reader(
    text: &str,
    is_header: impl Fn(&StringRecord) -> bool,
) -> Option<Reader<&[u8]>> {
    let reader = |delimiter| {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
    };
    let has_header = |&delimiter: &u8| {
        let rows = reader(delimiter).into_records().take(MAX_TITLE_ROWS);
        rows.map_while(Result::ok).any(|cells| is_header(&cells))
    };
    DELIMITERS.into_iter().find(has_header).map(reader)
}

/// `Op Name` is the column `op_name`.
pub(crate) fn column_name(cell: &str) -> String {
    cell.trim().to_ascii_lowercase().replace([' ', '-'], "_")
}
