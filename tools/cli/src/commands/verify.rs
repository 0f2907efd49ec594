//! `tiling verify`.

use std::io::Write;

use serde::Serialize;
use tiling_core::Call;
use tiling_core::verify::verify;

use crate::cases::{Case, CaseFiles};
use crate::error::{Error, Outcome, Result};
use crate::finding::Finding;
use crate::output::{Stdout, Style};
use crate::plan::{Expect, Plan};
use crate::reply;

const EXAMPLES: &str = r#"Examples:
  tiling verify cases.jsonl
  tiling verify ttk_kernel_gelu_quant_st.csv --soc Ascend950PR_9589 --json

To check the tiling's answer too, give the case one of:
  "expect": {"tiling_key": 0, "block_dim": 2, "tiling_data": "8796093022210 8796093022209 ..."}
  "expect": {"error": "x"}

To check a plan from a C++ tiling or a log in place of ours, add it to its case:
  "plan": {"tiling_key": 0, "block_dim": 2, "workspaces": [16777216], "tiling_data": "0200..."}"#;

/// Check each case's plan against its `expect`, and against what its kernel does with the bytes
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
        let findings = findings(&case);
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

fn findings(case: &Case<'_>) -> Vec<Finding> {
    let expect = match Expect::from_json(case.expect) {
        Ok(expect) => expect,
        Err(fault) => return vec![fault],
    };
    let call = match &case.call {
        Ok(call) => call,
        Err(refusal) => return Vec::from_iter(expect.judge_unreadable(refusal)),
    };
    let mut findings = Vec::new();
    let mut answered = None;
    // A case that brings its plan and expects nothing asks nothing of the tiling.
    if case.plan.is_none() || case.expect.is_some() {
        match call.plan().map(Plan::from) {
            Ok(plan) => findings.extend(expect.judge_plan(call, answered.insert(plan))),
            Err(refusal) => findings.extend(expect.judge_refusal(&refusal)),
        }
    }
    let (plan, origin) = match (case.plan.map(Plan::from_json), answered) {
        (Some(Ok(given)), _) => (given, Origin::Case),
        (Some(Err(fault)), _) => return findings.into_iter().chain([fault]).collect(),
        (None, Some(ours)) => (ours, Origin::Tiling),
        (None, None) => return findings,
    };
    findings.extend(check_plan(call, &plan, origin));
    findings
}

/// Where a plan comes from.
#[derive(Clone, Copy)]
enum Origin {
    Tiling,
    Case,
}

/// What the kernel would do wrong with this plan.
fn check_plan(call: &Call, plan: &Plan, origin: Origin) -> Vec<Finding> {
    let report = match origin {
        // Two strategies may share a key, so only the tiling knows whose description applies.
        Origin::Tiling => call.verify(),
        Origin::Case => verify(call, &plan.launch, &plan.data),
    };
    report.map_or_else(|refusal| vec![refusal.into()], |report| Finding::all_of(&report))
}
