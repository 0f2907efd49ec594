//! A registered operator, for people to read.

use std::collections::BTreeSet;
use std::io::Write;

use tiling_core::layout::{FieldLayout, StructLayout};
use tiling_core::op::{Arity, AttrParam, Operator, Strategy, TensorParam};
use tiling_core::{MAX_RANK, Platform};

use crate::error::Result;
use crate::output::{Stdout, Style};
use crate::show;

/// Above this many keys, a strategy's are described by their parts.
const LISTED_KEYS: usize = 16;

pub(super) fn print(out: &mut Stdout, operator: &Operator) -> Result<()> {
    let signature = operator.signature();
    writeln!(out, "{}", out.paint().apply(Style::Heading, signature.name))?;
    let summary = show::summary(signature.doc);
    if !summary.is_empty() {
        writeln!(out, "  {summary}")?;
    }
    section(out, "Inputs", signature.inputs.iter().map(tensor))?;
    section(out, "Outputs", signature.outputs.iter().map(tensor))?;
    let tables = signature.combinations.iter().map(|table| [table.to_string()]);
    if !signature.combinations.is_empty() {
        show::heading(out, "Combinations")?;
        show::table(out, "  ", &Vec::from_iter(tables))?;
    }
    section(out, "Attrs", signature.attrs.iter().map(attr))?;
    section(out, "Strategies, in the order tried", operator.strategies().iter().map(strategy))?;
    operator.structs().into_iter().try_for_each(|layout| fields(out, layout))
}

/// A name, and the lines to print beside it.
type Entry = (&'static str, Vec<String>);

fn section(out: &mut Stdout, title: &str, entries: impl Iterator<Item = Entry>) -> Result<()> {
    let mut rows = Vec::new();
    for (mut name, lines) in entries {
        for line in lines.into_iter().filter(|line| !line.is_empty()) {
            rows.push([std::mem::take(&mut name).to_owned(), line]);
        }
    }
    if !rows.is_empty() {
        show::heading(out, title)?;
    }
    Ok(show::table(out, "  ", &rows)?)
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

fn tensor(param: &TensorParam) -> Entry {
    let arity = match param.arity {
        Arity::Required => "one tensor",
        Arity::Optional => "optional",
        Arity::Dynamic => "any number of tensors",
    };
    let ranks = match (*param.ranks.start(), *param.ranks.end()) {
        (0, MAX_RANK..) => None,
        (min, MAX_RANK..) => Some(format!("rank {min} or more")),
        (min, max) if min == max => Some(format!("rank {min}")),
        (min, max) => Some(format!("rank {min} to {max}")),
    };
    let rules = [
        Some(arity.to_owned()),
        param.dtypes().map(|dtypes| dtypes.to_string()),
        param.dtype_rule.map(|rule| format!("dtype = {rule}")),
        ranks,
        param.shape_rule.map(|rule| format!("shape = {rule}")),
        param.in_place.map(|input| format!("in place of {input}")),
        param.read_rule.map(|rule| format!("read if {rule}")),
        param.written_rule.map(|rule| format!("written if {rule}")),
        (!param.formats.is_empty()).then(|| format!("format {}", joined(param.formats, " or "))),
        param.nonempty.then(|| "not empty".to_owned()),
        param.value_dependent.then(|| "its values are read".to_owned()),
    ];
    // A rule's source text may span lines.
    let rules = joined(joined(rules.into_iter().flatten(), "; ").split_whitespace(), " ");
    (param.name, vec![show::summary(param.doc), rules])
}

fn attr(param: &AttrParam) -> Entry {
    let default = param.default().map(|value| format!("default {}", param.kind.show(&value)));
    let rules = format!("{}; {}", param.allowed(), default.as_deref().unwrap_or("required"));
    (param.name, vec![show::summary(param.doc), rules])
}

fn strategy(&strategy: &Strategy) -> Entry {
    let socs = || Platform::all().iter();
    let families: BTreeSet<String> =
        socs().filter(|soc| strategy.applies_to(soc)).map(|soc| soc.family.to_string()).collect();
    let families = match socs().all(|soc| strategy.applies_to(soc)) {
        true => "every SoC".to_owned(),
        false => joined(families, ", "),
    };
    let (priority, data) = (strategy.priority(), strategy.data().name);
    let mut lines = vec![
        show::summary(strategy.doc()),
        format!("priority {priority}; fills {data}; for {families}"),
    ];
    match strategy.keys().filter(|keys| keys.len() <= LISTED_KEYS) {
        Some(keys) => {
            lines.extend(keys.into_iter().map(|key| format!("key {}", show::key(strategy, key))));
        }
        None => {
            let parts = strategy.key().parts.iter();
            lines.extend(parts.map(|part| format!("key part {}: {part}", part.name)));
        }
    }
    (strategy.name(), lines)
}

fn fields(out: &mut Stdout, layout: &StructLayout) -> Result<()> {
    let row = |field: &FieldLayout| {
        let offset = format!("{:>4}", field.offset);
        [offset, field.name.to_owned(), field.ty.to_string(), show::summary(field.doc)]
    };
    show::heading(out, format_args!("{} ({} bytes)", layout.name, layout.size))?;
    Ok(show::table(out, "", &layout.fields.iter().map(row).collect::<Vec<_>>())?)
}
