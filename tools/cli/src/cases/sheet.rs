//! Finds the rows of a TTK csv file, however a spreadsheet has saved it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use csv::StringRecord;

use super::{Case, Context, ttk};
use crate::error::{Error, Result, file_name};
use crate::literal::Literal;
use crate::{output, table};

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

    /// Refuses the slips with quotes that would shift cells, or swallow the rows that follow.
    fn check(&self, source: &str) -> Result<(), String> {
        let (cells, columns) = (self.cells.len(), self.header.len());
        if source.matches('"').count() % 2 == 1 && source.trim().contains(['\n', '\r']) {
            Err("a quote is not closed".to_owned())
        } else if self.cells.iter().skip(columns).any(is_filled) {
            Err(format!("has {cells} cells for {columns} columns; quote a cell with commas"))
        } else {
            Ok(())
        }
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
    let Some(mut reader) = table::reader(text, |cells| as_header(cells).is_some()) else {
        let cause = "expected a JSON case, or a csv header with `op_name` and `input_shapes`";
        return Err(fault(0, &cause));
    };

    let mut skipped = Skipped::default();
    let mut read_rows = || {
        let mut cells = StringRecord::new();
        let (mut header, mut position) = (Err("the rows above the header"), 0);
        loop {
            let start = reader.position().byte();
            if !reader.read_record(&mut cells).map_err(|error| fault(start, &error))? {
                return Ok(());
            }
            // Files that were joined have several headers.
            if let Some(names) = as_header(&cells) {
                header = of_kernels(names, path).map_err(|cause| fault(start, &cause))?;
                continue;
            }
            match &header {
                _ if !cells.iter().any(is_filled) => {}
                Err(reason) => skipped.add(reason, start, ""),
                Ok(header) => {
                    position += 1;
                    let row = Row { header, cells: &cells };
                    let source = &text[start as usize..reader.position().byte() as usize];
                    let case = row.check(source).and_then(|()| ttk::case(&row, position, context));
                    match case.map_err(|cause| fault(start, &cause))? {
                        Ok(case) => visit(case)?,
                        Err(reason) => skipped.add(reason, start, row.text("testcase_name")),
                    }
                }
            }
        }
    };
    let result = read_rows();
    skipped.tell(path, text);
    result
}

/// Which rows give no case. It follows the word "skipped".
pub(super) type Reason = &'static str;

/// For each reason, the number of rows, and the offsets and names of the first few.
#[derive(Default)]
struct Skipped(BTreeMap<Reason, (usize, Vec<(u64, String)>)>);

impl Skipped {
    const NAMED: usize = 20;

    fn add(&mut self, reason: Reason, offset: u64, name: &str) {
        let (count, first) = self.0.entry(reason).or_default();
        *count += 1;
        first.extend((*count <= Self::NAMED).then(|| (offset, name.to_owned())));
    }

    fn tell(&self, path: &Path, text: &str) {
        for (reason, (count, first)) in &self.0 {
            let mut rows = Vec::from_iter(first.iter().map(|(offset, name)| {
                let name = if name.is_empty() { String::new() } else { format!(" {name:?}") };
                format!("line {}{name}", line_at(text, *offset as usize))
            }));
            rows.extend((*count > rows.len()).then(|| format!("and {} more", count - rows.len())));
            output::warn(format_args!(
                "{}: skipped {reason}: {}",
                file_name(path),
                rows.join(", ")
            ));
        }
    }
}

fn is_filled(cell: &str) -> bool {
    !cell.trim().is_empty()
}

/// The names of the columns, if this row is a header.
fn as_header(cells: &StringRecord) -> Option<Vec<String>> {
    let names: Vec<String> = cells.iter().map(table::column_name).collect();
    // One such word alone may be a remark in a row.
    let is_other_column = |name: &String| {
        ["testcase_name", "stc_inputs", "attributes"].contains(&&**name)
            || ["input_", "output_", "tensor_"].iter().any(|start| name.starts_with(start))
                && ["_shapes", "_shape", "_dtypes"].iter().any(|end| name.ends_with(end))
    };
    let names_the_call = names.iter().any(|name| name == "op_name" || name == "api_name");
    (names_the_call && names.iter().any(is_other_column)).then_some(names)
}

/// The header, unless the rows below it are API calls.
fn of_kernels(header: Vec<String>, path: &Path) -> Result<Result<Vec<String>, Reason>, String> {
    if !header.iter().any(|name| name == "op_name") {
        return Ok(Err("API calls, which name no kernel"));
    }
    for warning in ttk::check_header(&header)? {
        output::warn(format_args!("{}: {warning}", file_name(path)));
    }
    Ok(Ok(header))
}

/// The line of the first text from `offset` on. The csv reader's own count is off after CRLF.
fn line_at(text: &str, offset: usize) -> usize {
    let before = &text[..text.len() - text[offset..].trim_start().len()];
    1 + before.matches(if text.contains('\n') { '\n' } else { '\r' }).count()
}
