//! The structs that CANN's build generates for a kernel that includes none.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tiling_core::cpp;
use tiling_header::{Dialect, Reader, Scalar, Struct, Type};

use super::source::{self, Source};
use super::{Options, cache, siblings};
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
    let (default, text) = match invocation.strategies.first() {
        Some(strategy) => (Some(strategy.data().name.to_owned()), of_rust(source, invocation)?),
        None if source.has("REGISTER_TILING_DEFAULT") || source.has("REGISTER_NONE_TILING") => {
            return Ok(Structs::default());
        }
        None => Host::read(file, options, invocation).structs(source),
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

/// The `BEGIN_TILING_DATA_DEF` structs of a C++ tiling.
#[derive(Default)]
struct Host {
    default: Option<String>,
    structs: BTreeMap<String, Arc<Struct>>,
}

impl Host {
    /// A file that cannot be read is passed over: if the kernel needs its struct, the compiler says so.
    fn read(file: &Path, options: &Options, invocation: &Invocation<'_>) -> Self {
        let beside = siblings::kernel_folder(file).map(|folder| folder.with_file_name("op_host"));
        let folders = options.host_dirs.iter().chain(&beside);
        let entries = folders
            .flat_map(|folder| walkdir::WalkDir::new(folder).max_depth(3).sort_by_file_name());
        let mut files: Vec<PathBuf> = entries.flatten().map(walkdir::DirEntry::into_path).collect();
        files.retain(|file| {
            file.extension()
                .is_some_and(|it| ["h", "hpp", "cpp", "cc"].iter().any(|known| it == *known))
        });
        // An operator may have a struct of one name for each architecture. The first is kept.
        let is_arch35 = |file: &PathBuf| {
            file.iter().rev().take(2).any(|part| {
                ["arch35", "regbase"].iter().any(|it| part.to_string_lossy().contains(it))
            })
        };
        files.sort_by_key(|file| is_arch35(file) != invocation.platform.is_regbase());

        let mut reader = Reader::new();
        options.include_dirs.iter().fold(&mut reader, Reader::include_dir);
        let (mut host, mut seen) = (Self::default(), HashSet::new());
        for header in files.iter().filter_map(|file| reader.read(file).ok()) {
            let mut names: Vec<String> = header.definitions().map(|it| it.name.clone()).collect();
            for file in header.files().iter().filter(|&file| seen.insert(file.clone())) {
                let text = fs::read(file).unwrap_or_default();
                for call in
                    source::calls(&String::from_utf8_lossy(&text), "REGISTER_TILING_DATA_CLASS")
                {
                    let [operator, name] = Vec::from_iter(source::split(&call))[..] else {
                        continue;
                    };
                    if operator == invocation.operator {
                        host.default.get_or_insert_with(|| name.to_owned());
                    }
                    names.push(name.to_owned());
                }
            }
            let found = names.iter().filter_map(|name| header.find(name).ok());
            for layout in found.filter(|layout| layout.dialect == Dialect::Macro) {
                host.structs.entry(layout.name.clone()).or_insert_with(|| layout.clone());
            }
        }
        host
    }

    fn structs(self, source: &Source) -> (Option<String>, String) {
        let (mut text, mut written) = (String::new(), HashSet::new());
        let is_default =
            |name: &String| self.default.as_ref() == Some(name) && source.has("GET_TILING_DATA");
        for layout in
            self.structs.values().filter(|it| is_default(&it.name) || source.has(&it.name))
        {
            define(layout, source, &mut written, &mut text);
        }
        (self.default, text)
    }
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
        members += &format!("{}    {ty} {}{dims};\n", pad(end, field.offset), field.name);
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
