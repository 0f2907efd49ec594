//! The self-contained header.

use std::collections::HashSet;

use super::structs::{self, Member, is_library};
use super::{Source, keys, text};
use crate::Result;
use crate::layout::{Alignment, FieldLayout, Rule, Scalar, StructLayout, Type};

/// Only freestanding headers, since a device compiler may have no others.
const INCLUDES: &str = "
#include <stddef.h>
#include <stdint.h>
#ifndef __cplusplus
#include <stdalign.h>
#include <stdbool.h>
#ifndef static_assert
#define static_assert _Static_assert
#endif
#endif
";

const FIND_LIBRARY: &str = r#"
// Inside a CANN build, its library structs are used as they are.
#if defined(__cplusplus) && defined(__has_include)
#if __has_include("kernel_tiling/kernel_tiling.h")
#include "kernel_tiling/kernel_tiling.h"
#define TILING_CANN_LIBRARY
#endif
#endif
"#;

/// A self-contained header for an operator or a struct, valid as C11 and as C++11 and later.
///
/// Each struct is in the global namespace, after those that it holds, with a byte array for each
/// gap and a `static_assert` on its size and on every offset. An enum is its integer and a half
/// float is its bits. Each of an operator's keys is a macro, as `TILING_KEY_IS` requires.
///
/// A struct with the name of one of CANN's library, such as `TCubeTiling`, is defined only where
/// `kernel_tiling/kernel_tiling.h` cannot be included. Otherwise CANN's is checked against it.
///
/// # Errors
///
/// If two different structs have one name.
pub fn header(source: impl Into<Source>) -> Result<String> {
    let source = source.into();
    let mut out = text::banner(source.name);
    write_structs(&mut out, &source.structs)?;
    keys::write(&mut out, &source);
    Ok(out)
}

pub(super) fn write_structs(out: &mut String, roots: &[&'static StructLayout]) -> Result<()> {
    let structs = structs::in_order(roots)?;
    out.push_str(INCLUDES);
    if structs.iter().any(|layout| is_library(layout)) {
        out.push_str(FIND_LIBRARY);
    }
    for layout in structs {
        let mut body = if layout.fields.is_empty() { tag(layout) } else { definition(layout) };
        if is_library(layout) {
            body = format!("#ifndef TILING_CANN_LIBRARY\n{body}#endif\n");
        }
        if !layout.fields.is_empty() {
            body += &assertions(layout);
        }
        text::guarded(out, "STRUCT", layout.name, &structs::identity(layout), &body);
    }
    Ok(())
}

/// A name for data of no bytes. C has no empty struct, and that of C++ has a byte that is not sent.
fn tag(layout: &StructLayout) -> String {
    let mut out = "#ifdef __cplusplus\n".to_owned();
    text::comment(&mut out, "///", layout.doc);
    put!(out, "struct {} {{}};\n#endif", layout.name);
    out
}

fn definition(layout: &'static StructLayout) -> String {
    let mut out = String::new();
    let mut taken: HashSet<String> = layout.fields.iter().map(|it| it.name.to_owned()).collect();
    // C has no `alignas` on a struct, so its first member carries it.
    let is_raised = matches!(layout.alignment, Alignment::AtLeast(_));
    let mut realign = is_raised.then(|| Type::Struct(layout).align());
    if let Alignment::Packed(limit) = layout.alignment {
        put!(out, "#pragma pack(push, {limit})");
    }
    text::comment(&mut out, "///", layout.doc);
    put!(out, "typedef struct {} {{", layout.name);
    for member in structs::members(layout) {
        let is_short = matches!(member, Member::Field(it) if it.nested().is_some_and(may_be_short));
        let own = if let Member::Field(field) = member { field.ty.align() } else { 1 };
        let align = realign.or(is_short.then_some(8));
        let align = align.map(|least| format!("alignas({}) ", least.max(own))).unwrap_or_default();
        realign = is_short.then_some(8);
        match member {
            Member::Gap { mut name, len } => {
                while !taken.insert(name.clone()) {
                    name.push('_');
                }
                put!(out, "    {align}uint8_t {name}[{len}];");
            }
            Member::Field(field) => {
                // In C++ a member hides the type of its name, unless that is spelled with its tag.
                let is_hidden = field.nested().is_some_and(|inner| taken.contains(inner.name));
                let tag = if is_hidden { "struct " } else { "" };
                text::comment(&mut out, "    ///", field.doc);
                text::comment(&mut out, "    ///", &stored_as(field));
                put!(out, "    {align}{tag}{};", structs::declaration(field));
            }
        }
    }
    put!(out, "}} {};", layout.name);
    if let Alignment::Packed(_) = layout.alignment {
        put!(out, "#pragma pack(pop)");
    }
    out
}

/// CANN's own definition of a library struct lacks the padding at its end.
fn may_be_short(layout: &StructLayout) -> bool {
    is_library(layout)
        && layout.rule == Rule::Cann
        && !layout.gap_before(layout.fields.len()).is_empty()
}

/// What the C type does not say.
fn stored_as(field: &FieldLayout) -> String {
    match *field.ty.innermost() {
        Type::Scalar(half @ (Scalar::F16 | Scalar::Bf16)) => format!("{} bits.", half.name()),
        Type::Enum(_, layout) => {
            let variants = layout.variants.iter().map(|it| format!("{} ({})", it.value, it.name));
            format!("{}: {}.", layout.name, crate::text::choices(variants))
        }
        _ => String::new(),
    }
}

fn assertions(layout: &'static StructLayout) -> String {
    let StructLayout { name, size, .. } = layout;
    let mut out = String::new();
    let rounded = if may_be_short(layout) {
        format!("(sizeof({name}) + 7) / 8 * 8")
    } else {
        format!("sizeof({name})")
    };
    put!(out, "static_assert({rounded} == {size}, \"size differs from the host's\");");
    if layout.alignment != Alignment::Natural {
        let align = Type::Struct(layout).align();
        put!(out, "static_assert(alignof({name}) == {align}, \"alignment differs\");");
    }
    for FieldLayout { name: field, offset, .. } in layout.fields {
        put!(out, "static_assert(offsetof({name}, {field}) == {offset}, \"offset differs\");");
    }
    out
}
