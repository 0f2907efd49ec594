//! `tiling decode`.

use std::io::Write;
use std::path::Path;

use serde::Serialize;
use tiling_core::Platform;
use tiling_core::layout::Record;
use tiling_core::op::{Operator, Strategy};

use crate::dump::Dump;
use crate::error::{Error, Outcome, Result};
use crate::number::whole;
use crate::output::{Stdout, Style};
use crate::platform::PlatformArgs;
use crate::reply::{self, Fields};
use crate::{input, lookup, show};

const EXAMPLES: &str = "\
Examples:
  tiling decode OnesLike 02000000000800000100000000080000000800000000000000080000010000000008000000080000
  tiling decode GeluQuant plan.bin --key 1032
  grep TilingData plog.log | tiling decode GeluQuant -";

/// Print tiling data by field, from hex, a file of bytes or CANN's log
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The operator
    op: String,
    /// Hex digits, a log line, or a file with those or with raw bytes; `-` is standard input
    #[arg(required = true)]
    data: Vec<String>,
    /// The tiling key, where it selects the struct [default: that of the log line]
    #[arg(long, value_parser = whole::<u64>)]
    key: Option<u64>,
    /// Print one line of JSON for each plan
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Platform, where it selects the struct")]
    platform: PlatformArgs,
}

#[derive(Serialize)]
struct Decoded<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    tiling_key: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key_meaning: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    block_dim: Option<u64>,
    op: &'static str,
    r#struct: &'static str,
    fields: Fields<'a>,
    /// The bytes after the struct, in hex.
    #[serde(skip_serializing_if = "String::is_empty")]
    appendix: String,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let (operator, platform) = (lookup::operator(&args.op)?, args.platform.resolve()?);
    let data = args.data.join(" ");
    let file = Some(Path::new(&data)).filter(|path| data == "-" || path.exists());
    let dumps = file.map_or_else(|| dumps_in_argument(&data), dumps_in_file)?;
    let mut all_valid = true;
    for (index, mut dump) in dumps.into_iter().enumerate() {
        dump.tiling_key = args.key.or(dump.tiling_key);
        let placed = |error: Error| match (file.map(input::name), dump.line) {
            (Some(file), Some(line)) => error.prefixed(format_args!("{file}: line {line}: ")),
            (Some(file), None) => error.prefixed(format_args!("{file}: ")),
            (None, _) => error,
        };
        let strategy = strategy(operator, platform.as_ref(), &dump).map_err(placed)?;
        let layout = strategy.data();
        let (data, appendix) = dump.bytes.split_at(layout.size.min(dump.bytes.len()));
        let record = layout.view(data).map_err(Error::invalid).map_err(placed)?;
        all_valid &= record.validate().is_ok();
        if args.json {
            let decoded = Decoded {
                tiling_key: dump.tiling_key,
                key_meaning: dump.tiling_key.map(|key| strategy.key().meaning(key).to_string()),
                block_dim: dump.block_dim,
                op: operator.name(),
                r#struct: layout.name,
                fields: Fields(record),
                appendix: hex::encode(appendix),
            };
            reply::write_line(out, &decoded)?;
        } else {
            let name = out.paint().apply(Style::Heading, operator.name());
            writeln!(out, "{}{name}", if index == 0 { "" } else { "\n" })?;
            print(out, &dump, strategy, record, appendix)?;
        }
    }
    Ok(Outcome::success_if(all_valid))
}

fn print(
    out: &mut Stdout,
    dump: &Dump,
    strategy: Strategy,
    record: Record<'_>,
    appendix: &[u8],
) -> Result<()> {
    let key = dump.tiling_key.map(|key| ["tiling key".to_owned(), show::key(strategy, key)]);
    let blocks = dump.block_dim.map(|blocks| ["block dim".to_owned(), blocks.to_string()]);
    show::table(out, "  ", &Vec::from_iter(key.into_iter().chain(blocks)))?;
    show::record(out, record)?;
    if !appendix.is_empty() {
        show::heading(out, format_args!("After the struct ({} bytes)", appendix.len()))?;
        for line in appendix.chunks(32) {
            writeln!(out, "  {}", hex::encode(line))?;
        }
    }
    Ok(())
}

fn dumps_in_argument(argument: &str) -> Result<Vec<Dump>> {
    Dump::find_all(argument).map_err(|cause| {
        let start: String = argument.chars().take(60).collect();
        Error::invalid(format_args!("`{start}` is no file, log line or hex: {cause}"))
    })
}

fn dumps_in_file(path: &Path) -> Result<Vec<Dump>> {
    let bytes = input::read_bytes(path)?;
    let text = input::decode(&bytes);
    match Dump::find_all(&text) {
        Ok(dumps) => Ok(dumps),
        // The small numbers of a struct have zero bytes, which text has not.
        Err(_) if text.contains(|c: char| c.is_control() && !c.is_whitespace()) => {
            Ok(vec![Dump::of(bytes.clone())])
        }
        Err(cause) => {
            Err(Error::in_file(path, format_args!("is text, but no dump of a log or hex: {cause}")))
        }
    }
}

/// The key and the platform narrow the choice of a struct, and then the data's length.
fn strategy(operator: &Operator, platform: Option<&Platform>, dump: &Dump) -> Result<Strategy> {
    if let Some(key) = dump.tiling_key {
        operator.strategy_for(key, platform)?;
    }
    let mut candidates = Vec::<Strategy>::new();
    for &strategy in operator.strategies() {
        if platform.is_none_or(|platform| strategy.applies_to(platform))
            && dump.tiling_key.is_none_or(|key| strategy.declares(key))
            && candidates.iter().all(|known| known.data() != strategy.data())
        {
            candidates.push(strategy);
        }
    }
    let (name, length) = (operator.name(), dump.bytes.len());
    if candidates.iter().any(|strategy| strategy.data().size == length) {
        candidates.retain(|strategy| strategy.data().size == length);
    }
    let sized = |it: &Strategy| format!("{} ({} bytes)", it.data().name, it.data().size);
    match candidates[..] {
        [strategy] => Ok(strategy),
        [] => Err(Error::Refused(format!("platform: {name} has no tiling for this SoC"))),
        _ => Err(Error::invalid(format_args!(
            "the data has {length} bytes, and {name} fills {}; choose with --key or --soc",
            candidates.iter().map(sized).collect::<Vec<_>>().join(" or ")
        ))),
    }
}
