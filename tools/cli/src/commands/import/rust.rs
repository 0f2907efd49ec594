//! Writes arranged structs as Rust.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use tiling_header::names::{lower_camel_case, snake_case};
use tiling_header::{Field, Scalar, Type};

use super::arrange::{Arranged, Id, id};

pub(crate) const KEYWORDS: &str = "abstract as async await become box dyn final fn gen impl in let loop macro \
    match mod move mut override priv pub ref trait type unsafe unsized use where yield \
    break const continue do else enum extern false for if return static struct true try typeof \
    virtual while";
/// Keywords that not even `r#` makes a name of.
const UNUSABLE_FIELD_NAMES: [&str; 3] = ["crate", "self", "super"];
/// Names that mean something else to the compiler or to `#[tiling_data]`.
const UNUSABLE_TYPE_NAMES: [&str; 6] = ["Self", "CChar", "Box", "Option", "String", "Vec"];

pub(super) fn write(out: &mut dyn Write, structs: &[Arranged<'_>]) -> io::Result<()> {
    let mut taken = Names::without(&UNUSABLE_TYPE_NAMES);
    let types: HashMap<_, _> =
        structs.iter().map(|s| (id(s.layout), taken.claim(type_name(&s.layout.name)))).collect();

    writeln!(out, "use tiling_core::prelude::*;")?;
    for Arranged { layout, plain_c, fields, .. } in structs {
        let name = &types[&id(layout)];
        let rule = if *plain_c { "layout = \"c\", " } else { "" };
        writeln!(out)?;
        write_doc(out, "", &layout.comment)?;
        writeln!(
            out,
            "#[tiling_data({rule}size = {}{})]",
            layout.size,
            rename(name, &layout.name)
        )?;
        writeln!(out, "pub struct {name} {{")?;
        let mut taken = Names::without(&UNUSABLE_FIELD_NAMES);
        for field in fields {
            let name = taken.claim(field_name(&field.name));
            let raw = if KEYWORDS.split(' ').any(|keyword| keyword == name) { "r#" } else { "" };
            write_doc(out, "    ", &field.comment)?;
            writeln!(
                out,
                "    #[tiling(offset = {}{})]",
                field.offset,
                rename(&lower_camel_case(&name), &field.name)
            )?;
            writeln!(out, "    pub {raw}{name}: {},", rust_type(field, &types))?;
        }
        writeln!(out, "}}")?;
    }
    Ok(())
}

fn rename(default: &str, c_name: &str) -> String {
    if default == c_name { String::new() } else { format!(", name = \"{c_name}\"") }
}

fn rust_type(field: &Field, types: &HashMap<Id<'_>, String>) -> String {
    let element = match &field.ty {
        Type::Scalar(Scalar::Char) => "CChar",
        Type::Scalar(scalar) => scalar.name(),
        Type::Struct(nested) => &types[&id(nested)],
    };
    field.dims.iter().rev().fold(element.to_owned(), |inner, len| format!("[{inner}; {len}]"))
}

fn words(name: &str) -> Vec<&str> {
    name.split('_').filter(|word| !word.is_empty()).collect()
}

fn starts_with_letter(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
}

fn type_name(c_name: &str) -> String {
    let name: String =
        words(c_name).iter().map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect();
    if starts_with_letter(&name) { name } else { format!("Struct{name}") }
}

fn field_name(c_name: &str) -> String {
    let name = words(&snake_case(c_name)).join("_");
    if starts_with_letter(&name) { name } else { format!("field{name}") }
}

/// Hands out each name once: distinct C names may be one name in Rust's style.
struct Names {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Names {
    fn without(unusable: &[&str]) -> Self {
        Self { taken: unusable.iter().map(|&name| name.into()).collect(), repeats: HashMap::new() }
    }

    fn claim(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let count = self.repeats.entry(wanted.clone()).or_insert(1);
            *count += 1;
            name = format!("{wanted}{count}");
        }
        name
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
