//! An operator's interface in the terms of an `OpDef`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};
use tiling_header::ge;
use tiling_header::opdef::{self, AttrValue, OpDef};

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
    ty: &'static str,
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
            ty: attr.ty.name(),
            default: attr.default.as_ref().map(default),
        });
        Self { op: &def.name, attrs: attrs.collect(), socs: socs.collect() }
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
