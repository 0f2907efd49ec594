//! Finds the rows of a TTK csv file, however a spreadsheet has saved it.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use csv::StringRecord;

use super::{Case, Context, ttk};
use crate::error::{Error, Result};
use crate::literal::Literal;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header is among this many rows; those above it are titles.
const MAX_TITLE_ROWS: usize = 100;

/// One row, by the names of the header.
pub(super) struct Row<'a> {
    header: &'a [String],
    cells: &'a StringRecord,
}

impl Row<'_> {
    /// Empty where there is no such column.
    pub(super) fn text(&self, column: &str) -> &str {
        let index = self.header.iter().position(|name| name == column);
        index.and_then(|index| self.cells.get(index)).unwrap_or("").trim()
    }

    pub(super) fn literal(&self, column: &str) -> Result<Literal, String> {
        Literal::parse(self.text(column)).map_err(|cause| format!("{column}: {cause}"))
    }
}

pub(super) fn read(
    path: &Path,
    text: &str,
    context: &Context,
    mut visit: impl FnMut(Case<'_>) -> Result<()>,
) -> Result<()> {
    let fault = |offset: u64, cause: &dyn Display| {
        Error::in_file(path, format_args!("line {}: {cause}", line_at(text, offset as usize)))
    };
    let found = DELIMITERS.into_iter().find_map(|delimiter| after_header(text, delimiter));
    let Some((header, mut reader)) = found else {
        let cause = "expected a JSON case, or a csv header with `op_name` and `input_shapes`";
        return Err(fault(0, &cause));
    };
    if !header.iter().any(|name| name == "op_name") {
        let note = "holds API calls, not kernel cases, and is skipped";
        return Ok(writeln!(io::stderr(), "note: {} {note}", path.display())?);
    }
    ttk::check_header(&header).map_err(|cause| Error::in_file(path, cause))?;

    let (mut cells, mut position) = (StringRecord::new(), 0);
    loop {
        let start = reader.position().byte();
        if !reader.read_record(&mut cells).map_err(|error| fault(start, &error))? {
            return Ok(());
        }
        let raw = text[start as usize..reader.position().byte() as usize].trim();
        let row = Row { header: &header, cells: &cells };
        let filled = |cell: &str| !cell.trim().is_empty();
        if raw.matches('"').count() % 2 == 1 && raw.contains(['\n', '\r']) {
            return Err(fault(start, &"a quote is not closed"));
        } else if cells.iter().skip(header.len()).any(filled) {
            let (cells, columns) = (cells.len(), header.len());
            let cause =
                format!("has {cells} cells for {columns} columns; quote a cell with commas");
            return Err(fault(start, &cause));
        } else if !cells.iter().any(filled) || row.text("op_name").eq_ignore_ascii_case("op_name") {
            // An empty row, or the header again where two files were joined.
            continue;
        }
        position += 1;
        match ttk::case(&row, position, context) {
            Ok(Some(case)) => visit(case)?,
            Ok(None) => {}
            Err(cause) => return Err(fault(start, &cause)),
        }
    }
}

/// The header's names and a reader of the rows below it, if this delimiter shows a header.
fn after_header(text: &str, delimiter: u8) -> Option<(Vec<String>, csv::Reader<&[u8]>)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(text.as_bytes());
    let name = |cell: &str| cell.trim().to_ascii_lowercase().replace([' ', '-'], "_");
    let header = (reader.records().take(MAX_TITLE_ROWS).map_while(Result::ok))
        .map(|cells| cells.iter().map(name).collect::<Vec<_>>())
        .find(|names| names.iter().any(|name| name == "op_name" || name == "api_name"))?;
    Some((header, reader))
}

/// The line of the first text from `offset` on. The csv reader's own count is off after CRLF.
fn line_at(text: &str, offset: usize) -> usize {
    let before = &text[..text.len() - text[offset..].trim_start().len()];
    1 + before.matches(if text.contains('\n') { '\n' } else { '\r' }).count()
}
