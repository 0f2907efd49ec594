//! Tables, keys and structs for people to read.

use std::io::{self, Write};

use tiling_core::layout::{Record, Type, Value};
use tiling_core::op::Strategy;

use crate::output::{Stdout, Style};

/// Prints a heading after an empty line.
pub(crate) fn heading(out: &mut Stdout, text: impl std::fmt::Display) -> io::Result<()> {
    writeln!(out, "\n{}", out.paint().apply(Style::Heading, text))
}

/// Prints rows with their columns aligned.
pub(crate) fn table<const N: usize>(
    out: &mut Stdout,
    indent: &str,
    rows: &[[String; N]],
) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or(0));
    for row in rows {
        let mut line = indent.to_owned();
        for (cell, width) in row.iter().zip(widths).filter(|(_, width)| *width > 0) {
            line += cell;
            line.extend(std::iter::repeat_n(' ', width + 2 - cell.chars().count()));
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// The first paragraph of a doc comment, on one line.
pub(crate) fn summary(doc: &str) -> String {
    let lines = doc.trim().lines().map(str::trim).take_while(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}

/// `1032 (template=rows, dtypes=f16)`.
pub(crate) fn key(strategy: Strategy, key: u64) -> String {
    match strategy.key().meaning(key).to_string() {
        meaning if meaning.is_empty() => key.to_string(),
        meaning => format!("{key} ({meaning})"),
    }
}

/// Prints a struct's name and size, and every field by its C name.
pub(crate) fn record(out: &mut Stdout, record: Record<'_>) -> io::Result<()> {
    heading(out, format_args!("{} ({} bytes)", record.layout().name, record.layout().size))?;
    let mut rows = Vec::new();
    for (field, value) in record.fields() {
        flatten(field.name.to_owned(), field.ty, value, &mut rows);
    }
    table(out, "  ", &rows)
}

/// A nested struct gets a row for each of its fields, as `outer[1].inner`.
fn flatten(path: String, ty: Type, value: Value<'_>, rows: &mut Vec<[String; 2]>) {
    match value {
        Value::Struct(record) => {
            for (field, value) in record.fields() {
                flatten(format!("{path}.{}", field.name), field.ty, value, rows);
            }
        }
        Value::Array(array) if matches!(ty.innermost(), Type::Struct(_)) => {
            for (index, item) in array.iter().enumerate() {
                flatten(format!("{path}[{index}]"), ty, item, rows);
            }
        }
        value => rows.push([path, value.to_string()]),
    }
}
