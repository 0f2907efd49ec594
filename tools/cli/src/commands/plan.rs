//! `tiling plan`.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use tiling_core::op::{CoreType, Output, Planned};
use tiling_core::verify::Report;
use tiling_core::{Call, Format, TensorDesc};

use super::json_outputs::{JsonOutput, in_json};
use crate::call::CallArgs;
use crate::error::{Error, Outcome, Result};
use crate::finding::Finding;
use crate::headers::ReadOptions;
use crate::kernel::KernelArgs;
use crate::output::{self, Stdout, Style};
use crate::picture::Picture;
use crate::reply::{self, Answer, Fields, LaunchOptions};
use crate::{lookup, show};

const EXAMPLES: &str = "\
Examples:
  tiling plan GeluQuant --soc Ascend910B3 x=bf16:2048x14336 quant_mode=dynamic
  tiling plan ones_like --soc 910b3 --aiv-cores 16 'x=half:[512,4096]' --json
  tiling plan OnesLike --ini Ascend910B3.ini x=fp32:4096 -o plan.bin --svg plan.svg

A tensor is DTYPE:DIMS[:FORMAT][@ORIGIN_DIMS[:FORMAT]][=VALUES], where DIMS is 4x1024, [4,1024]
or scalar. For a view, write DIMS/STRIDES[+OFFSET], as in 2x3/1x2+8. Repeat the name for each tensor
of a dynamic input. Outputs that are left out are inferred, and attrs take their defaults.
`tiling describe OP` lists the names.";

/// Plan one call, and show its outputs, key, cores, workspaces and fields
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The operator, such as GeluQuant or gelu_quant
    op: String,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    /// Write the struct's raw bytes to a file; `-` prints them in place of the plan
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the first output as SVG, coloured by core; `-` prints the picture in place of the plan
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    call: CallArgs,
    #[command(flatten)]
    kernel: KernelArgs,
    #[command(flatten)]
    reading: ReadOptions,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let files = [&args.output, &args.svg].map(Option::as_deref);
    if let [Some(bytes), Some(svg)] = files
        && (bytes == svg || output::is_stdout(bytes) && output::is_stdout(svg))
    {
        return Err(Error::invalid(format!("--output and --svg both write to {}", svg.display())));
    }
    let call = args.call.resolve(lookup::operator(&args.op)?)?;
    let (plan, outputs) = match plan(&call) {
        Err(error) if args.json => {
            reply::write_line(out, &Answer::refusal(&error))?;
            return Err(error.into());
        }
        result => result?,
    };
    let report = match args.kernel.open(&args.reading)? {
        Some(kernel) => kernel.verify(&call)?,
        None => call.verify()?,
    };
    let picture = Picture::new(&call, &plan, &outputs, &report);
    if let Some(path) = &args.output {
        output::write_file(path, &plan.data)?;
    }
    if let Some(path) = &args.svg {
        output::write_file(path, picture.svg().as_bytes())?;
    }
    if files.into_iter().flatten().any(output::is_stdout) {
        for finding in &report.findings {
            output::tell(Style::Warning, "verification:", finding);
        }
    } else if args.json {
        print_json(out, &call, &plan, &outputs, &report)?;
    } else {
        print(out, &call, &plan, &outputs)?;
        picture.print(out)?;
    }
    Ok(Outcome::success_if(report.is_ok()))
}

fn plan(call: &Call) -> tiling_core::Result<(Planned, Vec<Output>)> {
    let tiler = call.operator.prepare(&call.setup)?;
    let plan = call.plan_with(&tiler)?;
    Ok((plan, call.with_operands(|inputs, outputs| tiler.infer(inputs, outputs))?))
}

