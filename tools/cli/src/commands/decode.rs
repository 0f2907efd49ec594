//! `tiling decode`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use serde::Serialize;
use tiling_core::Platform;
use tiling_core::layout::Record;
use tiling_core::op::{Operator, Strategy};

use crate::dump::{About, Data, Dump};
use crate::error::{Error, Outcome, Result, file_name};
use crate::number::whole;
use crate::output::{self, Stdout, Style};
use crate::platform::PlatformArgs;
use crate::reply::{self, Fields};
use crate::{input, lookup, show};

const EXAMPLES: &str = "\
Examples:
  tiling decode OnesLike 02000000000800000100000000080000000800000000000000080000010000000008000000080000
  tiling decode GeluQuant plan.bin --key 1032
  tiling decode plog-*.log
  grep TilingData plog.log | tiling decode GeluQuant -";

/// What alignment and the runtime's appendices commonly add to a struct, in bytes.
const USUAL_APPENDIX: usize = 128;

/// What a runtime may round the length of tiling data to.
const ALIGNMENT: usize = 32;

/// Print tiling data by field, from hex, a file of bytes or CANN's log
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The operator; or alone, a log that names the operator of each dump
    op: String,
    /// Hex digits, decimal words, a log line, or a file with those or with raw bytes; `-` is standard input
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

/// A dump whose struct is known.
struct Plan {
    about: About,
    operator: &'static Operator,
    strategy: Strategy,
    bytes: Vec<u8>,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let (named, data) = match lookup::operator(&args.op) {
        Ok(operator) if !args.data.is_empty() => (Some(operator), args.data.clone()),
        Ok(operator) if !is_file(&args.op) => {
            let name = operator.name();
            return Err(Error::invalid(format_args!(
                "give the data too: `tiling decode {name} DATA`"
            )));
        }
        Err(unknown) if !args.data.is_empty() && !is_file(&args.op) => return Err(unknown),
        _ => (None, [std::slice::from_ref(&args.op), &args.data].concat()),
    };
    let (platform, mut others) = (args.platform.resolve()?, BTreeSet::new());
    let (mut plans, mut all_valid, mut misfits) = (Vec::new(), true, Vec::new());
    for (place, mut dump) in dumps(&data, named)? {
        let Some(operator) = operator_of(&dump.about, named) else {
            others.insert(dump.about.operator);
            continue;
        };
        dump.about.tiling_key = args.key.or(dump.about.tiling_key);
        let is_certain = dump.about.operator.is_some();
        match Plan::new(dump, operator, platform.as_ref()) {
            Ok(plan) => plans.push((place, plan)),
            Err(error) => {
                // A dump that names no operator and does not fit is likely another's.
                all_valid &= !is_certain;
                misfits.push(error.prefixed(place));
            }
        }
    }

    let skipped = (!others.is_empty()).then(|| skipped(&others, named));
    let Some(shortest) = plans.iter().map(|(_, plan)| plan.excess()).min() else {
        let none = || Error::invalid(skipped.unwrap_or_default());
        return Err(misfits.into_iter().next().unwrap_or_else(none));
    };
    let mut is_first = true;
    for (place, plan) in plans {
        let is_unnamed = plan.about.operator.is_none();
        if is_unnamed && plan.about.line.is_some() && plan.excess() > shortest + ALIGNMENT {
            // The launches of one run get about the same appendices.
            misfits.push(Error::Invalid(place + &plan.too_long()));
            continue;
        }
        if is_unnamed && plan.excess() > USUAL_APPENDIX {
            output::warn(place + &plan.too_long());
        }
        all_valid &= plan.print(out, args.json, std::mem::take(&mut is_first))?;
    }
    misfits.iter().for_each(|error| output::warn(format_args!("{error}; skipped")));
    skipped.inspect(|skipped| output::warn(skipped));
    Ok(Outcome::success_if(all_valid))
}

