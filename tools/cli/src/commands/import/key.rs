//! Writes a template key as Rust.

use std::io::Write;

use tiling_header::key::{KeyHeader, Kind, Next, Part, Selection};

use super::names::{Names, field_name, raw, type_name};
use super::text::{self, array, attribute};
use crate::error::Result;

struct Field<'a> {
    part: &'a Part,
    name: String,
    ty: &'static str,
}

/// Returns the name of the type. `more` are its further options.
pub(super) fn write(
    out: &mut dyn Write,
    key: &KeyHeader,
    taken: &mut Names,
    more: Vec<String>,
) -> Result<String> {
    let mut field_names = Names::of_fields();
    let fields = key.parts.iter().map(|part| Field {
        part,
        name: raw(&field_names.claim(field_name(&part.name))),
        ty: rust_type(part),
    });
    let fields = Vec::from_iter(fields);
    let selects_all = key.selection_tree()?.1 == Next::Selected;
    let only = (!selects_all).then(|| format!("only = {}", only(key, &fields)));
    let options = ["template".to_owned()].into_iter().chain(more).chain(only);

    let name = taken.claim(format!("{}Key", type_name(&key.op)));
    writeln!(out, "\n{}\npub struct {name} {{", attribute("tiling_key", options))?;
    for field @ Field { part, name, ty } in &fields {
        let bits = (part.kind == Kind::Uint).then(|| format!("bits = {}", part.bits));
        let is_any_bool = part.kind == Kind::Bool && part.values.len() == 2;
        let values =
            (!is_any_bool).then(|| format!("values = {}", array(field.values(&part.values))));
        let options = Vec::from_iter(bits.into_iter().chain(values));
        if !options.is_empty() {
            writeln!(out, "    #[key({})]", options.join(", "))?;
        }
        writeln!(out, "    pub {name}: {ty},")?;
    }
    writeln!(out, "}}")?;
    Ok(name)
}

/// The numbers of a `DTYPE` or a `FORMAT` are the header's own, and need not be CANN's codes.
fn rust_type(part: &Part) -> &'static str {
    match part.kind {
        Kind::Bool => "bool",
        Kind::Uint if part.values.iter().all(|&value| u32::try_from(value).is_ok()) => "u32",
        Kind::Uint => "u64",
        Kind::Datatype if part.values.iter().all(|&code| text::dtype(code).is_some()) => "DType",
        _ => "u8",
    }
}

/// One alternative for each group of the selection, which names the parts that it narrows.
fn only(key: &KeyHeader, fields: &[Field]) -> String {
    // A group within an earlier one would be an unreachable pattern.
    let is_within = |inner: &Selection, outer: &Selection| {
        inner
            .values
            .iter()
            .zip(&outer.values)
            .all(|(some, all)| some.iter().all(|it| all.contains(it)))
    };
    let groups = key.selections.iter().enumerate();
    let groups = groups
        .filter(|&(index, group)| !key.selections[..index].iter().any(|it| is_within(group, it)));
    let alternatives = groups.map(|(_, group)| {
        let narrowed = fields
            .iter()
            .zip(&group.values)
            .filter(|(it, values)| values.len() < it.part.values.len());
        let mut patterns = Vec::from_iter(
            narrowed.map(|(it, values)| format!("{}: {}", it.name, it.values(values).join(" | "))),
        );
        if patterns.len() < fields.len() {
            patterns.push("..".into());
        }
        format!("Self {{ {} }}", patterns.join(", "))
    });
    Vec::from_iter(alternatives).join("\n        | ")
}

impl Field<'_> {
    /// The values in order, with each run of numbers as a range.
    fn values(&self, values: &[u64]) -> Vec<String> {
        let single = |&value: &u64| match self.ty {
            "bool" => (value == 1).to_string(),
            "DType" => text::dtype(value).unwrap_or_default(),
            _ => value.to_string(),
        };
        let runs = values.chunk_by(|&a, &b| self.ty != "DType" && a.checked_add(1) == Some(b));
        let written = runs.flat_map(|run| match run {
            [first, _, .., last] => vec![format!("{first}..={last}")],
            few => few.iter().map(single).collect(),
        });
        written.collect()
    }
}