fn print(out: &mut Stdout, call: &Call, plan: &Planned, outputs: &[Output]) -> Result<()> {
    let (signature, platform, launch) =
        (call.operator.signature(), &call.setup.platform, &plan.launch);
    let title = format!("{} on {}", signature.name, platform.soc);
    writeln!(out, "{}", out.paint().apply(Style::Heading, title))?;

    let mut rows = Vec::new();
    let mut row = |kind: &str, name: &str, value| rows.push([kind.into(), name.into(), value]);
    for (param, tensors) in signature.inputs.iter().zip(&call.inputs) {
        tensors.iter().for_each(|tensor| row("input", param.name, described(tensor)));
    }
    for (index, (param, output)) in signature.outputs.iter().zip(outputs).enumerate() {
        let note = match call.outputs.get(index).is_none_or(Vec::is_empty) {
            _ if !output.written => " (not written)",
            true => " (inferred)",
            false => "",
        };
        output.tensors.iter().for_each(|it| row("output", param.name, described(it) + note));
    }
    for (param, value) in signature.attrs.iter().zip(call.setup.resolved_attrs(signature)?) {
        row("attr", param.name, param.kind.show(&value));
    }
    show::table(out, "  ", &rows)?;

    let (cores, kind) = match plan.strategy.core_type() {
        CoreType::Vector => (platform.aiv_cores, "vector cores"),
        CoreType::Mix => (platform.aic_cores, "cube cores, each with two vector cores"),
        _ => (platform.aic_cores, "cube cores"),
    };
    let mut rows = vec![
        ["strategy".to_owned(), plan.strategy.name().to_owned()],
        ["tiling key".to_owned(), show::key(plan.strategy, launch.tiling_key)],
        ["block dim".to_owned(), format!("{} of {cores} {kind}", launch.block_dim)],
        ["workspaces".to_owned(), format!("{:?} bytes", launch.workspaces())],
    ];
    let options = LaunchOptions::from(launch);
    rows.extend(options.texts().map(|(name, value)| [name.replace('_', " "), value]));
    show::heading(out, "Launch")?;
    show::table(out, "  ", &rows)?;
    Ok(show::record(out, plan.record()?)?)
}

fn described(tensor: &TensorDesc) -> String {
    let mut text = tensor.to_string();
    if tensor.format != Format::ND {
        text += &format!(" {}", tensor.format);
    }
    if let Some(origin) = &tensor.origin_shape {
        text += &format!(" from {origin:?} {}", tensor.origin_format);
    }
    text
}

#[derive(Serialize)]
struct JsonPlan<'a> {
    #[serde(flatten)]
    answer: Answer<'a>,
    op: &'static str,
    strategy: &'static str,
    key_meaning: String,
    outputs: Vec<JsonOutput<JsonTensor<'a>>>,
    r#struct: &'static str,
    fields: Fields<'a>,
    findings: Vec<Finding>,
}

/// As in a case, so that it can be pasted into one.
#[derive(Serialize)]
struct JsonTensor<'a> {
    name: &'static str,
    shape: &'a [i64],
    dtype: &'static str,
    format: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    ori_shape: Option<&'a [i64]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ori_format: Option<String>,
}

fn print_json(
    out: &mut Stdout,
    call: &Call,
    plan: &Planned,
    outputs: &[Output],
    report: &Report,
) -> Result<()> {
    let outputs = in_json(call.operator, outputs, |name, tensor| JsonTensor {
        name,
        shape: &tensor.shape,
        dtype: tensor.dtype.name(),
        format: tensor.format.to_string(),
        ori_shape: tensor.origin_shape.as_deref(),
        ori_format: (tensor.origin_format != tensor.format)
            .then(|| tensor.origin_format.to_string()),
    });
    let json = JsonPlan {
        answer: Answer::plan(&plan.launch, &plan.data),
        op: call.operator.name(),
        strategy: plan.strategy.name(),
        key_meaning: plan.strategy.key().meaning(plan.launch.tiling_key).to_string(),
        outputs,
        r#struct: plan.strategy.data().name,
        fields: Fields(plan.record()?),
        findings: Finding::all_of(report),
    };
    Ok(reply::write_line(out, &json)?)
}
