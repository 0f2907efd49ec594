//! `tiling layout`.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;
use tiling_header::{Field, Struct, Type};

use crate::error::{Outcome, Result};
use crate::headers::{ReadOptions, Selection, conclude, is_path, registered};
use crate::output::Stdout;
use crate::reply;

const EXAMPLES: &str = "\
Examples:
  tiling layout GeluQuant
  tiling layout add_tiling.h --json

The exit status is 1 if some structs were refused, and 2 if all were.";

/// Draw the offsets and padding of a header's or an operator's structs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A header, or a registered operator or struct
    #[arg(value_name = "FILE|OP")]
    source: PathBuf,
    /// Draw only this struct; may be repeated
    #[arg(long = "struct", value_name = "NAME")]
    structs: Vec<String>,
    /// Print one JSON object for each struct
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadOptions,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let Selection { structs, refusals } = if is_path(&args.source) {
        Selection::read(&args.source, &args.structs, &args.read)?
    } else {
        registered::select(&args.source.to_string_lossy(), &args.structs)?
    };
    for (index, layout) in structs.iter().enumerate() {
        if args.json {
            reply::write_line(out, &StructJson::from(&**layout))?;
        } else {
            write!(out, "{}", if index == 0 { "" } else { "\n" })?;
            draw(out, layout)?;
        }
    }
    conclude(refusals, !structs.is_empty())
}

/// A field or a gap.
struct Row {
    offset: u64,
    size: u64,
    name: String,
    ty: String,
    fill: Fill,
}

#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Data,
    Padding,
    /// A nested struct, whose own rows follow.
    Nested,
}

fn draw(out: &mut dyn Write, layout: &Struct) -> io::Result<()> {
    let place = layout.location.as_ref().map(|at| format!(" ({at})")).unwrap_or_default();
    writeln!(
        out,
        "{}: {} bytes, {} of them padding{place}",
        layout.name,
        layout.size,
        padding(layout)
    )?;
    let mut rows = Vec::new();
    collect_rows(layout, 0, "", &mut rows);
    let width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
    writeln!(out, "  offset   size  01234567  {:width$}  type", "field")?;
    for row @ Row { offset, size, name, ty, .. } in &rows {
        writeln!(
            out,
            "{}",
            format!("{offset:8} {size:6}  {:8}  {name:width$}  {ty}", bar(row)).trim_end()
        )?;
    }
    Ok(())
}

/// The bytes that a row takes of its first 8-byte word.
fn bar(row: &Row) -> String {
    let mark = match row.fill {
        Fill::Data => "#",
        Fill::Padding => ".",
        Fill::Nested => "",
    };
    let start = row.offset % 8;
    " ".repeat(start as usize) + &mark.repeat(row.size.min(8 - start) as usize)
}

fn padding(layout: &Struct) -> u64 {
    let data = |field: &Field| match &field.ty {
        Type::Struct(nested) => field.size() - padding(nested) * field.dims.iter().product::<u64>(),
        Type::Scalar(_) => field.size(),
    };
    layout.size - layout.data_fields().map(data).sum::<u64>()
}

/// Of an array of structs, the first element is drawn.
fn collect_rows(layout: &Struct, base: u64, indent: &str, rows: &mut Vec<Row>) {
    let gap = |from: u64, to: u64| {
        let name = format!("{indent}(padding)");
        (from < to).then(|| Row {
            offset: base + from,
            size: to - from,
            name,
            ty: String::new(),
            fill: Fill::Padding,
        })
    };
    let mut end = 0;
    for field in layout.data_fields() {
        rows.extend(gap(end, field.offset));
        let (offset, size, name) =
            (base + field.offset, field.size(), format!("{indent}{}", field.name));
        let row = Row { offset, size, name, ty: field.type_name(), fill: Fill::Data };
        if let Type::Struct(nested) = &field.ty {
            rows.push(Row { fill: Fill::Nested, ..row });
            collect_rows(nested, offset, &format!("{indent}  "), rows);
        } else {
            rows.push(row);
        }
        end = field.offset + size;
    }
    rows.extend(gap(end, layout.size));
}

#[derive(Serialize)]
struct StructJson<'a> {
    name: &'a str,
    size: u64,
    fields: Vec<FieldJson<'a>>,
}

#[derive(Serialize)]
struct FieldJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    element: ElementJson<'a>,
    /// All the elements of an array.
    #[serde(skip_serializing_if = "Option::is_none")]
    len: Option<u64>,
    /// Only for an array of several dimensions.
    #[serde(skip_serializing_if = "Option::is_none")]
    dims: Option<&'a [u64]>,
    offset: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum ElementJson<'a> {
    Type(&'static str),
    Struct(StructJson<'a>),
}

impl<'a> From<&'a Struct> for StructJson<'a> {
    fn from(layout: &'a Struct) -> Self {
        let field = |Field { name, ty, dims, offset, .. }: &'a Field| FieldJson {
            name,
            element: match ty {
                Type::Scalar(scalar) => ElementJson::Type(scalar.name()),
                Type::Struct(nested) => ElementJson::Struct(Self::from(&**nested)),
            },
            len: dims.iter().copied().reduce(u64::saturating_mul),
            dims: (dims.len() > 1).then_some(dims),
            offset: *offset,
        };
        Self {
            name: &layout.name,
            size: layout.size,
            fields: layout.fields.iter().map(field).collect(),
        }
    }
}
