//! `tiling verify`.

use std::io::Write;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tiling_core::Call;
use tiling_core::op::Launch;
use tiling_core::verify::{FindingKind, Report, verify};

use crate::cases::CaseFiles;
use crate::error::{Outcome, Result};
use crate::output::{Stdout, Style};
use crate::{dump, reply};

const EXAMPLES: &str = r#"Examples:
  tiling verify cases.jsonl
  tiling verify ttk_kernel_gelu_quant_st.csv --soc Ascend950PR_9589 --json

To check a plan from a C++ tiling or a log in place of ours, add it to its case:
  "plan": {"tiling_key": 0, "block_dim": 2, "workspaces": [16777216], "tiling_data": "0200..."}"#;

/// Check each case's plan against what its kernel does with the bytes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Print {"id", "ok", "findings"} for each case
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cases: CaseFiles,
}

#[derive(Serialize)]
struct Verdict<'a> {
    id: &'a serde_json::Value,
    ok: bool,
    findings: &'a [Finding],
}

/// A finding of the verifier, or the reason why it had nothing to check.
#[derive(Serialize)]
struct Finding {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    core: Option<i64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    culprits: Vec<String>,
    message: String,
}

impl Finding {
    fn new(kind: &'static str, message: impl ToString) -> Self {
        Self { kind, core: None, culprits: Vec::new(), message: message.to_string() }
    }

    fn is_warning(&self) -> bool {
        self.kind == FindingKind::Warning.name()
    }
}

impl From<tiling_core::Error> for Finding {
    fn from(error: tiling_core::Error) -> Self {
        Self { culprits: error.culprits().to_vec(), ..Self::new("refused", error) }
    }
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let (mut passed, mut failed) = (0u64, 0u64);
    args.cases.for_each(out, |case, out| {
        let findings = findings(&case.call, case.plan);
        let ok = findings.iter().all(Finding::is_warning);
        *(if ok { &mut passed } else { &mut failed }) += 1;
        if args.json {
            return Ok(reply::write_line(out, &Verdict { id: &case.id, ok, findings: &findings })?);
        }
        for finding in &findings {
            let style = if finding.is_warning() { Style::Warning } else { Style::Bad };
            let kind = out.paint().apply(style, finding.kind);
            let core = finding.core.map(|core| format!("core {core}: ")).unwrap_or_default();
            writeln!(out, "{}: {kind}: {core}{}", case.label(), finding.message)?;
        }
        Ok(())
    })?;
    if !args.json {
        let style = if failed == 0 { Style::Good } else { Style::Bad };
        let total = out.paint().apply(style, format_args!("{passed} ok, {failed} not ok"));
        writeln!(out, "{total}")?;
    }
    Ok(Outcome::success_if(failed == 0))
}

fn findings(call: &tiling_core::Result<Call>, plan: Option<&RawValue>) -> Vec<Finding> {
    let report = match (call, plan) {
        (Err(error), _) => Err(error.clone().into()),
        (Ok(call), None) => call.verify().map_err(Finding::from),
        (Ok(call), Some(plan)) => verify_given(call, plan),
    };
    let convert = |found: tiling_core::verify::Finding| Finding {
        core: found.core,
        ..Finding::new(found.kind.name(), found.message)
    };
    match report {
        Ok(report) => report.findings.into_iter().map(convert).collect(),
        Err(finding) => vec![finding],
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct GivenPlan {
    tiling_key: u64,
    block_dim: u32,
    #[serde(default)]
    workspaces: Vec<u64>,
    tiling_data: String,
}

fn verify_given(call: &Call, plan: &RawValue) -> Result<Report, Finding> {
    let plan: GivenPlan = serde_json::from_str(plan.get())
        .map_err(|error| Finding::new("plan", reply::message_of(&error)))?;
    let launch = Launch::new(plan.tiling_key, plan.block_dim, &plan.workspaces)
        .map_err(|error| Finding::new(FindingKind::Workspace.name(), error))?;
    let data = dump::unhex(&plan.tiling_data)
        .map_err(|cause| Finding::new(FindingKind::Data.name(), cause))?;
    Ok(verify(call, &launch, &data)?)
}
