//! An operator's interface in the terms of an `OpDef`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};
use tiling_core::op::{self, AttrKind, Operator};
use tiling_header::ge;
use tiling_header::opdef::{self, AttrValue, OpDef};

use crate::error::Result;
use crate::output::{Stdout, Style};
use crate::show;

#[derive(Serialize)]
pub(super) struct Definition<'a> {
    op: &'a str,
    attrs: Vec<Attr<'a>>,
    socs: BTreeMap<String, Tensors<'a>>,
}

#[derive(Serialize)]
struct Attr<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    ty: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Value>,
}

#[derive(Serialize, PartialEq)]
struct Tensors<'a> {
    inputs: Vec<Tensor<'a>>,
    outputs: Vec<Tensor<'a>>,
}

#[derive(Serialize, PartialEq)]
struct Tensor<'a> {
    name: &'a str,
    arity: &'static str,
    /// Only an input has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    value_dependent: Option<bool>,
    dtypes: Vec<&'static str>,
    formats: Vec<&'static str>,
}

impl<'a> From<&'a OpDef> for Definition<'a> {
    fn from(def: &'a OpDef) -> Self {
        let tensors = |tensors: &'a [opdef::Tensor], are_inputs: bool| {
            Vec::from_iter(tensors.iter().map(|tensor| Tensor {
                name: &tensor.name,
                arity: tensor.arity.name(),
                value_dependent: are_inputs.then_some(tensor.value_dependent),
                dtypes: tensor.dtypes.iter().copied().map(ge::dtype_name).collect(),
                formats: tensor.formats.iter().copied().map(ge::format_name).collect(),
            }))
        };
        let socs = def.configs.iter().map(|config| {
            let (inputs, outputs) =
                (tensors(&config.inputs, true), tensors(&config.outputs, false));
            (config.soc.clone(), Tensors { inputs, outputs })
        });
        let attrs = def.attrs.iter().map(|attr| Attr {
            name: &attr.name,
            ty: attr.ty.name().into(),
            default: attr.default.as_ref().map(default),
        });
        Self { op: &def.name, attrs: attrs.collect(), socs: socs.collect() }
    }
}

impl Definition<'static> {
    /// What the operator's generated `OpDef` says.
    pub(super) fn of_operator(operator: &Operator) -> Result<Self> {
        let signature = operator.signature();
        let socs = operator.families().into_iter().map(|family| {
            let columns = operator.columns(family)?;
            let params = signature.inputs.iter().chain(signature.outputs);
            let tensors = params.enumerate().map(|(index, param)| Tensor {
                name: param.def_name(),
                arity: match param.arity {
                    op::Arity::Required => "required",
                    op::Arity::Optional => "optional",
                    op::Arity::Dynamic => "dynamic",
                },
                value_dependent: (index < signature.inputs.len()).then_some(param.value_dependent),
                dtypes: columns.iter().map(|it| it.dtypes[index].name()).collect(),
                formats: columns
                    .iter()
                    .map(|it| ge::format_name(it.formats[index].primary().code() as u8))
                    .collect(),
            });
            let mut inputs = Vec::from_iter(tensors);
            let outputs = inputs.split_off(signature.inputs.len());
            Ok((family.to_string().to_ascii_lowercase(), Tensors { inputs, outputs }))
        });
        let attrs = signature.attrs.iter().map(|attr| Attr {
            name: attr.name,
            ty: type_name(attr.kind),
            default: attr.default().as_ref().map(registered_default),
        });
        Ok(Self { op: signature.name, attrs: attrs.collect(), socs: socs.collect::<Result<_>>()? })
    }
}

fn type_name(kind: AttrKind) -> String {
    match kind {
        AttrKind::Int | AttrKind::DType => "int".into(),
        AttrKind::Float => "float".into(),
        AttrKind::Bool => "bool".into(),
        AttrKind::List(&element) => format!("list_{}", type_name(element)),
        _ => "str".into(),
    }
}

fn registered_default(value: &op::AttrValue) -> Value {
    match value {
        op::AttrValue::Bool(value) => json!(value),
        op::AttrValue::Float(value) => float(*value),
        op::AttrValue::Int(value) => json!(value),
        op::AttrValue::Str(value) => json!(value),
        op::AttrValue::List(items) => items.iter().map(registered_default).collect(),
        other => json!(other.to_string()),
    }
}

fn default(value: &AttrValue) -> Value {
    match value {
        AttrValue::Bool(value) => json!(value),
        AttrValue::Float(value) => float(*value),
        AttrValue::Int(value) => json!(value),
        AttrValue::String(value) => json!(value),
        AttrValue::List(items) => items.iter().map(default).collect(),
    }
}

/// The shortest decimal for this `f32`, or its name where JSON has no number for it.
fn float(value: f32) -> Value {
    let text = value.to_string();
    text.parse().ok().and_then(serde_json::Number::from_f64).map_or(text.into(), Value::Number)
}

impl Definition<'_> {
    pub(super) fn print(&self, out: &mut Stdout) -> io::Result<()> {
        writeln!(out, "{}", out.paint().apply(Style::Heading, self.op))?;
        let mut distinct: Vec<(String, &Tensors)> = Vec::new();
        for (soc, tensors) in &self.socs {
            match distinct.iter_mut().find(|(_, known)| *known == tensors) {
                Some((socs, _)) => *socs += &format!(", {soc}"),
                None => distinct.push((soc.clone(), tensors)),
            }
        }
        for (socs, Tensors { inputs, outputs }) in distinct {
            show::heading(out, format_args!("On {socs}"))?;
            let inputs = inputs.iter().map(|tensor| tensor.row("input"));
            let rows = inputs.chain(outputs.iter().map(|tensor| tensor.row("output")));
            show::table(out, "  ", &Vec::from_iter(rows))?;
        }
        if !self.attrs.is_empty() {
            show::heading(out, "Attrs")?;
        }
        let rows = self.attrs.iter().map(|Attr { name, ty, default }| {
            let default = default.as_ref().map_or("required".into(), |it| format!("default {it}"));
            [name.to_string(), ty.to_string(), default]
        });
        show::table(out, "  ", &Vec::from_iter(rows))
    }
}

impl Tensor<'_> {
    fn row(&self, side: &str) -> [String; 4] {
        let reads = if self.value_dependent == Some(true) { ", values read" } else { "" };
        let columns = self.dtypes.iter().zip(&self.formats).map(|(dtype, &format)| match format {
            "ND" => dtype.to_string(),
            _ => format!("{dtype}:{format}"),
        });
        let columns = Vec::from_iter(columns).join(" ");
        [side.into(), self.name.into(), format!("{}{reads}", self.arity), columns]
    }
}
