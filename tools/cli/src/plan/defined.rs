//! The call of an operator that is known only from its `OpDef`.

use tiling_core::op::{Arity, AttrKind, AttrValue, Setup};
use tiling_core::{DType, Error, OperandDesc, Result};
use tiling_header::opdef::{self, AttrType, Config, OpDef};

use super::call::{AttrSlot, FullCall, Slot, fill_slots};

impl FullCall {
    /// A definition has no rules to infer by, so the call must give its outputs.
    pub(crate) fn defined(
        definition: &OpDef,
        config: &Config,
        setup: Setup,
        [inputs, outputs]: [Vec<OperandDesc>; 2],
    ) -> Result<Self> {
        let slots = |side, declared: &[opdef::Tensor], operands| {
            fill_slots(side, declared.iter().map(|it| (&*it.name, arity(it.arity))), operands)
        };
        let mut inputs = slots("inputs", &config.inputs, inputs)?;
        let mut outputs = slots("outputs", &config.outputs, outputs).map_err(|error| {
            let culprits = Vec::from_iter(error.culprits().iter().map(String::as_str));
            let message = error.message();
            Error::refused(&culprits, format_args!("{message}; a definition infers no outputs"))
        })?;
        for slot in inputs.iter().chain(&outputs) {
            if let Some(tensor) = slot.tensors.iter().find(|it| it.shape.iter().any(|&dim| dim < 0))
            {
                let message = format!("is {tensor}, but no dim may be negative");
                return Err(Error::refused(&[&slot.name], message));
            }
        }
        list_dtypes(
            inputs
                .iter_mut()
                .chain(&mut outputs)
                .zip(config.inputs.iter().chain(&config.outputs))
                .collect(),
        );
        let attrs = definition.attrs.iter().map(|attr| AttrSlot {
            name: &attr.name,
            kind: kind(attr.ty),
            default: attr.default.as_ref().map(value),
        });
        Self::new(&definition.name, setup, attrs.collect(), [inputs, outputs])
    }
}

/// Gives each slot its dtype in the first column that has the call's.
fn list_dtypes(mut slots: Vec<(&mut Slot, &opdef::Tensor)>) {
    let listed = |declared: &opdef::Tensor, column: usize| {
        DType::from_code((*declared.dtypes.get(column)?).into())
    };
    let columns = slots.first().map_or(0, |(_, declared)| declared.dtypes.len());
    let fits = |&column: &usize| {
        slots.iter().all(|(slot, declared)| {
            slot.tensors.first().is_none_or(|it| Some(it.dtype) == listed(declared, column))
        })
    };
    if let Some(column) = (0..columns).find(fits) {
        slots.iter_mut().for_each(|(slot, declared)| slot.listed_dtype = listed(declared, column));
    }
}

fn arity(arity: opdef::Arity) -> Arity {
    match arity {
        opdef::Arity::Required => Arity::Required,
        opdef::Arity::Optional => Arity::Optional,
        opdef::Arity::Dynamic => Arity::Dynamic,
    }
}

fn kind(ty: AttrType) -> AttrKind {
    match ty {
        AttrType::Bool => AttrKind::Bool,
        AttrType::Float => AttrKind::Float,
        AttrType::Int => AttrKind::Int,
        AttrType::String => AttrKind::Str,
        AttrType::ListBool => AttrKind::List(&AttrKind::Bool),
        AttrType::ListFloat => AttrKind::List(&AttrKind::Float),
        AttrType::ListInt => AttrKind::List(&AttrKind::Int),
        AttrType::ListListInt => AttrKind::List(&AttrKind::List(&AttrKind::Int)),
    }
}

fn value(default: &opdef::AttrValue) -> AttrValue {
    match default {
        opdef::AttrValue::Bool(flag) => AttrValue::Bool(*flag),
        opdef::AttrValue::Float(float) => AttrValue::Float(*float),
        opdef::AttrValue::Int(int) => AttrValue::Int(*int),
        opdef::AttrValue::String(text) => AttrValue::Str(text.clone()),
        opdef::AttrValue::List(items) => AttrValue::List(items.iter().map(value).collect()),
    }
}
