//! The C++ for a host that launches an operator's kernel itself: a typed function that plans a
//! call, and a switch from the plan's key to the kernel's template arguments.
//!
//! The text holds only what is particular to the operator. The rest is in `tiling_launch.h`, so a
//! committed header does not go stale when that changes. Defaults stay in the library too.

use std::collections::BTreeMap;

use tiling_core::Platform;
use tiling_core::layout::StructLayout;
use tiling_core::op::{Arity, AttrKind, AttrParam, Operator, Signature, Strategy, TensorParam};
use tiling_header::names::c_name_fault;

use crate::error::{Error, Result};

/// What follows the header of the structs. With a `platform`, only its strategies count.
pub(crate) fn functions(operator: &Operator, platform: Option<&Platform>) -> Result<String> {
    let (op, signature) = (operator.name(), operator.signature());
    if let Some(fault) = c_name_fault(&format!("{op}Plan")) {
        return Err(Error::Refused(format!("the operator's name `{op}` {fault}")));
    }
    let applies = |strategy: &Strategy| platform.is_none_or(|it| strategy.applies_to(it));
    let strategies = Vec::from_iter(operator.strategies().iter().copied().filter(applies));
    let structs = BTreeMap::from_iter(strategies.iter().map(|it| (it.data().name, it.data())));
    let structs = Vec::from_iter(structs.into_values());
    let sections = [
        "#include \"tiling_launch.h\"\n".to_owned(),
        plan_type(op, &structs),
        attrs_type(signature),
        tile_function(signature, &structs)?,
        dispatch(op, &strategies, structs.len() > 1)?,
    ];
    let body = Vec::from_iter(sections.into_iter().filter(|it| !it.is_empty())).join("\n");
    let guard = format!("TILING_LAUNCH_{op}");
    Ok(format!("\n#ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n"))
}

/// `name` as a parameter or a member. One that C++ or this header uses gets an underscore.
fn identifier(name: &str) -> String {
    const TAKEN: [&str; 6] = ["target", "attrs", "Op", "tiling_key", "linux", "unix"];
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if c_name_fault(&name).is_some() || TAKEN.contains(&&*name) { name + "_" } else { name }
}

fn lines<T>(items: impl IntoIterator<Item = T>, line: impl FnMut(T) -> String) -> String {
    items.into_iter().map(line).map(|line| line + "\n").collect()
}

fn listed<T>(items: impl IntoIterator<Item = T>, item: impl FnMut(T) -> String) -> String {
    Vec::from_iter(items.into_iter().map(item)).join(", ")
}

fn plan_type(op: &str, structs: &[&StructLayout]) -> String {
    if let [only] = structs {
        return format!("using {op}Plan = tiling::Plan<{}>;\n", only.name);
    }
    let members = lines(structs, |layout| format!("    {0} as{0};", layout.name));
    format!(
        "/// The key says which member holds the plan.\n\
         union {op}AnyData {{\n{members}}};\n\
         using {op}Plan = tiling::Plan<{op}AnyData>;\n"
    )
}

/// The C++ type of an attr, and its name in the library's catalog.
fn attr_type(kind: AttrKind) -> (String, String) {
    let (cpp, catalog) = match kind {
        AttrKind::Float => ("float", "float"),
        AttrKind::Bool => ("bool", "bool"),
        AttrKind::Str | AttrKind::Enum(_) => ("std::string", "str"),
        AttrKind::List(item) => {
            let (cpp, catalog) = attr_type(*item);
            return (format!("std::vector<{cpp}>"), catalog + "[]");
        }
        _ => ("int64_t", "int"),
    };
    (cpp.to_owned(), catalog.to_owned())
}

fn optional_attrs(signature: &Signature) -> impl Iterator<Item = &AttrParam> {
    signature.attrs.iter().filter(|attr| attr.default().is_some())
}

fn attrs_type(signature: &Signature) -> String {
    let members = lines(optional_attrs(signature), |attr| {
        let (cpp, name) = (attr_type(attr.kind).0, identifier(attr.name));
        let default = attr.default().map(|value| attr.kind.show(&value)).unwrap_or_default();
        // Strings are shown with escapes, so the comment stays one line.
        format!("    /// By default {default}.\n    std::optional<{cpp}> {name};")
    });
    if members.is_empty() {
        return members;
    }
    let op = signature.name;
    format!("/// An attr that is not set takes its default.\nstruct {op}Attrs {{\n{members}}};\n")
}

struct Parameter {
    ty: String,
    name: String,
    can_be_left_out: bool,
}

impl Parameter {
    fn tensor(param: &TensorParam, is_inferred: bool) -> Self {
        let (ty, can_be_left_out) = match param.arity {
            Arity::Dynamic => ("std::vector<tiling::Tensor>", is_inferred),
            Arity::Required if !is_inferred => ("tiling::Tensor", false),
            Arity::Required | Arity::Optional => ("std::optional<tiling::Tensor>", true),
        };
        Self { ty: ty.to_owned(), name: identifier(param.name), can_be_left_out }
    }
}

