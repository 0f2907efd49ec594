//! The command for an operator with the kinds of argument that the stock ones lack.

#[path = "command/run.rs"]
mod run;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::{Value, json};
use tiling_core::prelude::*;
use tiling_core::{Call, TensorDesc};

use run::{Run, command, run};

/// Set where this program runs itself as the command.
const AS_COMMAND: &str = "TILING_TEST_AS_COMMAND";

#[tiling_data]
struct ProbeTilingData {
    digest: u64,
}

struct Json(String);

impl CompileInfo for Json {
    fn parse(json: &str, _: &Platform) -> Result<Self> {
        Ok(Self(json.to_owned()))
    }
}

/// Its plan differs if any argument does.
#[op_tiling(Probe)]
#[allow(clippy::too_many_arguments)]
fn probe(
    platform: &Platform,
    determinism: Determinism,
    #[compile_info] info: &Json,
    #[input] parts: TensorList,
    #[input] values: HostTensor,
    #[attr] eps: f32,
    #[attr] note: &str,
    #[attr] pads: &[Vec<i64>],
    #[attr] keep: bool,
) -> Result<Plan<ProbeTilingData>> {
    let mut hasher = DefaultHasher::new();
    (platform, determinism, &info.0, eps.to_bits(), note, pads, keep).hash(&mut hasher);
    format!("{parts:?} {values:?}").hash(&mut hasher);
    Ok(Plan::new(1, ProbeTilingData { digest: hasher.finish() }))
}

#[op_tiling(Undocumented, kernel = writes_nothing)]
fn undocumented(
    #[input] x: Tensor,
    #[output(dtype = x, shape = x)] y: Tensor,
) -> Result<Plan<ProbeTilingData>> {
    Ok(Plan::new(1, ProbeTilingData { digest: u64::from(x.elements() == y.elements()) }))
}

fn writes_nothing(_: &mut Core, _: &ProbeTilingData, _: ()) -> Result<()> {
    Ok(())
}

fn call() -> Result<Call> {
    let mut packed = TensorDesc::new(F16, [2, 1, 16, 16]);
    (packed.format, packed.origin_shape) = (Format::FRACTAL_NZ, Some(vec![16, 32]));
    let mut call = (Call::new("Probe", "Ascend910B3")?.operand("parts", packed)?)
        .tensor("parts", F16, [])?
        .operand("values", TensorDesc::new(F32, [3]).with_floats([0.1, f64::INFINITY, -2.0])?)?
        .attr("eps", f32::NEG_INFINITY)
        .attr("note", "a=b $HOME, [1]")
        .attr("pads", vec![vec![1, -2], vec![]])
        .attr("keep", true);
    call.setup.platform.aiv_cores = 7;
    Ok(call)
}

/// Runs `script`, in which `$0` is the command.
fn shell(script: &str, input: &str) -> Run {
    let program = std::env::current_exe().unwrap();
    run(command("sh", ["-c", script]).arg(program).env(AS_COMMAND, "1"), input)
}

/// The data of the reply to `script`.
fn data(script: &str, input: &str) -> Result<Value, Failed> {
    Ok(serde_json::from_str::<Value>(&shell(script, input).ok())?["tiling_data"].take())
}

