//! The options that keep a sweep to some calls.

use std::num::NonZero;

use tiling_core::Call;
use tiling_core::op::Operator;
use tiling_core::sweep::Sweep;

use crate::error::{Error, Result};
use crate::number::whole;

#[derive(clap::Args, Default, PartialEq)]
pub(crate) struct Steering {
    /// Never vary a SoC's numbers of cores or the size of its unified buffer
    #[arg(long)]
    real_socs: bool,
    /// Make no tensor with more elements than this
    #[arg(long, value_name = "N", value_parser = whole::<NonZero<u64>>)]
    max_elements: Option<NonZero<u64>>,
    /// Leave out the calls that have all these arguments of `tiling plan`, as in
    /// 'x=bfloat16 quant_mode=static'; may be repeated
    #[arg(long, value_name = "ARGUMENTS", allow_hyphen_values = true)]
    skip: Vec<String>,
}

impl Steering {
    pub(crate) fn apply(&self, mut sweep: Sweep, operator: &Operator) -> Result<Sweep> {
        if self.real_socs {
            sweep = sweep.real_socs();
        }
        if let Some(elements) = self.max_elements {
            sweep = sweep.max_elements(elements.get());
        }
        for text in &self.skip {
            let wanted = arguments(text);
            check_names(&wanted, operator).map_err(|error| error.prefixed("--skip: "))?;
            sweep = sweep.skip(move |call| {
                let given = arguments(&with_defaults(call).to_string());
                wanted.iter().all(|wanted| given.iter().any(|given| matches(given, wanted)))
            });
        }
        Ok(sweep)
    }

    pub(crate) fn has_skips(&self) -> bool {
        !self.skip.is_empty()
    }
}

/// The words of a command line, in lower case. An option and its value are one.
fn arguments(text: &str) -> Vec<String> {
    let mut arguments = Vec::<String>::new();
    for word in text.split_whitespace().map(str::to_lowercase) {
        let is_value = !word.starts_with("--") && !word.contains('=');
        match arguments.last_mut().filter(|last| last.starts_with("--") && is_value) {
            Some(option) => *option += &format!("={word}"),
            None => arguments.push(word),
        }
    }
    arguments
}

/// `x=float16` stands for any shape too.
fn matches(given: &str, wanted: &str) -> bool {
    given
        .strip_prefix(wanted)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '=', '@']))
}

fn check_names(arguments: &[String], operator: &Operator) -> Result<()> {
    if arguments.is_empty() {
        return Err(Error::invalid("is empty, but must be arguments such as x=float16"));
    }
    let signature = operator.signature();
    let known = || {
        let tensors = signature.inputs.iter().chain(signature.outputs).map(|param| param.name);
        tensors.chain(signature.attrs.iter().map(|param| param.name)).chain([operator.name()])
    };
    let mut names =
        arguments.iter().filter(|it| !it.starts_with("--")).filter_map(|it| it.split('=').next());
    match names.find(|name| !known().any(|known| known.eq_ignore_ascii_case(name))) {
        Some(name) => Err(Error::mistyped(signature.unknown_name(name))),
        None => Ok(()),
    }
}

/// `call` with the attrs that it leaves out, so that a rule can name a default.
fn with_defaults(call: &Call) -> Call {
    let mut call = call.clone();
    for param in call.operator.signature().attrs {
        if call.setup.attrs.iter().all(|(name, _)| name != param.name) {
            call.setup.attrs.extend(param.default().map(|value| (param.name.to_owned(), value)));
        }
    }
    call
}
