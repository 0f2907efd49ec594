//! `tiling verify`.

use std::io::Write;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tiling_core::Call;
use tiling_core::op::Launch;
use tiling_core::verify::{FindingKind, Report, verify};

use crate::cases::{self, CaseFiles};
use crate::error::{Error, Outcome, Result};
use crate::finding::Finding;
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
    if passed + failed == 0 {
        return Err(Error::invalid("there is no case to verify"));
    }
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
    report.map_or_else(|finding| vec![finding], |report| Finding::all_of(&report))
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
        .map_err(|error| Finding::new("plan", cases::message_of(&error)))?;
    let launch = Launch::new(plan.tiling_key, plan.block_dim, &plan.workspaces)
        .map_err(|error| Finding::new(FindingKind::Workspace.name(), error))?;
    let data = dump::unhex(&plan.tiling_data)
        .map_err(|cause| Finding::new(FindingKind::Data.name(), cause))?;
    Ok(verify(call, &launch, &data)?)
}
