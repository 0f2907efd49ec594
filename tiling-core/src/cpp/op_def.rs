//! The `OpDef`, from which CANN's build makes the aclnn API, the graph prototype and the kernels.

use super::constant::{float, integer};
use super::text::{self, quoted};
use crate::op::{Arity, AttrKind, AttrParam, AttrValue, Column, Operator, TensorParam};
use crate::{DType, Error, Family, Format, Result};

/// The lines between these two are the author's, and outlive the rest of the file.
pub(super) const OWN_BEGIN: &str =
    "// Your own lines go below. They are kept when this file is generated again.";
pub(super) const OWN_END: &str = "// Your own lines end above.";

const BODY: &str = "        ";
const CHAIN: &str = "            ";

/// `families` is not empty.
pub(super) fn op_def(operator: &Operator, families: &[Family]) -> Result<String> {
    let (signature, name) = (operator.signature(), operator.name());
    let mut out = text::banner(name);
    put!(out, "\n#include \"register/op_def_registry.h\"\n\nnamespace ops {{\n");
    text::comment(&mut out, "///", signature.doc);
    put!(out, "class {name} : public OpDef {{\npublic:");
    put!(out, "    explicit {name}(const char *name) : OpDef(name)\n    {{");

    let common = operator.columns(families[0])?;
    tensors(&mut out, "this->", operator, &common);
    for attr in signature.attrs {
        put!(out, "{BODY}this->Attr({}).{};", quoted(attr.name), attr_calls(attr)?);
    }
    for &family in families {
        let (config, own) = (soc_name(family), operator.columns(family)?);
        put!(out, "\n{BODY}OpAICoreConfig {config}(\"{config}\");");
        if let Some(file) = operator.kernel_file(family) {
            put!(out, "{BODY}{config}.ExtendCfgInfo(\"opFile.value\", {});", quoted(file));
        }
        if own != common {
            put!(
                out,
                "{BODY}// These replace the tensors above, with any line of yours about them."
            );
            tensors(&mut out, &format!("{config}."), operator, &own);
        }
    }
    // `AddConfig` takes a copy, so it must come after whatever the author changes.
    put!(out, "\n{BODY}{OWN_BEGIN}\n{BODY}{OWN_END}\n");
    for config in families.iter().copied().map(soc_name) {
        put!(out, "{BODY}this->AICore().AddConfig(\"{config}\", {config});");
    }
    put!(out, "    }}\n}};\n\nOP_ADD({name});\n\n}}  // namespace ops");
    Ok(out)
}

fn soc_name(family: Family) -> String {
    family.to_string().to_ascii_lowercase()
}

fn tensors(out: &mut String, owner: &str, operator: &Operator, columns: &[Column]) {
    let signature = operator.signature();
    for (index, param) in signature.tensors().enumerate() {
        let is_input = index < signature.inputs.len();
        let side = if is_input { "Input" } else { "Output" };
        put!(out, "{BODY}{owner}{side}({})", quoted(param.def_name()));
        let arity = match param.arity {
            Arity::Required => "REQUIRED",
            Arity::Optional => "OPTIONAL",
            Arity::Dynamic => "DYNAMIC",
        };
        let list = |call: &str, item: &dyn Fn(&Column) -> String| {
            text::wrapped(&format!("{CHAIN}.{call}({{"), columns.iter().map(item), "})")
        };
        let formats = |column: &Column| format(column.formats[index]);
        let mut calls = vec![
            format!("{CHAIN}.ParamType({arity})"),
            list("DataType", &|column| dtype(column.dtypes[index])),
            list("Format", &formats),
            list("UnknownShapeFormat", &formats),
        ];
        if is_input {
            calls.push(format!("{CHAIN}.{}", how_it_is_read(param)));
        }
        put!(out, "{};", calls.join("\n"));
    }
}

fn how_it_is_read(input: &TensorParam) -> &'static str {
    match (input.value_dependent, input.arity) {
        (true, Arity::Optional) => "ValueDepend(OPTIONAL)",
        (true, _) => "ValueDepend(REQUIRED)",
        (false, _) if input.takes_views => "IgnoreContiguous()",
        // The kernel cannot follow strides, so aclnn must copy a view first.
        (false, _) => "AutoContiguous()",
    }
}

fn dtype(dtype: DType) -> String {
    match dtype {
        DType::F32 => "ge::DT_FLOAT".to_owned(),
        DType::Bf16 => "ge::DT_BF16".to_owned(),
        _ => format!("ge::DT_{}", dtype.name().to_ascii_uppercase()),
    }
}

fn format(format: Format) -> String {
    match Format::NAMED.iter().find(|(named, _)| *named == format) {
        Some((_, name)) => format!("ge::FORMAT_{name}"),
        None => format!("static_cast<ge::Format>({})", format.code()),
    }
}

fn attr_calls(attr: &AttrParam) -> Result<String> {
    use AttrKind as K;
    let setter = match attr.kind {
        K::Int | K::DType => "Int",
        K::Float => "Float",
        K::Bool => "Bool",
        K::Str | K::Enum(_) => "String",
        K::List(K::Int | K::DType) => "ListInt",
        K::List(K::Float) => "ListFloat",
        K::List(K::Bool) => "ListBool",
        K::List(K::List(K::Int | K::DType)) => "ListListInt",
        kind => {
            let allowed =
                "an OpDef has lists only of integers, floats, bools and lists of integers";
            return Err(Error::refused(&[attr.name], format!("is {kind}, but {allowed}")));
        }
    };
    Ok(match attr.default() {
        Some(_) => {
            format!("AttrType(OPTIONAL).{setter}({})", value(attr.kind, &attr.resolve(None)?))
        }
        None => format!("AttrType(REQUIRED).{setter}()"),
    })
}

fn value(kind: AttrKind, given: &AttrValue) -> String {
    match given {
        AttrValue::Int(code) => match DType::from_code(*code) {
            Some(named) if kind == AttrKind::DType => dtype(named),
            _ => integer((*code).into()),
        },
        AttrValue::Float(number) => float(*number),
        AttrValue::Bool(flag) => flag.to_string(),
        AttrValue::Str(text) => quoted(text),
        AttrValue::List(items) => {
            let inner = if let AttrKind::List(inner) = kind { *inner } else { kind };
            let items: Vec<_> = items.iter().map(|item| value(inner, item)).collect();
            format!("{{{}}}", items.join(", "))
        }
    }
}
