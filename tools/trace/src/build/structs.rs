//! The structs that CANN's build generates for a kernel that includes none.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use tiling_core::cpp;
use tiling_header::{Scalar, Struct, Type, library};

use super::host::Host;
use super::source::Source;
use super::{Options, cache};
use crate::error::At;
use crate::{Error, Invocation, Result};

#[derive(Default)]
pub(super) struct Structs {
    /// The one of `GET_TILING_DATA`.
    pub(super) default: Option<String>,
    /// It defines those that the kernel does not.
    pub(super) header: Option<PathBuf>,
}

pub(super) fn missing(
    source: &Source,
    file: &Path,
    options: &Options,
    invocation: &Invocation<'_>,
) -> Result<Structs> {
    // A key without data still runs an entry that takes the struct of the other keys.
    let with_data = invocation.strategies.iter().find(|strategy| strategy.data().size > 0);
    let (default, text) = match with_data.or(invocation.strategies.first()) {
        Some(strategy) => (Some(strategy.data().name.to_owned()), of_rust(source, invocation)?),
        None if source.has("REGISTER_TILING_DEFAULT") || source.has("REGISTER_NONE_TILING") => {
            return Ok(Structs::default());
        }
        None => of_host(source, Host::find(source, file, options, invocation)),
    };
    let write = |draft: &Path| fs::write(draft.join("structs.h"), &text).at(draft);
    let folder =
        (!text.is_empty()).then(|| cache::folder::<Error>("structs", &text, write)).transpose()?;
    Ok(Structs { default, header: folder.map(|folder| folder.join("structs.h")) })
}

fn of_rust(source: &Source, invocation: &Invocation<'_>) -> Result<String> {
    let mut seen = HashSet::new();
    let layouts = invocation.strategies.iter().map(|strategy| strategy.data());
    let is_used = |name| {
        source.has(name) || source.has("GET_TILING_DATA") && !source.has("REGISTER_TILING_DEFAULT")
    };
    let needed =
        layouts.filter(|it| seen.insert(it.name) && is_used(it.name) && !source.defines(it.name));
    Ok(needed.map(cpp::header).collect::<Result<_, _>>()?)
}

fn of_host(source: &Source, host: Host) -> (Option<String>, String) {
    let (mut text, mut written) = (String::new(), HashSet::new());
    host.structs.values().for_each(|layout| define(layout, source, &mut written, &mut text));
    (host.default, text)
}

/// `kernel_tiling.h`: the structs of CANN's library, such as `SoftMaxTiling`.
pub(super) fn library() -> String {
    let mut text = "#pragma once\n".to_owned();
    // Those that hold another come after it.
    let mut structs =
        Vec::from_iter(library::structs().map(|(name, members)| (name, Vec::from_iter(members))));
    structs.sort_by_key(|(_, members)| members.iter().any(|it| Scalar::from_name(it.ty).is_none()));
    for (name, members) in structs {
        text += &format!("namespace AscendC::tiling {{\nstruct {name} {{\n");
        for member in members {
            let ty = Scalar::from_name(member.ty).map_or(member.ty.to_owned(), scalar_name);
            let dims = member.len.map(|len| format!("[{len}]")).unwrap_or_default();
            text += &format!("    {ty} {}{dims};\n", member.name);
        }
        text += &format!("}};\n}}\nusing AscendC::tiling::{name};\n");
    }
    text
}

/// Appends the struct, after those that it holds.
fn define(layout: &Struct, source: &Source, written: &mut HashSet<String>, text: &mut String) {
    if source.defines(&layout.name) || !written.insert(layout.name.clone()) {
        return;
    }
    let (mut members, mut end) = (String::new(), 0);
    let pad = |from: u64, to: u64| {
        if from < to { format!("    uint8_t gapAt{from}[{}];\n", to - from) } else { String::new() }
    };
    for field in layout.data_fields() {
        let ty = match &field.ty {
            Type::Scalar(scalar) => scalar_name(*scalar),
            Type::Struct(nested) => {
                define(nested, source, written, text);
                format!("::{}", nested.name)
            }
        };
        let dims = String::from_iter(field.dims.iter().map(|len| format!("[{len}]")));
        // A kernel's definition of a nested struct may lack the padding at its end.
        let (gap, name, size) = (pad(end, field.offset), &field.name, field.size());
        members += &match field.ty {
            Type::Scalar(_) => format!("{gap}    {ty} {name}{dims};\n"),
            Type::Struct(_) => {
                format!("{gap}    union {{ {ty} {name}; uint8_t {name}Bytes[{size}]; }};\n")
            }
        };
        end = field.offset + field.size();
    }
    *text += &format!("struct {} {{\n{members}{}}};\n", layout.name, pad(end, layout.size));
}

fn scalar_name(scalar: Scalar) -> String {
    let bits = 8 * scalar.size();
    match scalar {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Char => "char".to_owned(),
        Scalar::F16 => "half".to_owned(),
        Scalar::Bf16 => "bfloat16_t".to_owned(),
        Scalar::F32 => "float".to_owned(),
        Scalar::F64 => "double".to_owned(),
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => format!("int{bits}_t"),
        _ => format!("uint{bits}_t"),
    }
}
