//! `tiling verify`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use tiling_core::Call;
use tiling_core::verify::{FindingKind, verify};
use tiling_trace::Kernel;

use crate::cases::{Case, CaseFiles};
use crate::error::{Error, Outcome, Result};
use crate::finding::Finding;
use crate::headers::ReadOptions;
use crate::kernel::{self, KernelArgs};
use crate::library::{Library, LibraryArgs, Reply};
use crate::output::{self, Stdout, Style};
use crate::plan::{Expect, FullCall, Plan};
use crate::reply;

const EXAMPLES: &str = r#"Examples:
  tiling verify cases.jsonl
  tiling verify ttk_kernel_gelu_quant_st.csv --soc Ascend950PR_9589 --json
  tiling verify cases.jsonl --kernel op_kernel/scale.cpp -I include
  tiling verify cases.jsonl --library libcust_opmaster_rt2.0.so --def op_host/scale_def.cpp

To check the tiling's answer too, give the case one of:
  "expect": {"tiling_key": 0, "block_dim": 2, "tiling_data": "8796093022210 8796093022209 ..."}
  "expect": {"error": "x"}

To check a plan from a log in place of the tiling's, add it to its case:
  "plan": {"tiling_key": 0, "block_dim": 2, "workspaces": [16777216], "tiling_data": "0200..."}"#;

/// Check each case's plan against its `expect`, and against what its kernel does with the bytes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Print {"id", "ok", "findings"} for each case
    #[arg(long)]
    json: bool,
    /// An operator's OpDef, or op_build's ini, in place of a Rust operator; may be repeated
    #[arg(long, value_name = "FILE_def.cpp")]
    def: Vec<PathBuf>,
    #[command(flatten)]
    cases: CaseFiles,
    #[command(flatten)]
    kernel: KernelArgs,
    #[command(flatten)]
    library: LibraryArgs,
    #[command(flatten)]
    reading: ReadOptions,
}

#[derive(Serialize)]
struct Verdict<'a> {
    id: &'a serde_json::Value,
    ok: bool,
    findings: &'a [Finding],
    /// Only for a plan from elsewhere than the Rust tiling.
    #[serde(skip_serializing_if = "Option::is_none")]
    plan_from: Option<Origin>,
}

/// Where a plan comes from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Origin {
    Tiling,
    Library,
    Case,
}

impl Origin {
    fn label(self) -> &'static str {
        match self {
            Self::Tiling => "the Rust tiling",
            Self::Library => "the C++ library",
            Self::Case => "the case's `plan`",
        }
    }
}

