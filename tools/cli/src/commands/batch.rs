//! `tiling batch`.

use serde::Serialize;
use tiling_core::Call;
use tiling_core::op::{Launch, Setup, Tiler};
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
            Ok((launch, data)) => Answer::plan(launch, data),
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
    launch: Launch,
    data: Vec<u8>,
}

impl Planner {
    /// At this many it starts afresh, so that memory stays flat.
    const MAX_TILERS: usize = 1024;

    fn plan(&mut self, call: Call) -> tiling_core::Result<(&Launch, &[u8])> {
        let Self { tilers, launch, data } = self;
        let tiler = match tilers.get(&call.setup) {
            Some(tiler) if std::ptr::eq(tiler.operator(), call.operator) => tiler,
            _ => {
                let tiler = call.operator.prepare(&call.setup)?;
                if tilers.len() == Self::MAX_TILERS {
                    tilers.clear();
                }
                &*tilers.entry(call.setup.clone()).insert_entry(tiler).into_mut()
            }
        };
        data.resize(call.operator.max_data_size(), 0);
        let strategy =
            call.with_operands(|inputs, outputs| tiler.tile(inputs, outputs, data, launch))?;
        Ok((launch, &data[..strategy.data().size]))
    }
}
