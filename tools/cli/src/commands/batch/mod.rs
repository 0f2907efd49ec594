//! `tiling batch`.

mod nodes;
mod planner;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;
use tiling_core::runtime::{CacheStatus, Options};

use crate::cases::CaseFiles;
use crate::error::{Outcome, Result};
use crate::output::Stdout;
use crate::reply::{self, Answer};
use nodes::Nodes;
use planner::Planner;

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
    let all_planned = AtomicBool::new(true);
    out.stream(|out| {
        args.cases.answer_each(out, |planner: &mut Planner, case, out| {
            let planned = case.call.and_then(|call| planner.plan(&call));
            if planned.is_err() {
                all_planned.store(false, Relaxed);
            }
            let answer = match &planned {
                Ok((launch, data)) => Answer::plan(launch, data),
                Err(error) => Answer::refusal(error),
            };
            Ok(reply::write_line(out, &Reply { id: &case.id, answer, cache: None })?)
        })
    })?;
    Ok(Outcome::success_if(all_planned.into_inner()))
}

/// On one thread, since what a cache holds depends on the order of the calls.
fn run_nodes(args: &Args, out: &mut Stdout) -> Result<Outcome> {
    let mut nodes = Nodes::new(Options::default().memcheck(args.memcheck));
    let mut all_planned = true;
    out.stream(|out| {
        args.cases.for_each(out, |case, out| {
            let tiled = case.call.and_then(|call| nodes.tile(&call));
            all_planned &= tiled.is_ok();
            let (answer, cache) = match &tiled {
                Ok(tiled) => (Answer::plan(tiled.launch(), tiled.data()), tiled.cache()),
                Err(error) => (Answer::refusal(error), CacheStatus::Disabled),
            };
            Ok(reply::write_line(out, &Reply { id: &case.id, answer, cache: Some(cache.name()) })?)
        })
    })?;
    Ok(Outcome::success_if(all_planned))
}