pub(crate) fn run(mut args: Args, out: &mut Stdout) -> Result<Outcome> {
    for path in &args.def {
        let file = args.reading.reader()?.read_op_def(path)?;
        if file.defs.is_empty() {
            // Its error says why.
            file.find(None)?;
        }
        for (_, definition) in file.defs {
            args.cases.definitions.push(definition?);
        }
    }
    let open = || args.library.open(LibraryArgs::CASE_TIMEOUT, args.cases.platform.ini());
    let host_dirs =
        args.def.iter().filter_map(|file| Some(file.canonicalize().ok()?.parent()?.to_owned()));
    let kernel = args.kernel.open(&args.reading)?.map(|it| host_dirs.fold(it, Kernel::host_dir));
    let library = args.library.is_given().then(open).transpose()?;
    let mut verifier = Verifier { library, kernel };
    let (mut passed, mut failed, mut origins) = (0u64, 0u64, BTreeMap::<Origin, u64>::new());
    args.cases.for_each(out, |case, out| {
        // People have had these on standard error.
        let warnings = case.warnings.iter().filter(|_| args.json);
        let mut findings =
            Vec::from_iter(warnings.map(|it| Finding::new(FindingKind::Warning.name(), it)));
        let plan_from = verifier.check_case(&case, &mut findings)?;
        plan_from.inspect(|&origin| *origins.entry(origin).or_default() += 1);
        let ok = findings.iter().all(Finding::is_warning);
        *(if ok { &mut passed } else { &mut failed }) += 1;
        if args.json {
            let plan_from = plan_from.filter(|origin| *origin != Origin::Tiling);
            let verdict = Verdict { id: &case.id, ok, findings: &findings, plan_from };
            return Ok(reply::write_line(out, &verdict)?);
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
    if !origins.is_empty() {
        // Scripts read standard output, where every line but the total is a finding.
        let counts =
            origins.iter().map(|(origin, count)| format!("{count} from {}", origin.label()));
        out.flush()?;
        output::tell(Style::Heading, "plans checked:", Vec::from_iter(counts).join(", "));
    }
    if !args.json {
        let style = if failed == 0 { Style::Good } else { Style::Bad };
        let total = out.paint().apply(style, format_args!("{passed} ok, {failed} not ok"));
        writeln!(out, "{total}")?;
    }
    Ok(Outcome::success_if(failed == 0))
}

/// The call of a case.
struct Subject<'a> {
    /// As the Rust operator takes it, if there is one.
    rust: Option<&'a Call>,
    /// As C++ takes it.
    whole: tiling_core::Result<FullCall>,
}

struct Verifier {
    /// It answers in place of the Rust tiling.
    library: Option<Library>,
    kernel: Option<Kernel>,
}

impl Verifier {
    /// Adds what is wrong with the case, and says whose plan was checked, if one was.
    fn check_case(&mut self, case: &Case<'_>, found: &mut Vec<Finding>) -> Result<Option<Origin>> {
        let expect = Expect::from_json(case.expect).map_err(|fault| found.push(fault));
        let Ok(expect) = expect else { return Ok(None) };
        let subject = match (&case.defined, &case.call) {
            // A linked operator may share no more than its name, so it is only the last resort.
            (Some(whole), call)
                if call.is_err() || case.plan.is_some() || self.library.is_some() =>
            {
                Subject { rust: None, whole: Ok(whole.clone()) }
            }
            (_, Ok(call)) => Subject { rust: Some(call), whole: FullCall::of(call) },
            (_, Err(unknown)) => {
                found.extend(expect.judge_unreadable(unknown));
                return Ok(None);
            }
        };

        // A case that brings its plan and expects nothing asks nothing of the tiling.
        let has_tiling = subject.rust.is_some() || self.library.is_some();
        let asks = case.plan.is_none() || case.expect.is_some() && has_tiling;
        let answered = if asks { self.answer(&subject, &expect, found)? } else { None };
        let given = case.plan.map(|json| Plan::from_json(json.get()).map(|it| (it, Origin::Case)));
        match given.or(answered.map(Ok)) {
            Some(Ok((plan, origin))) => {
                if !has_tiling {
                    found.extend(expect.judge_plan(subject.whole.as_ref().ok(), &plan, None));
                }
                found.extend(self.check_plan(&subject, &plan, origin)?);
                return Ok(Some(origin));
            }
            Some(Err(fault)) => found.push(fault),
            None => {}
        }
        Ok(None)
    }

    /// Asks the tiling, and holds its answer to what the case expects.
    fn answer(
        &mut self,
        subject: &Subject<'_>,
        expect: &Expect,
        found: &mut Vec<Finding>,
    ) -> Result<Option<(Plan, Origin)>> {
        let answer = match (&mut self.library, subject.rust, &subject.whole) {
            (Some(_), _, Err(refusal)) => Err(expect.judge_unreadable(refusal)),
            (Some(library), call, Ok(whole)) => match library.tile(whole)? {
                Reply::Plan(mut plan) => {
                    let layout = call.and_then(|call| plan.layout(call));
                    layout.inspect(|layout| plan.clear_padding(layout));
                    Ok((*plan, layout, Origin::Library))
                }
                Reply::Refusal(_) if expect.allows_refusal() => Err(None),
                Reply::Refusal(why) => Err(Some(Finding::new("refused", why))),
                Reply::Fault(fault, what) => Err(Some(Finding::new(fault.name(), what))),
            },
            (None, Some(call), _) => match call.plan() {
                Ok(ours) => Ok((ours.clone().into(), Some(ours.strategy.data()), Origin::Tiling)),
                Err(refusal) => Err(expect.judge_refusal(&refusal)),
            },
            (None, None, _) => Err(Some(Finding::new(
                "plan",
                "the operator has only a definition, so give the case a `plan`, or use --library",
            ))),
        };
        let Ok((plan, layout, origin)) = answer.map_err(|fault| found.extend(fault)) else {
            return Ok(None);
        };
        found.extend(expect.judge_plan(subject.whole.as_ref().ok(), &plan, layout));
        Ok(Some((plan, origin)))
    }

    /// What the kernel would do wrong with this plan.
    fn check_plan(
        &mut self,
        subject: &Subject<'_>,
        plan: &Plan,
        origin: Origin,
    ) -> Result<Vec<Finding>> {
        let (launch, data) = (&plan.launch, &plan.data);
        let report = match (&self.kernel, subject.rust, &subject.whole) {
            // Two strategies may share a key, so only the tiling knows whose description applies.
            (None, Some(call), _) if origin == Origin::Tiling => call.verify().map_err(Into::into),
            (None, Some(call), _) => verify(call, launch, data).map_err(Into::into),
            (Some(kernel), Some(call), _) if origin == Origin::Tiling => kernel.verify(call),
            (Some(kernel), Some(call), _) => kernel.verify_plan(call, launch, data),
            (Some(kernel), None, Ok(whole)) => kernel::trace(kernel, whole, plan),
            (Some(_), None, Err(refusal)) => Err(refusal.clone().into()),
            (None, None, _) => {
                let why =
                    "the operator has no description, so without --kernel its split is not checked";
                return Ok(vec![Finding::new(FindingKind::Warning.name(), why)]);
            }
        };
        match report {
            Ok(report) => Ok(Finding::all_of(&report)),
            Err(tiling_trace::Error::Refused(refusal)) => Ok(vec![refusal.into()]),
            Err(error) => Err(error.into()),
        }
    }
}
