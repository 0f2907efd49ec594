//! The structs in CANN's own macros, for its class factory.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;

use super::structs::{self, Member, element_type, is_library};
use super::{Source, text};
use crate::layout::{Alignment, FieldLayout, StructLayout, Type};
use crate::op::{Operator, Strategy};
use crate::{Error, Result};

/// The names that the macros' own code refers to inside the class.
const INHERITED: &str = "CheckAlignAndGenPlaceHolder FieldHandler GeLogError InitData SetDataPtr \
    class_name_ data_ptr_ data_size_ field_info_ saveBufferPtr struct_size_";

/// C++ that declares the structs with `BEGIN_TILING_DATA_DEF` and registers them with CANN.
///
/// Linked into the host library, it lets CANN's build generate the struct for an unchanged kernel.
/// Nested structs are registered as `<Struct>Op`, and so is a lone struct. CANN's library structs,
/// such as `TCubeTiling`, are only named.
///
/// An operator's default struct is the one whose keys are too many to list, or else the one named
/// `<Op>TilingData`, or else that of its last strategy. Any other is registered for each of its
/// keys, as `<Op>_<key>`. The struct of a template key is not registered if one of its keys is also
/// a plain key with another struct, as on an older SoC. A key with [`NoData`](crate::NoData) is left
/// to the default struct, because its kernel has the same entry as the others.
///
/// # Errors
///
/// If the macros cannot express a struct: it has an array of arrays or of structs, a name that
/// the macros use themselves, or an offset or a padded size that they would change. Also if a
/// name or a key stands for two different structs.
pub fn registration(source: impl Into<Source>) -> Result<String> {
    let source = source.into();
    let all = structs::in_order(&source.structs)?;
    let (library, own): (Vec<_>, Vec<_>) = all.iter().partition(|layout| is_library(layout));

    let mut out = text::banner(source.name);
    put!(out, "\n#include <cstdint>\n\n#include \"register/tilingdata_base.h\"");
    if !library.is_empty() {
        put!(out, "#include \"tiling/tiling_api.h\"");
    }
    put!(out, "\nnamespace optiling {{");
    let held: HashSet<_> = all
        .iter()
        .flat_map(|it| it.fields)
        .filter_map(FieldLayout::nested)
        .map(|it| it.name)
        .collect();
    for layout in own {
        let class = class(layout)?;
        text::guarded(&mut out, "CLASS", layout.name, &structs::identity(layout), &class);
        if held.contains(layout.name) || source.strategies.is_empty() {
            register(&mut out, layout.name, &[(format!("{}Op", layout.name), layout.name)]);
        }
    }
    if !source.strategies.is_empty() {
        register(&mut out, &format!("{}_KEYS", source.name), &entries(&source)?);
    }
    put!(out, "\n}}  // namespace optiling");
    Ok(out)
}

/// What [`registration`] puts in CANN's class factory for an operator: each name with its struct.
///
/// # Errors
///
/// As for [`registration`].
pub fn registered_classes(operator: &Operator) -> Result<Vec<(String, &'static StructLayout)>> {
    let source = Source::from(operator);
    registration(source.clone())?;
    let all = structs::in_order(&source.structs)?;
    let held = all
        .iter()
        .filter(|it| !is_library(it))
        .flat_map(|it| it.fields)
        .filter_map(FieldLayout::nested);
    let held = held.filter(|it| !is_library(it)).map(|it| (format!("{}Op", it.name), it.name));
    let names: BTreeMap<_, _> = entries(&source)?.into_iter().chain(held).collect();
    let with_layout = |(name, class)| Some((name, *all.iter().find(|it| it.name == class)?));
    Ok(names.into_iter().filter_map(with_layout).collect())
}

fn register(out: &mut String, group: &str, entries: &[(String, &str)]) {
    let line = |(name, class): &(_, _)| format!("REGISTER_TILING_DATA_CLASS({name}, {class})\n");
    let lines: String = entries.iter().map(line).collect();
    text::guarded(out, "REGISTERED", group, &lines, &lines);
}

/// A kernel with a template key names its struct itself. So where another SoC's kernel has another
/// struct for one of its keys, the factory is left to that one.
fn gives_way(strategy: Strategy, other: Strategy) -> bool {
    strategy.key().is_template()
        && !other.key().is_template()
        && strategy.data().name != other.data().name
        && other.keys().is_some_and(|keys| keys.into_iter().any(|key| strategy.declares(key)))
}

