//! `tiling infer`.

use serde::Serialize;
use tiling_core::op::{Operator, Output};
use tiling_core::{DType, TensorDesc};

use super::json_outputs::{JsonOutput, in_json};
use crate::error::{Outcome, Result};
use crate::output::Stdout;
use crate::reply::{self, Answer};
use crate::{call, lookup, show};

const EXAMPLES: &str = "\
Examples:
  tiling infer GeluQuant 'x=half:[3,-1,96]' --json
  tiling infer OnesLike 'x=fp32:[-2]'

Inputs and attrs are written as for `tiling plan`. A dim of -1 is unknown, and the shape [-2] has an
unknown rank. The answer uses both for what depends on them.";

/// Infer the dtypes and shapes of an operator's outputs, as a graph does; it needs no SoC
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The operator, such as GeluQuant or gelu_quant
    op: String,
    /// Inputs and attrs
    #[arg(value_name = "NAME=VALUE")]
    arguments: Vec<String>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let operator = lookup::operator(&args.op)?;
    let call = call::for_inference(operator, &args.arguments)?;
    let outputs = match call.with_operands(|inputs, _| operator.infer(&call.setup.attrs, inputs)) {
        Err(error) if args.json => {
            reply::write_line(out, &Answer::refusal(&error))?;
            return Err(error.into());
        }
        result => result?,
    };
    if args.json {
        let outputs = in_json(operator, &outputs, JsonTensor::new);
        reply::write_line(out, &Json { outputs })?;
    } else {
        print(out, operator, &outputs)?;
    }
    Ok(Outcome::Success)
}

fn print(out: &mut Stdout, operator: &Operator, outputs: &[Output]) -> Result<()> {
    let mut rows = Vec::new();
    for (param, output) in operator.signature().outputs.iter().zip(outputs) {
        let note = if output.written { "" } else { " (not written)" };
        rows.extend(output.tensors.iter().map(|it| [param.name.to_owned(), format!("{it}{note}")]));
    }
    Ok(show::table(out, "", &rows)?)
}

#[derive(Serialize)]
struct Json<'a> {
    outputs: Vec<JsonOutput<JsonTensor<'a>>>,
}

#[derive(Serialize)]
struct JsonTensor<'a> {
    name: &'static str,
    shape: &'a [i64],
    /// `None` where the rules leave a choice.
    dtype: Option<&'static str>,
}

impl<'a> JsonTensor<'a> {
    fn new(name: &'static str, TensorDesc { dtype, shape, .. }: &'a TensorDesc) -> Self {
        Self { name, shape, dtype: (*dtype != DType::Undefined).then(|| dtype.name()) }
    }
}
