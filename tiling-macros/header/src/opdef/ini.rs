//! `aic-<soc>-ops-info.ini`, which `op_build` writes with one section for each operator.

use std::collections::HashMap;
use std::path::Path;

use super::model::{Arity, Attr, AttrType, AttrValue, Config, OpDef, Tensor};
use crate::error::{Location, Result};
use crate::ge;
use crate::source::Source;

struct Section<'a> {
    name: &'a str,
    location: Location,
    entries: HashMap<&'a str, Entry<'a>>,
}

struct Entry<'a> {
    value: &'a str,
    location: Location,
}

pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<Vec<(String, Result<OpDef>)>> {
    let file = Location::whole(path);
    let source = Source::new(bytes, &file)?;
    let text = String::from_utf8_lossy(&source.text);
    let sections = sections(&text, &file)?;
    let soc = soc(path).ok_or_else(|| {
        file.error("only its name says which SoC an ini is for; keep `aic-<soc>-ops-info.ini`")
    })?;
    Ok(sections.iter().map(|section| (section.name.to_owned(), section.op_def(&soc))).collect())
}

fn soc(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    Some(name.split_once("aic-")?.1.split_once("-ops-info")?.0.to_owned())
}

fn sections<'a>(text: &'a str, file: &Location) -> Result<Vec<Section<'a>>> {
    let mut sections: Vec<Section> = Vec::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let location = Location { line: number, ..file.clone() };
        if line.is_empty() || line.starts_with(['#', ';']) {
            continue;
        }
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            sections.push(Section { name: name.trim(), location, entries: HashMap::new() });
            continue;
        }
        let (Some(section), Some((key, value))) = (sections.last_mut(), line.split_once('='))
        else {
            let cause =
                format!("expected `[Operator]` or one of its `key=value`, found `{line:.80}`");
            return Err(location.error(cause));
        };
        section.entries.insert(key.trim(), Entry { value: value.trim(), location });
    }
    match sections.is_empty() {
        true => Err(file.error("defines no operator: there is no `[section]`")),
        false => Ok(sections),
    }
}

impl Section<'_> {
    fn op_def(&self, soc: &str) -> Result<OpDef> {
        let text = |key| self.entries.get(key).map(|entry| entry.value.to_owned());
        let config = Config {
            soc: soc.to_owned(),
            location: self.location.clone(),
            inputs: self.tensors("input")?,
            outputs: self.tensors("output")?,
            kernel_file: text("opFile.value"),
            kernel_entry: text("opInterface.value"),
        };
        let mut tensors = config.inputs.iter().chain(&config.outputs);
        if config.kernel_file.is_none() && tensors.clone().next().is_none() {
            return Err(self.location.error("this section declares neither a tensor nor a kernel"));
        }
        let count = tensors.clone().next().map_or(0, |first| first.dtypes.len());
        if let Some(odd) = tensors.find(|it| it.dtypes.len() != count || it.formats.len() != count)
        {
            let cause = format!("`{}` must have {count} dtypes and {count} formats", odd.name);
            return Err(odd.dtypes_location.error(cause));
        }
        let names = self.entries.get("attr.list").into_iter().flat_map(|list| items(list.value));
        Ok(OpDef {
            name: self.name.to_owned(),
            location: self.location.clone(),
            attrs: names.map(|name| self.attr(name)).collect::<Result<_>>()?,
            configs: vec![config],
            rounds_floats: true,
        })
    }

    fn entry(&self, key: &str) -> Result<&Entry<'_>> {
        let missing = || self.location.error(format!("`[{}]` has no `{key}`", self.name));
        self.entries.get(key).ok_or_else(missing)
    }

    fn parse<T>(&self, key: &str, what: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        let Entry { value, location } = self.entry(key)?;
        parse(value)
            .ok_or_else(|| location.error(format!("`{key}` is `{value:.160}`, but must be {what}")))
    }

    /// All up to the highest index, so that a gap is an error and does not end the list.
    fn tensors(&self, side: &str) -> Result<Vec<Tensor>> {
        let index = |key: &&str| key.strip_prefix(side)?.split_once('.')?.0.parse::<usize>().ok();
        let indices =
            self.entries.keys().filter_map(index).max().into_iter().flat_map(|last| 0..=last);
        indices.map(|index| self.tensor(&format!("{side}{index}"))).collect()
    }

    fn tensor(&self, prefix: &str) -> Result<Tensor> {
        let key = |property| format!("{prefix}.{property}");
        let codes = |property, code: fn(&str) -> Option<u8>| {
            let what = format!("a list of CANN's {property}s");
            self.parse(&key(property), &what, |list| items(list).map(code).collect())
        };
        let is_word = |text: &str| !text.is_empty() && !text.contains(char::is_whitespace);
        Ok(Tensor {
            name: self.parse(&key("name"), "one word", |it| is_word(it).then(|| it.to_owned()))?,
            location: self.entry(&key("name"))?.location.clone(),
            arity: self.parse(&key("paramType"), "required, optional or dynamic", arity)?,
            value_dependent: self
                .entry(&key("valueDepend"))
                .is_ok_and(|it| arity(it.value).is_some()),
            dtypes: codes("dtype", ge::dtype_code)?,
            dtypes_location: self.entry(&key("dtype"))?.location.clone(),
            formats: codes("format", ge::format_code)?,
        })
    }

    fn attr(&self, name: &str) -> Result<Attr> {
        let key = |property| format!("attr_{name}.{property}");
        let ty = self.parse(&key("type"), "an attr's type", AttrType::from_method)?;
        let is_optional =
            self.parse(&key("paramType"), "required or optional", arity)? == Arity::Optional;
        let what = format!("of the type {}", ty.name());
        let default =
            is_optional.then(|| self.parse(&key("defaultValue"), &what, |it| value(it, ty)));
        let location = self.entry(&key("type"))?.location.clone();
        Ok(Attr { name: name.to_owned(), location, ty, default: default.transpose()? })
    }
}

fn arity(text: &str) -> Option<Arity> {
    let all = [Arity::Required, Arity::Optional, Arity::Dynamic];
    all.into_iter().find(|arity| arity.name().eq_ignore_ascii_case(text))
}

/// What lies between the commas outside brackets.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let separates = move |c: char| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == ',' && depth == 0
    };
    list.split(separates).map(str::trim).filter(|item| !item.is_empty())
}

fn value(text: &str, ty: AttrType) -> Option<AttrValue> {
    Some(match ty {
        AttrType::Bool => AttrValue::Bool(text.to_ascii_lowercase().parse().ok()?),
        AttrType::Float => AttrValue::Float(text.parse().ok()?),
        AttrType::Int => AttrValue::Int(text.parse().ok()?),
        AttrType::String => AttrValue::String(text.to_owned()),
        list => {
            let items = items(text.strip_prefix('[')?.strip_suffix(']')?);
            AttrValue::List(items.map(|item| value(item, list.element()?)).collect::<Option<_>>()?)
        }
    })
}
