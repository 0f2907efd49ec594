//! `tiling batch`.

use serde::Serialize;
use tiling_core::Call;
use tiling_core::op::{Planned, Setup, Tiler};
use tiling_core::runtime::{CacheStatus, Options};

use crate::cases::CaseFiles;
use crate::error::{Outcome, Result};
use crate::nodes::Nodes;
use crate::output::Stdout;
use crate::reply::{self, Answer};

const EXAMPLES: &str = r#"Examples:
  tiling batch cases.jsonl > plans.jsonl
  tiling batch cases.jsonl --runtime --memcheck
  tiling batch ttk_kernel_gelu_quant_st.csv --soc Ascend950PR_9589
  echo '{"id":1,"op":"OnesLike","inputs":[{"shape":[4096],"dtype":"half"}]}' | tiling batch - --soc 910b3

A malformed line ends the run with status 2. A line may have up to 16 MiB."#;

/// Plan each case of a file, and print one line of JSON for each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Send the cases through the runtime: round workspaces, cache plans, and add "cache" to replies
    #[arg(long)]
    runtime: bool,
    /// Append the sizes of the arguments and workspaces to the data; implies --runtime
    #[arg(long)]
    memcheck: bool,
    #[command(flatten)]
    cases: CaseFiles,
}

#[derive(Serialize)]
struct Reply<'a> {
    id: &'a serde_json::Value,
    #[serde(flatten)]
    answer: Answer<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cache: Option<&'static str>,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    if args.runtime || args.memcheck {
        return run_nodes(&args, out);
    }
    let (mut planner, mut all_planned) = (Planner::default(), true);
    args.cases.for_each(out, |case, out| {
        let planned = case.call.and_then(|call| planner.plan(call));
        all_planned &= planned.is_ok();
        let answer = match &planned {
            Ok(plan) => Answer::plan(&plan.launch, &plan.data),
            Err(error) => Answer::refusal(error),
        };
        Ok(reply::write_line(out, &Reply { id: &case.id, answer, cache: None })?)
    })?;
    Ok(Outcome::success_if(all_planned))
}

fn run_nodes(args: &Args, out: &mut Stdout) -> Result<Outcome> {
    let mut nodes = Nodes::new(Options::default().memcheck(args.memcheck));
    let mut all_planned = true;
    args.cases.for_each(out, |case, out| {
        let tiled = case.call.and_then(|call| nodes.tile(&call));
        all_planned &= tiled.is_ok();
        let (answer, cache) = match &tiled {
            Ok(tiled) => (Answer::plan(tiled.launch(), tiled.data()), tiled.cache()),
            Err(error) => (Answer::refusal(error), CacheStatus::Disabled),
        };
        Ok(reply::write_line(out, &Reply { id: &case.id, answer, cache: Some(cache.name()) })?)
    })?;
    Ok(Outcome::success_if(all_planned))
}

/// Keeps operators prepared, since most cases differ from an earlier one only in their tensors.
#[derive(Default)]
struct Planner {
    tilers: foldhash::HashMap<Setup, Tiler>,
}

impl Planner {
    /// At this many it starts afresh, so that memory stays flat.
    const MAX_TILERS: usize = 1024;

    fn plan(&mut self, call: Call) -> tiling_core::Result<Planned> {
        if let Some(tiler) = self.tilers.get(&call.setup)
            && std::ptr::eq(tiler.operator(), call.operator)
        {
            return call.plan_with(tiler);
        }
        let tiler = call.operator.prepare(&call.setup)?;
        let planned = call.plan_with(&tiler);
        if self.tilers.len() == Self::MAX_TILERS {
            self.tilers.clear();
        }
        self.tilers.insert(call.setup, tiler);
        planned
    }
}
