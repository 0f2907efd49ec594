//! A call in the form that host/request.h reads.

use std::collections::BTreeMap;

use tiling_core::op::{AttrKind, AttrValue};
use tiling_core::{Error, Result, TensorDesc};

use super::platform::Sections;
use crate::plan::{FullCall, Slot};

/// CANN's shapes drop further dims without a word.
const MAX_RANK: usize = 25;

/// The bytes to send, or why CANN could not make this call. A platform is far longer than a call,
/// so the host keeps its last one until it gets a `new_platform`.
pub(super) fn encode(call: &FullCall, new_platform: Option<Sections>) -> Result<Vec<u8>> {
    let (setup, mut out) = (&call.setup, Writer::default());
    out.text(&call.op);
    out.text(if setup.compile_info.is_empty() { "{}" } else { &setup.compile_info });
    out.number(setup.determinism.enabled);
    out.number(setup.determinism.level);
    for slots in [&call.inputs, &call.outputs] {
        slots.iter().try_for_each(check_ranks)?;
        out.list(slots, |out, slot| out.list(&slot.tensors, Writer::tensor));
    }
    out.number(setup.attrs.len() as i64);
    for ((name, value), &kind) in setup.attrs.iter().zip(&call.attr_kinds) {
        let unfit = || Error::refused(&[name], format_args!("CANN has no attr that is {kind}"));
        out.text(type_name(kind).ok_or_else(unfit)?);
        out.attr(value);
    }
    let (mut framed, mut platform) = (Writer::default(), Writer::default());
    if let Some(sections) = new_platform {
        platform.number(setup.platform.aiv_cores);
        platform.map(&sections, |out, keys| out.map(keys, |out, value| out.text(value)));
    }
    framed.text(platform.0);
    framed.text(out.0);
    Ok(framed.0)
}

fn check_ranks(slot: &Slot) -> Result<()> {
    let shapes = slot
        .tensors
        .iter()
        .flat_map(|it| it.origin_shape.iter().chain(&it.strides).chain([&it.shape]));
    match shapes.map(Vec::len).find(|&rank| rank > MAX_RANK) {
        None => Ok(()),
        Some(rank) => Err(Error::refused(
            &[&slot.name],
            format_args!("has {rank} dims, but CANN's shapes hold at most {MAX_RANK}"),
        )),
    }
}

fn type_name(kind: AttrKind) -> Option<String> {
    Some(match kind {
        AttrKind::Int | AttrKind::DType => "int".to_owned(),
        AttrKind::Float => "float".to_owned(),
        AttrKind::Bool => "bool".to_owned(),
        AttrKind::Str | AttrKind::Enum(_) => "str".to_owned(),
        AttrKind::List(AttrKind::List(AttrKind::Int | AttrKind::DType)) => "list_list_int".into(),
        AttrKind::List(item) if !matches!(item, AttrKind::List(_)) => {
            format!("list_{}", type_name(*item)?)
        }
        _ => return None,
    })
}

#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, number: impl Into<i64>) {
        self.0.extend(format!("{} ", number.into()).bytes());
    }

    fn text(&mut self, text: impl AsRef<[u8]>) {
        self.number(text.as_ref().len() as i64);
        self.0.extend(text.as_ref());
    }

    fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.number(items.len() as i64);
        items.iter().for_each(|item| write(self, item));
    }

    fn map<T>(&mut self, map: &BTreeMap<String, T>, write: impl Fn(&mut Self, &T)) {
        self.list(&Vec::from_iter(map), |out, (key, value)| {
            out.text(key);
            write(out, value);
        });
    }

    fn tensor(&mut self, tensor: &TensorDesc) {
        self.number(tensor.dtype.code());
        self.number(tensor.format.code());
        self.number(tensor.origin_format.code());
        for dims in [&tensor.shape, tensor.origin_shape.as_ref().unwrap_or(&tensor.shape)] {
            self.list(dims, |out, &dim| out.number(dim));
        }
        self.number(tensor.value.is_some());
        self.text(tensor.value.as_deref().unwrap_or_default());
        self.number(tensor.strides.is_some());
        if let Some(strides) = &tensor.strides {
            self.list(strides, |out, &stride| out.number(stride));
            self.number(tensor.offset);
        }
    }

    fn attr(&mut self, value: &AttrValue) {
        match value {
            AttrValue::Int(int) => self.number(*int),
            AttrValue::Float(float) => self.number(float.to_bits()),
            AttrValue::Bool(flag) => self.number(*flag),
            AttrValue::Str(text) => self.text(text),
            AttrValue::List(items) => self.list(items, Self::attr),
            other => unreachable!("{other} has a kind that `type_name` does not know"),
        }
    }
}