/// The operator's names in the factory, each with its class.
fn entries(source: &Source) -> Result<Vec<(String, &'static str)>> {
    let operator = source.name;
    let all = || source.strategies.iter().copied();
    let yielding = all().filter(|&it| all().any(|other| gives_way(it, other)));
    let yielding = Vec::from_iter(yielding.map(|it| it.data().name));
    let yields = |it: &Strategy| it.key().is_template() && yielding.contains(&it.data().name);
    let has_data = all().any(|it| it.data().size > 0);
    let is_idle = |it: &Strategy| has_data && it.data().size == 0;
    let registered = Vec::from_iter(all().filter(|it| !yields(it) && !is_idle(it)));
    let strategies = || registered.iter().map(|it| (it, it.data().name));
    let conventional = format!("{operator}TilingData");
    let (_, default) = strategies()
        .max_by_key(|(strategy, class)| (strategy.keys().is_none(), *class == conventional))
        .expect("an operator has a strategy");

    let mut classes = BTreeMap::new();
    for (strategy, class) in strategies() {
        let Some(keys) = strategy.keys() else {
            if class == default {
                continue;
            }
            let message = format!(
                "{operator} has too many possible keys to register `{class}` or `{default}` for \
                 each; give one of them a `#[tiling_enum]` or `#[tiling_key]` key"
            );
            return Err(Error::refused(&[], message));
        };
        for key in keys {
            let rival = strategies().find(|(it, other)| *other != class && it.declares(key));
            if let Some((_, other)) = rival {
                let message = format!(
                    "key {key} of {operator} has `{class}` on some SoCs and `{other}` on others, \
                     but CANN registers one struct for a key; choose one SoC"
                );
                return Err(Error::refused(&[], message));
            }
            classes.insert(key, class);
        }
    }
    classes.retain(|_, class| *class != default);
    let by_key = classes.into_iter().map(|(key, class)| (format!("{operator}_{key}"), class));
    Ok([(operator.to_owned(), default)].into_iter().chain(by_key).collect())
}

fn class(layout: &StructLayout) -> Result<String> {
    let mut out = String::new();
    text::comment(&mut out, "///", layout.doc);
    put!(out, "BEGIN_TILING_DATA_DEF({})", layout.name);
    let mut end = 0usize;
    for field in layout.fields {
        let (name, element) = (field.name, element_type(&field.ty));
        let (call, align) = match field.ty {
            Type::Struct(_) => (format!("_STRUCT({element}, {name})"), 8),
            Type::Array(Type::Array(..), _) => {
                return Err(inexpressible(layout, field, "is an array of arrays; flatten it"));
            }
            Type::Array(Type::Struct(_), _) => {
                let reason = "is an array of structs; use an array for each of their fields";
                return Err(inexpressible(layout, field, reason));
            }
            Type::Array(scalar, len) => (format!("_ARR({element}, {len}, {name})"), scalar.size()),
            scalar => (format!("({element}, {name})"), scalar.size()),
        };
        let offset = end.next_multiple_of(align);
        if offset != field.offset {
            let cause = match layout.alignment {
                Alignment::Packed(_) => "`repr(packed)`",
                _ if offset < field.offset => "`repr(align)`",
                _ => "`layout = \"c\"`",
            };
            let reason =
                format!("would move from offset {} to {offset}; remove {cause}", field.offset);
            return Err(inexpressible(layout, field, reason));
        }
        end = offset + field.ty.size().next_multiple_of(align);
        text::comment(&mut out, "    ///", field.doc);
        put!(out, "    TILING_DATA_FIELD_DEF{call};");
    }
    if let Some(last) = layout.fields.last().filter(|_| layout.size > end.next_multiple_of(8)) {
        let (size, there) = (layout.size, end.next_multiple_of(8));
        let reason =
            format!("would end a struct of {there} bytes, not {size}; remove `repr(align)`");
        return Err(inexpressible(layout, last, reason));
    }
    put!(out, "END_TILING_DATA_DEF");
    check_names(layout)?;
    Ok(out)
}

/// The macros make several members of each field, and CANN's build one of each gap.
fn check_names(layout: &StructLayout) -> Result<()> {
    let mut on_host: HashSet<String> = INHERITED.split(' ').map(str::to_owned).collect();
    on_host.extend(
        layout.fields.iter().filter_map(FieldLayout::nested).map(|inner| inner.name.to_owned()),
    );
    let gaps: HashSet<String> = (structs::members(layout).into_iter())
        .filter_map(|member| if let Member::Gap { name, .. } = member { Some(name) } else { None })
        .collect();
    for field in layout.fields {
        let name = field.name;
        let value = if field.nested().is_some() { name.to_owned() } else { format!("{name}_") };
        let mut made =
            [value, format!("{name}_offset_"), format!("{name}_reserve_buf_")].into_iter();
        // An array's setter has these two locals beside its parameter.
        let is_local = matches!((field.ty, name), (Type::Array(..), "offset" | "err_t"));
        if is_local || gaps.contains(name) || made.any(|member| !on_host.insert(member)) {
            let reason = "clashes with a name that they make; choose another with `name = \"...\"`";
            return Err(inexpressible(layout, field, reason));
        }
    }
    Ok(())
}

fn inexpressible(layout: &StructLayout, field: &FieldLayout, reason: impl Display) -> Error {
    let (owner, field) = (layout.name, field.name);
    let message = format!(
        "in CANN's macros, `{owner}.{field}` {reason}, or have the kernel include the plain header"
    );
    Error::refused(&[], message)
}