fn plan_replays_what_a_call_displays() -> Result<(), Failed> {
    let mut call = call()?.attr("note", "it's \"-\"");
    (call.setup.platform.aic_cores, call.setup.platform.ub_size) = (3, 4096);
    (call.setup.determinism.enabled, call.setup.compile_info) = (true, r#"{"a": 1}"#.into());
    let ints = TensorDesc::new(U64, [2]).with_ints([0, u64::MAX])?;
    let flags = TensorDesc::new(Bool, [1]).with_ints([true])?;
    let empty = TensorDesc::new(I32, [0]).with_floats([])?;
    for values in [call.inputs[1][0].clone(), ints, flags, empty] {
        call.inputs[1] = vec![values];
        assert_eq!(
            data(&format!("\"$0\" plan --json {call}"), "")?,
            hex::encode(call.plan()?.data)
        );
    }
    Ok(())
}

const BATCH: &str = r#""$0" batch - --soc 910b3 --aiv-cores 7"#;

fn batch_reads_do_op_tiling() -> Result<(), Failed> {
    let case = json!({
        "op": "Probe",
        "inputs": [
            [
                {"shape": [2, 1, 16, 16], "ori_shape": [16, 32], "dtype": "float16",
                 "format": "FRACTAL_NZ", "ori_format": "ND"},
                {"shape": [], "dtype": "float16"},
            ],
            {"shape": [3], "dtype": "float", "const_value": [0.1, null, -2],
             "const_value_null_desc": [null, "inf", null]},
        ],
        "attrs": [
            {"name": "eps", "dtype": "float", "value": null, "value_null_desc": "-inf"},
            {"name": "note", "dtype": "str", "value": "a=b $HOME, [1]"},
            {"name": "pads", "dtype": "list_list_int", "value": [[1, -2], []]},
            {"name": "keep", "dtype": "bool", "value": true},
        ],
        "compile_info": {"a": 1},
        "extra_info": {"deterministic": 1, "deterministic_level": 2},
    });
    let mut call = call()?;
    call.setup.compile_info = r#"{"a":1}"#.into();
    (call.setup.determinism.enabled, call.setup.determinism.level) = (true, 2);
    assert_eq!(data(BATCH, &case.to_string())?, hex::encode(call.plan()?.data));
    Ok(())
}

fn batch_reads_ttk() -> Result<(), Failed> {
    let csv = "op_name;input_shapes;input_ori_shapes;input_dtypes;input_formats;input_ori_formats;attributes\n\
        probe;(((2,1,16,16),()),(3,));(((16,32),()),(3,));(('float16',),'float32');\
        (('FRACTAL_NZ','ND'),'ND');('ND',);\
        {'values': [0.1, inf, -2], 'eps': -inf, 'note': 'a=b $HOME, [1]', 'pads': ((1, -2), ()), 'keep': True}";
    assert_eq!(data(BATCH, csv)?, hex::encode(call()?.plan()?.data));
    Ok(())
}

fn sweep_fails_without_a_kernel() -> Result<(), Failed> {
    let Run { status, stdout, .. } = shell(r#""$0" sweep Probe --calls 50"#, "");
    assert!(stdout.contains("unproven: `probe` has no `kernel = ...`"), "{stdout}");
    assert_eq!(status, 1);
    Ok(())
}

fn plan_says_why_it_fails_in_every_form() -> Result<(), Failed> {
    let plan = |form| shell(&format!(r#""$0" plan Undocumented --soc 910b3 x=half:4 {form}"#), "");
    plan("-o -").fails(1, "gap: ");
    let Run { status, stdout, .. } = plan("--json");
    let reply: Value = serde_json::from_str(&stdout)?;
    assert_eq!((status, &reply["findings"][0]["kind"]), (1, &json!("gap")));
    Ok(())
}

fn describe_leaves_out_missing_docs() -> Result<(), Failed> {
    let text = shell(r#""$0" describe Undocumented"#, "").ok();
    assert!(text.starts_with("Undocumented\n\nInputs\n"), "{text}");
    Ok(())
}

fn main() -> ExitCode {
    if std::env::var_os(AS_COMMAND).is_some() {
        return tiling_cli::run();
    }
    let tests = vec![
        Trial::test("plan_replays_what_a_call_displays", plan_replays_what_a_call_displays),
        Trial::test("batch_reads_do_op_tiling", batch_reads_do_op_tiling),
        Trial::test("batch_reads_ttk", batch_reads_ttk),
        Trial::test("sweep_fails_without_a_kernel", sweep_fails_without_a_kernel),
        Trial::test("plan_says_why_it_fails_in_every_form", plan_says_why_it_fails_in_every_form),
        Trial::test("describe_leaves_out_missing_docs", describe_leaves_out_missing_docs),
    ];
    libtest_mimic::run(&Arguments::from_args(), tests).exit_code()
}
