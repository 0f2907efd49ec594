//! The template key of a header.

use std::io::{self, Write};

use serde::Serialize;
use tiling_header::key::{KeyHeader, Port};

use crate::error::Result;
use crate::output::{Stdout, Style};
use crate::show;

/// More keys than these are only counted, unless JSON is asked for.
const LISTED_KEYS: usize = 64;

#[derive(Serialize)]
pub(super) struct Key<'a> {
    op: &'a str,
    parts: Vec<Part<'a>>,
    key_count: usize,
    keys: Vec<u64>,
}

#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    kind: &'static str,
    bits: u32,
    values: &'a [u64],
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<u64>,
}

impl<'a> Key<'a> {
    pub(super) fn new(header: &'a KeyHeader) -> Result<Self> {
        let parts = header.parts.iter().map(|part| {
            let (input, output) = match part.tensor {
                Some(Port::Input(index)) => (Some(index), None),
                Some(Port::Output(index)) => (None, Some(index)),
                None => (None, None),
            };
            let (kind, bits) = (part.kind.name(), part.bits);
            Part { name: &part.name, kind, bits, values: &part.values, input, output }
        });
        let keys = header.keys()?;
        Ok(Self { op: &header.op, parts: parts.collect(), key_count: keys.len(), keys })
    }
}

pub(super) fn print(out: &mut Stdout, header: &KeyHeader, keys: &[u64]) -> io::Result<()> {
    writeln!(out, "{}", out.paint().apply(Style::Heading, &header.op))?;
    show::heading(out, "Parts")?;
    let rows = header.parts.iter().map(|part| {
        let bits = match part.bits {
            1 => format!("bit {}", part.shift),
            bits => format!("bits {} to {}", part.shift, part.shift + bits - 1),
        };
        let values = Vec::from_iter(part.values.iter().map(u64::to_string)).join(", ");
        [part.name.clone(), part.kind.name().into(), bits, values]
    });
    show::table(out, "  ", &Vec::from_iter(rows))?;

    show::heading(out, format_args!("Selected keys: {}", keys.len()))?;
    let rows = keys.iter().take(LISTED_KEYS).map(|&key| {
        let values = header.decode(key).into_iter().flat_map(|instance| instance.values);
        let named = header.parts.iter().zip(values).map(|(part, it)| format!("{}={it}", part.name));
        [key.to_string(), Vec::from_iter(named).join(", ")]
    });
    show::table(out, "  ", &Vec::from_iter(rows))?;
    if keys.len() > LISTED_KEYS {
        writeln!(out, "  and {} more, which --json lists", keys.len() - LISTED_KEYS)?;
    }
    Ok(())
}
