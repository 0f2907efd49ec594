//! Writes an `OpDef` as an operator whose body is left to port.

use std::io::{self, Write};

use tiling_core::Family;
use tiling_header::names::snake_case;
use tiling_header::opdef::{Arity, Attr, AttrType, AttrValue, Config, OpDef, Tensor};

use super::names::{Names, field_name, raw, type_name};
use super::rules::{self, tensors};
use super::text::{array, attribute};
use crate::output::warn;

/// The types of a strategy's plan, as far as they are known.
#[derive(Default)]
pub(super) struct PlanTypes {
    pub(super) data: Option<String>,
    pub(super) key: Option<String>,
}

struct Param {
    attribute: String,
    name: String,
    ty: String,
}

impl Param {
    fn elided_type(&self) -> String {
        self.ty.replace("<'a>", "").replace("<'a, ", "<").replace("&'a ", "&")
    }
}

/// `configs` are the [chosen](choose_configs) ones, and `matches` the options that compare it with
/// its file. `plan_of` gives the types for the SoCs that share a kernel.
pub(super) fn write(
    out: &mut dyn Write,
    def: &OpDef,
    configs: &[&Config],
    taken: &mut Names,
    mut matches: Vec<String>,
    plan_of: impl Fn(&[&Config]) -> PlanTypes,
) -> io::Result<()> {
    if configs.len() < def.configs.len() && !matches.is_empty() {
        matches.extend(soc(configs).map(|option| format!("matches_{option}")));
    }
    let (params, tables) = params(def, configs);
    let kernels =
        group_by(configs, |it| it.kernel_file.clone().unwrap_or_else(|| snake_case(&def.name)));
    let mut strategies = Vec::new();
    let mut placeholder = None;
    for configs in &kernels {
        let PlanTypes { data, key } = plan_of(configs);
        let stand_in = || taken.claim(format!("{}TilingData", type_name(&def.name)));
        let data = data.unwrap_or_else(|| placeholder.get_or_insert_with(stand_in).clone());
        let types = Vec::from_iter([data].into_iter().chain(key)).join(", ");
        let file = configs[0].kernel_file.as_ref().filter(|&file| *file != snake_case(&def.name));
        let file = file.map(|file| format!("kernel_file = {file:?}"));
        let options = [raw(&def.name)].into_iter().chain(soc(configs)).chain(file);
        strategies.push((Vec::from_iter(options), format!("Result<Plan<{types}>>")));
    }
    if let Some(name) = placeholder {
        writeln!(out, "\n/// Replace this with the kernel's struct.\n#[tiling_data]")?;
        writeln!(out, "pub struct {name} {{\n    pub placeholder: u64,\n}}")?;
    }

    let function = field_name(&def.name);
    if let [(options, plan)] = &strategies[..] {
        writeln!(out, "\n{}", attribute("op_tiling", options.iter().cloned().chain(matches)))?;
        tables.iter().try_for_each(|table| writeln!(out, "{table}"))?;
        writeln!(
            out,
            "fn {}(\n    platform: &Platform,",
            raw(&Names::of_fields().claim(function))
        )?;
        params.iter().try_for_each(|it| {
            writeln!(out, "    {} {}: {},", it.attribute, it.name, it.elided_type())
        })?;
        return write_body(out, plan);
    }
    let args = taken.claim(format!("{}Args", type_name(&def.name)));
    writeln!(out, "\n{}", attribute("op_args", [raw(&def.name)].into_iter().chain(matches)))?;
    tables.iter().try_for_each(|table| writeln!(out, "{table}"))?;
    writeln!(out, "pub struct {args}<'a> {{\n    platform: &'a Platform,")?;
    params
        .iter()
        .try_for_each(|it| writeln!(out, "    {}\n    {}: {},", it.attribute, it.name, it.ty))?;
    writeln!(out, "}}")?;
    for ((options, plan), configs) in strategies.into_iter().zip(kernels) {
        writeln!(out, "\n{}", attribute("op_tiling", options))?;
        write!(out, "fn {function}_{}(args: &{args}", configs[0].soc)?;
        write_body(out, &plan)?;
    }
    Ok(())
}

fn write_body(out: &mut dyn Write, plan: &str) -> io::Result<()> {
    writeln!(out, ") -> {plan} {{\n    todo!(\"port the tiling\")\n}}")
}

fn family(config: &Config) -> Option<Family> {
    Some(Family::from_name(&config.soc)).filter(|&family| family != Family::Other)
}

fn soc(configs: &[&Config]) -> Option<String> {
    let families = Vec::from_iter(configs.iter().filter_map(|it| Some(family(it)?.to_string())));
    (!families.is_empty()).then(|| format!("soc = {}", array(families)))
}

fn group_by<'a, K: PartialEq>(
    configs: &[&'a Config],
    key: impl Fn(&'a Config) -> K,
) -> Vec<Vec<&'a Config>> {
    let mut groups: Vec<Vec<&Config>> = Vec::new();
    for &config in configs {
        match groups.iter_mut().find(|group| key(group[0]) == key(config)) {
            Some(group) => group.push(config),
            None => groups.push(vec![config]),
        }
    }
    groups
}

