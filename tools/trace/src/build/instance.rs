//! Which function runs for a key, and on which cores.

use std::path::Path;

use tiling_core::DType;
use tiling_core::op::CoreType;
use tiling_core::verify::FindingKind;
use tiling_header::key::{self, KeyHeader, Kind};
use tiling_header::{Reader, names};

use super::source::{self, Entry, Source};
use super::{Failure, Options, macros};
use crate::{Error, Invocation};

/// The cores of one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cores {
    pub(crate) cube: i64,
    pub(crate) vector: i64,
}

/// Each kernel type's name, its number in a template key, and its cube and vector cores.
const KERNEL_TYPES: &[(&str, u64, i64, i64)] = &[
    ("KERNEL_TYPE_AIV_ONLY", 0, 0, 1),
    ("KERNEL_TYPE_AIC_ONLY", 1, 1, 0),
    ("KERNEL_TYPE_MIX_AIV_1_0", 4, 0, 1),
    ("KERNEL_TYPE_MIX_AIC_1_0", 5, 1, 0),
    ("KERNEL_TYPE_MIX_AIC_1_1", 6, 1, 1),
    ("KERNEL_TYPE_MIX_AIC_1_2", 7, 1, 2),
];

impl Cores {
    pub(crate) fn core_type(self) -> CoreType {
        match self {
            Self { cube: 0, .. } => CoreType::Vector,
            Self { vector: 0, .. } => CoreType::Cube,
            _ => CoreType::Mix,
        }
    }

    /// The kernel has the last word, and then the operator.
    fn choose(entry: &Entry<'_>, selected: Option<u64>, invocation: &Invocation<'_>) -> Self {
        let key = invocation.launch.tiling_key;
        let of_key = source::calls(entry.body, "KERNEL_TASK_TYPE").find_map(|call| {
            let (number, name) = call.split_once(',')?;
            let number = number.trim().trim_end_matches(['u', 'U', 'l', 'L']);
            (number.parse() == Ok(key)).then(|| name.trim().to_owned())
        });
        let named = of_key.or_else(|| source::calls(entry.body, "KERNEL_TASK_TYPE_DEFAULT").next());
        let known = KERNEL_TYPES.iter().find(|(name, number, ..)| match selected {
            Some(selected) => selected == *number,
            None => named.as_deref().is_some_and(|named| named.ends_with(name)),
        });
        let (cube, vector) = match (known, invocation.core_type()) {
            (Some(&(.., cube, vector)), _) => (cube, vector),
            (None, CoreType::Mix) => (1, 2),
            (None, CoreType::Cube) => (1, 0),
            (None, _) => (0, 1),
        };
        Self { cube, vector }
    }
}

pub(super) struct Instance {
    /// The entry with its template arguments and its parameters, which are among `arguments`.
    call: String,
    /// The struct of `GET_TILING_DATA`, if the kernel says.
    pub(super) structure: Option<String>,
    pub(super) cores: Cores,
}

impl Instance {
    pub(super) fn choose(
        source: &Source,
        options: &Options,
        invocation: &Invocation<'_>,
    ) -> Result<Self, Failure> {
        let entry = find_entry(source, options, invocation.operator)?;
        let (mut function, mut structure, mut kernel_type) = (entry.name.to_owned(), None, None);
        if entry.is_template {
            let (header, key) = (key_header(source, &options.file)?, invocation.launch.tiling_key);
            let unselected = || {
                Failure::new(
                    FindingKind::Key,
                    format_args!("no ASCENDC_TPL_SEL of the kernel selects the key {key}"),
                )
            };
            let instance = header.decode(key).ok_or_else(unselected)?;
            function += &template_arguments(&header, &instance);
            (structure, kernel_type) = (instance.tiling_struct, instance.kernel_type);
        }
        let registered = |text| source::calls(text, "REGISTER_TILING_DEFAULT").next();
        let structure =
            structure.or_else(|| registered(entry.body)).or_else(|| registered(source.text()));

        // After the tensors, the runner has the outputs' shapes, the workspace and the tiling data.
        let (tensors, count) = (invocation.arguments().count(), entry.parameters);
        let last: &[usize] = match count.checked_sub(tensors) {
            Some(3) => &[0, 1, 2],
            Some(2) => &[1, 2],
            Some(1) => &[2],
            _ => {
                let cause = format!(
                    "`{}` has {count} parameters, but {} has {tensors} inputs and outputs, which the \
                     workspace and the tiling data follow",
                    entry.name, invocation.operator
                );
                return Err(Error::at(&options.file, cause).into());
            }
        };
        let indices = (0..tensors).chain(last.iter().map(|index| tensors + index));
        let parameters = Vec::from_iter(
            indices.map(|index| format!("tiling_trace::Parameter{{arguments[{index}]}}")),
        );
        let call = format!("{function}({})", parameters.join(", "));
        Ok(Self { call, structure, cores: Cores::choose(&entry, kernel_type, invocation) })
    }

    /// The text to compile.
    pub(super) fn unit(&self, source: &Source, structure: Option<&str>, stand_in: &Path) -> String {
        let (markers, structure) = (super::support::MARKERS, structure.unwrap_or_default());
        let (kernel, call, own_file) = (source.text(), &self.call, stand_in.join("entry.cpp"));
        format!(
            "{markers}#define TILING_TRACE_STRUCT {structure}\n{kernel}\n#line 1 {own_file:?}\n\
             extern \"C\" __attribute__((visibility(\"default\")))\n\
             void tiling_trace_entry(uint8_t* const* arguments) {{ {call}; }}\n"
        )
    }
}

fn find_entry<'a>(
    source: &'a Source,
    options: &Options,
    operator: &str,
) -> Result<Entry<'a>, Error> {
    let wanted = options.entry.clone().unwrap_or_else(|| names::snake_case(operator));
    let mut entries: Vec<Entry<'_>> = source.entries().collect();
    let only = (options.entry.is_none() && entries.len() == 1).then_some(0);
    if let Some(index) = entries.iter().position(|entry| entry.name == wanted).or(only) {
        return Ok(entries.swap_remove(index));
    }
    let names = Vec::from_iter(entries.iter().map(|entry| format!("`{}`", entry.name))).join(", ");
    let others = if names.is_empty() {
        "nor any other for this SoC".to_owned()
    } else {
        format!("but has {names}; choose with --entry")
    };
    Err(Error::at(&options.file, format_args!("has no __global__ function `{wanted}`, {others}")))
}

fn key_header(source: &Source, file: &Path) -> Result<KeyHeader, Error> {
    let call = |name| {
        source::calls(source.text(), name).next().map(|inside| format!("{name}({inside});\n"))
    };
    let text: String =
        ["ASCENDC_TPL_ARGS_DECL", "ASCENDC_TPL_SEL"].into_iter().filter_map(call).collect();
    match Reader::new().read_key_bytes("its template key", text.as_bytes()) {
        Ok(Some(header)) => Ok(header),
        Ok(None) => {
            Err(Error::at(file, "the entry is a template, but there is no ASCENDC_TPL_ARGS_DECL"))
        }
        Err(error) => Err(Error::at(file, error)),
    }
}

fn template_arguments(header: &KeyHeader, instance: &key::Instance) -> String {
    let arguments = header.parts.iter().zip(&instance.values).map(|(part, &value)| {
        let dtype = i64::try_from(value).ok().and_then(DType::from_code);
        match part.kind {
            Kind::Datatype => dtype.and_then(macros::type_name).unwrap_or("void").to_owned(),
            _ => value.to_string(),
        }
    });
    format!("<{}>", Vec::from_iter(arguments).join(", "))
}
