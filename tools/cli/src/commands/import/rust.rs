//! Writes arranged structs as Rust.

use std::collections::HashMap;
use std::io::{self, Write};

use tiling_header::names::lower_camel_case;
use tiling_header::{Field, Initial, Scalar, Struct, Type, library};

use super::arrange::{Arranged, Id, id};
use super::names::{Names, field_name, raw, type_name};
use super::text::attribute;
use crate::output::warn;

/// The Rust type of each struct.
pub(super) type Types<'a> = HashMap<Id<'a>, String>;

/// `more` gives a struct's further options.
pub(super) fn write<'a>(
    out: &mut dyn Write,
    structs: &[Arranged<'a>],
    taken: &mut Names,
    more: impl Fn(&Struct) -> Vec<String>,
) -> io::Result<Types<'a>> {
    let mut types = Types::new();
    for Arranged { layout, plain_c, repr, fields, .. } in structs {
        if library::is_built_in(layout) {
            let module = if *plain_c { "library::plain" } else { "library" };
            types.insert(id(layout), format!("tiling_core::{module}::{}", layout.name));
            continue;
        }
        let name = taken.claim(type_name(&layout.name));
        let rule = plain_c.then(|| "layout = \"c\"".to_owned());
        let options = rule.into_iter().chain([format!("size = {}", layout.size)]);
        let options = options.chain(rename(&name, &layout.name)).chain(more(layout));
        writeln!(out)?;
        write_doc(out, "", &layout.comment)?;
        if let Some(at) = &layout.constructor {
            warn(format_args!(
                "{at}: what the constructor of `{}` sets is not imported",
                layout.name
            ));
        }
        writeln!(out, "{}", attribute("tiling_data", options))?;
        if let Some(repr) = repr {
            writeln!(out, "#[repr({repr})]")?;
        }
        writeln!(out, "pub struct {name} {{")?;
        let mut field_names = Names::of_fields();
        fields.iter().try_for_each(|field| write_field(out, field, &mut field_names, &types))?;
        writeln!(out, "}}")?;
        types.insert(id(layout), name);
    }
    Ok(types)
}

fn write_field(
    out: &mut dyn Write,
    field: &Field,
    taken: &mut Names,
    types: &Types,
) -> io::Result<()> {
    let name = taken.claim(field_name(&field.name));
    let mut options = vec![format!("offset = {}", field.offset)];
    options.extend(rename(&lower_camel_case(&name), &field.name));
    write_doc(out, "    ", &field.comment)?;
    match (&field.initial, &field.ty) {
        (Some(Initial::Unread(text)), _) => {
            let at = field.location.as_ref().map(|at| format!("{at}: ")).unwrap_or_default();
            warn(format_args!("{at}cannot evaluate `{text}`, so `{name}` has no `default`"));
            write_doc(out, "    ", format!("C++ initialises this with `{text}`.").as_bytes())?;
        }
        (Some(initial), Type::Scalar(scalar)) => {
            options.push(format!("default = {}", value(initial, *scalar, &field.dims)));
        }
        _ => {}
    }
    writeln!(out, "    #[tiling({})]", options.join(", "))?;
    writeln!(out, "    pub {}: {},", raw(&name), rust_type(field, types))
}

fn rename(default: &str, c_name: &str) -> Option<String> {
    (default != c_name).then(|| format!("name = \"{c_name}\""))
}

fn rust_type(field: &Field, types: &Types) -> String {
    let element = match &field.ty {
        Type::Scalar(Scalar::Char) => "CChar",
        Type::Scalar(scalar) => scalar.name(),
        Type::Struct(nested) => &types[&id(nested)],
    };
    field.dims.iter().rev().fold(element.to_owned(), |inner, len| format!("[{inner}; {len}]"))
}

fn value(initial: &Initial, scalar: Scalar, dims: &[u64]) -> String {
    /// More zeros than these are not written out.
    const ZEROS: u64 = 8;
    let zero = |dims: &[u64]| {
        let element = number(&Initial::Int(0), scalar);
        dims.iter().rev().fold(element, |inner, len| format!("[{inner}; {len}]"))
    };
    let (Initial::List(items), [len, inner @ ..]) = (initial, dims) else {
        return number(initial, scalar);
    };
    let mut values = Vec::from_iter(items.iter().map(|item| value(item, scalar, inner)));
    if len - values.len() as u64 <= ZEROS {
        values.resize(*len as usize, zero(inner));
        return format!("[{}]", values.join(", "));
    }
    let (all, count, first) = (zero(dims), values.len(), values.join(", "));
    format!("{{ let mut all = {all}; all[..{count}].copy_from_slice(&[{first}]); all }}")
}

fn number(initial: &Initial, scalar: Scalar) -> String {
    let (int, float) = match *initial {
        Initial::Int(int) => (int, int as f64),
        Initial::Float(float) => (0, float),
        Initial::List(_) | Initial::Unread(_) => (0, 0.0),
    };
    match scalar {
        Scalar::Bool => (int != 0).to_string(),
        Scalar::Char => format!("CChar({int})"),
        Scalar::F16 | Scalar::Bf16 => format!("{}::from_f64({float:?})", scalar.name()),
        Scalar::F32 => format!("{:?}", float as f32),
        Scalar::F64 => format!("{float:?}"),
        _ => int.to_string(),
    }
}

/// Keeps a comment's words, but nothing that rustdoc would run as a test or rustc would reject.
fn write_doc(out: &mut dyn Write, indent: &str, comment: &[u8]) -> io::Result<()> {
    for line in crate::input::decode(comment).lines() {
        // Runs of spaces and fences both start a block of code.
        let words = line.split(|c: char| c.is_whitespace() || c.is_control() || turns_text(c));
        let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        let line = line.replace("```", r"\`\`\`").replace("~~~", r"\~\~\~");
        writeln!(out, "{}", format!("{indent}/// {line}").trim_end())?;
    }
    Ok(())
}

/// Whether a character changes the direction of text, which rustc denies in a comment.
fn turns_text(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