/// The operator to read a dump as, unless it is another's.
fn operator_of(about: &About, named: Option<&'static Operator>) -> Option<&'static Operator> {
    let Some(logged) = &about.operator else { return named };
    lookup::operator(logged)
        .ok()
        .filter(|logged| named.is_none_or(|named| named.name() == logged.name()))
}

fn skipped(others: &BTreeSet<Option<String>>, named: Option<&Operator>) -> String {
    let names = Vec::from_iter(others.iter().flatten().map(String::as_str)).join(", ");
    let unnamed = "dumps that name no operator need its name: `tiling decode OP DATA`";
    match named {
        Some(named) => {
            format!("dumps of {names} are skipped, since they are not of {}", named.name())
        }
        None if names.is_empty() => unnamed.to_owned(),
        None if others.contains(&None) => {
            format!("dumps of the unknown {names} are skipped, and {unnamed}")
        }
        None => format!("dumps of {names} are skipped, since no such operator is linked in"),
    }
}

impl Plan {
    fn new(dump: Dump, operator: &'static Operator, platform: Option<&Platform>) -> Result<Self> {
        let data = dump.data.map_err(Error::invalid)?;
        let strategy = strategy(operator, platform, dump.about.tiling_key, &data)?;
        let bytes = data.bytes(strategy.data().size).map_err(Error::invalid)?;
        let plan = Self { about: dump.about, operator, strategy, bytes };
        plan.parts()?;
        Ok(plan)
    }

    /// The struct, and the bytes after it.
    fn parts(&self) -> Result<(Record<'_>, &[u8])> {
        let layout = self.strategy.data();
        let (data, appendix) = self.bytes.split_at(layout.size.min(self.bytes.len()));
        Ok((layout.view(data).map_err(Error::invalid)?, appendix))
    }

    /// The number of bytes after the struct.
    fn excess(&self) -> usize {
        self.bytes.len() - self.strategy.data().size
    }

    fn too_long(&self) -> String {
        let (name, size, length) =
            (self.operator.name(), self.strategy.data().size, self.bytes.len());
        format!(
            "{length} bytes are far more than the {size} of {name}, and may be another operator's"
        )
    }

    /// Returns whether every field holds a value of its type.
    fn print(&self, out: &mut Stdout, as_json: bool, is_first: bool) -> Result<bool> {
        let (Self { about, operator, strategy, .. }, (record, appendix)) = (self, self.parts()?);
        if as_json {
            let decoded = Decoded {
                tiling_key: about.tiling_key,
                key_meaning: about.tiling_key.map(|key| strategy.key().meaning(key).to_string()),
                block_dim: about.block_dim,
                op: operator.name(),
                r#struct: strategy.data().name,
                fields: Fields(record),
                appendix: hex::encode(appendix),
            };
            reply::write_line(out, &decoded)?;
        } else {
            let name = out.paint().apply(Style::Heading, operator.name());
            writeln!(out, "{}{name}", if is_first { "" } else { "\n" })?;
            print(out, about, *strategy, record, appendix)?;
        }
        Ok(record.validate().is_ok())
    }
}

fn print(
    out: &mut Stdout,
    about: &About,
    strategy: Strategy,
    record: Record<'_>,
    appendix: &[u8],
) -> Result<()> {
    let key = about.tiling_key.map(|key| ["tiling key".to_owned(), show::key(strategy, key)]);
    let blocks = about.block_dim.map(|blocks| ["block dim".to_owned(), blocks.to_string()]);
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

fn is_file(argument: &str) -> bool {
    argument == "-" || Path::new(argument).exists()
}

/// The dumps of the files, or else of the arguments as one text. With each comes the start of a
/// message about it.
fn dumps(arguments: &[String], operator: Option<&Operator>) -> Result<Vec<(String, Dump)>> {
    if !arguments.iter().all(|argument| is_file(argument)) {
        let text = arguments.join(" ");
        let dumps = Dump::in_text(&text).map_err(|cause| {
            let start: String = text.chars().take(60).collect();
            Error::invalid(format_args!("`{start}` is no file, log line or hex: {cause}"))
        })?;
        return Ok(dumps.into_iter().map(|dump| (String::new(), dump)).collect());
    }
    let structs = operator.map(Operator::structs).unwrap_or_default();
    let sizes = Vec::from_iter(structs.iter().map(|layout| layout.size));
    let mut all = Vec::new();
    for path in arguments.iter().map(Path::new) {
        let dumps = Dump::in_file(&input::read_bytes(path)?, &sizes);
        match dumps.map_err(|cause| Error::in_file(path, cause)) {
            Ok(dumps) => all.extend(dumps.into_iter().map(|dump| {
                let line = dump.about.line.map(|line| format!("line {line}: ")).unwrap_or_default();
                (format!("{}: {line}", file_name(path)), dump)
            })),
            // Most files in a folder of logs have no dump.
            Err(error) if arguments.len() > 1 => output::warn(format_args!("{error}; skipped")),
            Err(error) => return Err(error),
        }
    }
    if all.is_empty() { Err(Error::invalid("none of the files has tiling data")) } else { Ok(all) }
}

/// The key and the platform narrow the choice of a struct, and then the data's length.
fn strategy(
    operator: &Operator,
    platform: Option<&Platform>,
    key: Option<u64>,
    data: &Data,
) -> Result<Strategy> {
    if let Some(key) = key {
        operator.strategy_for(key, platform)?;
    }
    let mut candidates = Vec::<Strategy>::new();
    for &strategy in operator.strategies() {
        if platform.is_none_or(|platform| strategy.applies_to(platform))
            && key.is_none_or(|key| strategy.declares(key))
            && candidates.iter().all(|known| known.data() != strategy.data())
        {
            candidates.push(strategy);
        }
    }
    let name = operator.name();
    let fills =
        |it: &Strategy| data.bytes(it.data().size).is_ok_and(|bytes| bytes.len() == it.data().size);
    if candidates.iter().any(fills) {
        candidates.retain(fills);
    }
    let sized = |it: &Strategy| format!("{} ({} bytes)", it.data().name, it.data().size);
    match candidates[..] {
        [strategy] => Ok(strategy),
        [] => Err(Error::Refused(format!("platform: {name} has no tiling for this SoC"))),
        _ => Err(Error::invalid(format_args!(
            "the data has {data}, and {name} fills {}; choose with --key or --soc",
            candidates.iter().map(sized).collect::<Vec<_>>().join(" or ")
        ))),
    }
}
