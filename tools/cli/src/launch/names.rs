//! What C++ calls an operator's arguments and the parts of its key.

use std::collections::HashSet;

use tiling_core::op::Signature;
use tiling_header::names::c_name_fault;

use crate::error::{Error, Result};

/// The names of one scope, such as a function's parameters or a struct's members.
pub(super) struct Scope(HashSet<String>);

impl Scope {
    pub(super) fn new(op: &str) -> Self {
        // The last two are macros of the standard headers.
        let used = ["target", "attrs", "Op", "tiling_key", "errno", "EOF"].map(String::from);
        let types = ["Plan", "Attrs", "Declaration", "Key"].map(|kind| format!("{op}{kind}"));
        Self(used.into_iter().chain(types).collect())
    }

    /// An operator's names are its interface and cannot change, so one that C++ or this header has
    /// taken gets an underscore. So does an output with the name of an input.
    pub(super) fn declare(&mut self, name: &str) -> String {
        let mut name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if c_name_fault(&name).is_some() {
            name.push('_');
        }
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

/// What C++ calls each input, attr and output.
pub(super) struct Names {
    pub(super) inputs: Vec<String>,
    pub(super) attrs: Vec<String>,
    pub(super) outputs: Vec<String>,
}

impl Names {
    pub(super) fn of(signature: &Signature) -> Result<Self> {
        let Signature { name: op, inputs, outputs, attrs, .. } = *signature;
        let tensor_names = inputs.iter().chain(outputs).map(|param| param.name);
        let mut all = tensor_names.chain(attrs.iter().map(|attr| attr.name));
        if let Some(name) = all.find(|name| c_name_fault(&format!("{name}_")).is_some()) {
            return Err(Error::Refused(format!("`{name}` of {op} is not a C identifier")));
        }
        let (mut parameters, mut members) = (Scope::new(op), Scope::new(op));
        let inputs = inputs.iter().map(|input| parameters.declare(input.name)).collect();
        let attrs = attrs.iter().map(|attr| match attr.default() {
            Some(_) => members.declare(attr.name),
            None => parameters.declare(attr.name),
        });
        let attrs = attrs.collect();
        let outputs = outputs.iter().map(|output| parameters.declare(output.name)).collect();
        Ok(Self { inputs, attrs, outputs })
    }
}

#[cfg(test)]
mod tests {
    use super::Scope;

    #[test]
    fn no_two_names_meet_and_none_is_reserved() {
        let mut scope = Scope::new("Add");
        let names = ["x", "x", "class", "class_", "linux", "errno", "target", "AddPlan"];
        let expected = ["x", "x_", "class_", "class__", "linux_", "errno_", "target_", "AddPlan_"];
        assert_eq!(names.map(|name| scope.declare(name)), expected);
    }
}