/// The most SoCs that one signature can serve. Each of the others gets a warning.
pub(super) fn choose_configs(def: &OpDef) -> Result<Vec<&Config>, String> {
    let known = Vec::from_iter(def.configs.iter().filter(|config| family(config).is_some()));
    let groups = group_by(&known, |config| {
        (
            config.inputs.len(),
            Vec::from_iter(tensors(config).map(|it| (&it.name, it.arity == Arity::Dynamic))),
        )
    });
    let chosen = groups.into_iter().max_by_key(Vec::len).ok_or_else(|| {
        let socs = Vec::from_iter(def.configs.iter().map(|config| config.soc.as_str())).join(", ");
        format!("{}: `{}` is for no known family of SoCs, only for {socs}", def.location, def.name)
    })?;
    for config in def.configs.iter().filter(|config| chosen.iter().all(|it| it.soc != config.soc)) {
        let why = match family(config) {
            Some(_) => format!("its tensors differ from those of {}", chosen[0].soc),
            None => "it is no known family".to_owned(),
        };
        warn(format_args!("{}: {} is left out, since {why}", config.location, config.soc));
    }
    Ok(chosen)
}

/// The parameters, with the lifetime `'a`, and the tables of their dtypes.
fn params(def: &OpDef, configs: &[&Config]) -> (Vec<Param>, Vec<String>) {
    let Config { inputs, outputs, .. } = configs[0];
    let replaced = |output: &Tensor| inputs.iter().position(|input| input.name == output.name);
    let mut taken = Names::of_fields();
    taken.claim("platform".into());
    let mut claim = |name: &str| raw(&taken.claim(field_name(name)));
    let mut names = Vec::from_iter(inputs.iter().map(|input| claim(&input.name)));
    names.extend(outputs.iter().map(|output| match replaced(output) {
        Some(_) => claim(&format!("{}_out", output.name)),
        None => claim(&output.name),
    }));
    let rename =
        |rust: &str, c: &str| (rust.trim_start_matches("r#") != c).then(|| format!("name = {c:?}"));
    let line = |role, options: Vec<String>| match options.is_empty() {
        true => format!("#[{role}]"),
        false => format!("#[{role}({})]", options.join(", ")),
    };

    let rules = rules::derive(configs, &names, soc);
    let mut params = Vec::new();
    for (index, (tensor, mut options)) in tensors(configs[0]).zip(rules.tensors).enumerate() {
        let (name, is_input) = (names[index].clone(), index < inputs.len());
        let identity = match replaced(tensor).filter(|_| !is_input) {
            Some(input) => {
                options.retain(|option| *option != format!("dtype = {}", names[input]));
                Some(format!("in_place = {}", names[input]))
            }
            None => rename(&name, &tensor.name),
        };
        let attribute = line(
            if is_input { "input" } else { "output" },
            identity.into_iter().chain(options).collect(),
        );
        params.push(Param { attribute, name, ty: tensor_type(configs, index, is_input) });
    }
    for Attr { name: c_name, ty, default, .. } in &def.attrs {
        let name = claim(c_name);
        let default = default.as_ref().map(|default| format!("default = {}", value(default)));
        let attribute = line("attr", rename(&name, c_name).into_iter().chain(default).collect());
        params.push(Param { attribute, name, ty: attr_type(*ty).into() });
    }
    (params, rules.tables)
}

/// The type that serves the tensor at `index` on every SoC.
fn tensor_type(configs: &[&Config], index: usize, is_input: bool) -> String {
    let is_read = is_input && configs.iter().any(|config| config.inputs[index].value_dependent);
    let one = if is_read { "HostTensor<'a>" } else { "Tensor<'a>" };
    match rules::arity(configs, index) {
        Arity::Required => one.into(),
        Arity::Optional => format!("Option<{one}>"),
        Arity::Dynamic if is_read => format!("TensorList<'a, {one}>"),
        Arity::Dynamic => "TensorList<'a>".into(),
    }
}

fn attr_type(ty: AttrType) -> &'static str {
    match ty {
        AttrType::Bool => "bool",
        AttrType::Float => "f32",
        AttrType::Int => "i64",
        AttrType::String => "&'a str",
        AttrType::ListBool => "&'a [bool]",
        AttrType::ListFloat => "&'a [f32]",
        AttrType::ListInt => "&'a [i64]",
        AttrType::ListListInt => "&'a [Vec<i64>]",
    }
}

fn value(default: &AttrValue) -> String {
    match default {
        AttrValue::Bool(flag) => flag.to_string(),
        AttrValue::Int(int) => int.to_string(),
        AttrValue::Float(float) if float.is_nan() => "f32::NAN".into(),
        AttrValue::Float(f32::INFINITY) => "f32::INFINITY".into(),
        AttrValue::Float(f32::NEG_INFINITY) => "f32::NEG_INFINITY".into(),
        AttrValue::Float(float) => format!("{float:?}"),
        AttrValue::String(text) => format!("{text:?}"),
        AttrValue::List(items) => array(items.iter().map(|item| match item {
            AttrValue::List(_) => format!("vec!{}", value(item)),
            _ => value(item),
        })),
    }
}
