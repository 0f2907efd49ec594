//! The C++ for a host that launches an operator's kernel itself: a typed function that plans a
//! call, and a switch from the plan's key to the kernel's template arguments.
//!
//! The text holds only what is particular to the operator. The rest is in `tiling_launch.h`, so a
//! committed header does not go stale when that changes. Defaults stay in the library too.

mod names;

use std::collections::BTreeMap;
use std::iter::zip;

use tiling_core::Platform;
use tiling_core::layout::StructLayout;
use tiling_core::op::{Arity, AttrKind, Operator, Signature, Strategy, TensorParam};
use tiling_header::names::c_name_fault;

use crate::error::{Error, Result};
use names::{Names, Scope};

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
    let names = Names::of(signature)?;
    let sections = [
        "#include \"tiling_launch.h\"\n".to_owned(),
        plan_type(op, &structs),
        attrs_type(signature, &names),
        tile_function(signature, &names, &structs),
        dispatch(op, &strategies, structs.len() > 1)?,
    ];
    let body = Vec::from_iter(sections.into_iter().filter(|it| !it.is_empty())).join("\n");
    let guard = format!("TILING_LAUNCH_{op}");
    Ok(format!("\n#ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n"))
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

fn attrs_type(signature: &Signature, names: &Names) -> String {
    let optional = zip(signature.attrs, &names.attrs).filter(|(attr, _)| attr.default().is_some());
    let members = lines(optional, |(attr, name)| {
        let cpp = attr_type(attr.kind).0;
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
    fn tensor(param: &TensorParam, name: &str, is_inferred: bool) -> Self {
        let (ty, can_be_left_out) = match param.arity {
            Arity::Dynamic => ("std::vector<tiling::Tensor>", is_inferred),
            Arity::Required if !is_inferred => ("tiling::Tensor", false),
            Arity::Required | Arity::Optional => ("std::optional<tiling::Tensor>", true),
        };
        Self { ty: ty.to_owned(), name: name.to_owned(), can_be_left_out }
    }
}

/// In the order of CANN's single-operator API: inputs, attrs, outputs.
fn parameters(signature: &Signature, names: &Names) -> Vec<Parameter> {
    let required = |ty, name| Parameter { ty, name, can_be_left_out: false };
    let mut all = vec![required("tiling::Target".to_owned(), "target".to_owned())];
    let inputs = zip(signature.inputs, &names.inputs);
    all.extend(inputs.map(|(input, name)| Parameter::tensor(input, name, false)));
    let attrs = zip(signature.attrs, &names.attrs).filter(|(attr, _)| attr.default().is_none());
    all.extend(attrs.map(|(attr, name)| required(attr_type(attr.kind).0, name.clone())));
    if signature.attrs.iter().any(|attr| attr.default().is_some()) {
        let ty = format!("{}Attrs", signature.name);
        all.push(Parameter { ty, name: "attrs".to_owned(), can_be_left_out: true });
    }
    let has_rule = |output: &TensorParam| output.shape_rule.or(output.in_place).is_some();
    let outputs = zip(signature.outputs, &names.outputs);
    all.extend(outputs.map(|(output, name)| Parameter::tensor(output, name, has_rule(output))));
    all
}

fn tile_function(signature: &Signature, names: &Names, structs: &[&StructLayout]) -> String {
    let Signature { name: op, inputs, outputs, attrs, .. } = *signature;
    let parameters = parameters(signature, names);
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
    let attrs = String::from_iter(zip(attrs, &names.attrs).map(|(attr, name)| {
        let owner = if attr.default().is_some() { "attrs." } else { "" };
        format!(", {owner}{name}")
    }));
    let [inputs, outputs] = [&names.inputs, &names.outputs].map(|side| side.join(", "));
    format!(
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
    )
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
        let mut scope = Scope::new(op);
        let parts = lines(strategy.key().values(key), |(part, value)| {
            let (number, name) = value.map_or((0, None), |value| (value.number, value.name));
            let meaning = name.map(|name| format!("  // {name:?}")).unwrap_or_default();
            format!(
                "    static constexpr uint64_t {} = {number}U;{meaning}",
                scope.declare(part.name)
            )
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
