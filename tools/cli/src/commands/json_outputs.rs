//! An operator's outputs in JSON, in the form that a case has them.

use serde::Serialize;
use tiling_core::TensorDesc;
use tiling_core::op::{Arity, Operator, Output};

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum JsonOutput<T> {
    One(Option<T>),
    Dynamic(Vec<T>),
}

/// `json` is given each tensor with the name of its output.
pub(super) fn in_json<'a, T>(
    operator: &Operator,
    outputs: &'a [Output],
    json: impl Fn(&'static str, &'a TensorDesc) -> T,
) -> Vec<JsonOutput<T>> {
    let outputs = operator.signature().outputs.iter().zip(outputs).map(|(param, output)| {
        let mut tensors = output.tensors.iter().map(|tensor| json(param.name, tensor));
        match param.arity {
            Arity::Dynamic => JsonOutput::Dynamic(tensors.collect()),
            Arity::Required | Arity::Optional => JsonOutput::One(tensors.next()),
        }
    });
    outputs.collect()
}