/// In the order of CANN's single-operator API: inputs, attrs, outputs.
fn parameters(signature: &Signature) -> Vec<Parameter> {
    let required = |ty, name| Parameter { ty, name, can_be_left_out: false };
    let mut all = vec![required("tiling::Target".to_owned(), "target".to_owned())];
    all.extend(signature.inputs.iter().map(|input| Parameter::tensor(input, false)));
    let attrs = signature.attrs.iter().filter(|attr| attr.default().is_none());
    all.extend(attrs.map(|attr| required(attr_type(attr.kind).0, identifier(attr.name))));
    if optional_attrs(signature).next().is_some() {
        let ty = format!("{}Attrs", signature.name);
        all.push(Parameter { ty, name: "attrs".to_owned(), can_be_left_out: true });
    }
    let has_rule = |output: &TensorParam| output.shape_rule.or(output.in_place).is_some();
    all.extend(signature.outputs.iter().map(|output| Parameter::tensor(output, has_rule(output))));
    all
}

fn tile_function(signature: &Signature, structs: &[&StructLayout]) -> Result<String> {
    let Signature { name: op, inputs, outputs, attrs, .. } = *signature;
    let tensor_names = || inputs.iter().chain(outputs).map(|param| param.name);
    if let Some(name) = (tensor_names().chain(attrs.iter().map(|attr| attr.name)))
        .find(|name| c_name_fault(&format!("{name}_")).is_some())
    {
        return Err(Error::Refused(format!("`{name}` of {op} is not a C identifier")));
    }
    let parameters = parameters(signature);
    let last_needed = parameters.iter().rposition(|it| !it.can_be_left_out).unwrap_or(0);
    let declare = |(index, Parameter { ty, name, .. }): (usize, &Parameter)| {
        format!("\n    const {ty} &{name}{}", if index > last_needed { " = {}" } else { "" })
    };
    let declared = Vec::from_iter(parameters.iter().enumerate().map(declare)).join(",");

    // As `tiling::detail::Arguments` spells them.
    let mut arguments = String::from_iter(inputs.iter().map(|input| format!("{} ", input.name)));
    arguments += "->";
    arguments.extend(outputs.iter().map(|output| format!(" {}", output.name)));
    arguments
        .extend(attrs.iter().map(|attr| format!(", {}: {}", attr.name, attr_type(attr.kind).1)));
    let sizes = listed(structs, |layout| match layout.size {
        0 => "0".to_owned(),
        _ => format!("sizeof({})", layout.name),
    });
    let attrs = String::from_iter(attrs.iter().map(|attr| {
        let owner = if attr.default().is_some() { "attrs." } else { "" };
        format!(", {owner}{}", identifier(attr.name))
    }));
    let [inputs, outputs] = [inputs, outputs].map(|side| listed(side, |it| identifier(it.name)));
    Ok(format!(
        r#"/// What this header knows of the operator. The first call holds the library to it.
struct {op}Declaration {{
    static constexpr const char *kName = "{op}";
    static constexpr const char *kArguments = "{arguments}";
    static constexpr size_t kSizes[] = {{{sizes}}};
}};

/// Plans one call, or throws a tiling::Error. An output that is left out is inferred.
inline {op}Plan Tile{op}({declared})
{{
    using Op = {op}Declaration;
    return tiling::detail::Tile<Op, decltype({op}Plan::data)>(
        tiling::detail::Node<Op>(target{attrs}),
        std::tie({inputs}), std::tie({outputs}));
}}
"#
    ))
}

fn dispatch(op: &str, strategies: &[Strategy], is_union: bool) -> Result<String> {
    let mut by_key = BTreeMap::<u64, Strategy>::new();
    for &strategy in strategies {
        let Some(keys) = strategy.keys() else {
            let name = strategy.name();
            return Ok(format!("// `{name}` has too many possible keys for a Dispatch{op}.\n"));
        };
        for key in keys {
            let first = by_key.entry(key).or_insert(strategy);
            if first.data() != strategy.data() || first.key().name != strategy.key().name {
                return Err(Error::Refused(format!(
                    "key {key} of {op} has another struct or meaning on some SoCs; choose one with --soc"
                )));
            }
        }
    }
    let types = by_key.iter().map(|(&key, strategy)| {
        let parts = lines(strategy.key().values(key), |(part, value)| {
            let (number, name) = value.map_or((0, None), |value| (value.number, value.name));
            let meaning = name.map(|name| format!("  // {name:?}")).unwrap_or_default();
            format!("    static constexpr uint64_t {} = {number}U;{meaning}", identifier(part.name))
        });
        format!(
            "template <>\nstruct {op}Key<{key}U> {{\n    \
             static constexpr uint64_t tiling_key = {key}U;\n{parts}}};\n"
        )
    });
    let types = String::from_iter(types);
    let cases = lines(&by_key, |(key, strategy)| {
        let member = if is_union { format!(".as{}", strategy.data().name) } else { String::new() };
        format!("        case {key}U: return launch({op}Key<{key}U>{{}}, plan.data{member});")
    });
    Ok(format!(
        r#"/// A key and its parts, as constants.
template <uint64_t Key>
struct {op}Key;
{types}
/// Calls `launch(key, data)` with the plan's key as a type, whose members can be template arguments.
template <typename Launch>
decltype(auto) Dispatch{op}(const {op}Plan &plan, Launch &&launch)
{{
    switch (plan.key) {{
{cases}        default: tiling::detail::Stale("{op}", "it has no key " + std::to_string(plan.key));
    }}
}}
"#
    ))
}
