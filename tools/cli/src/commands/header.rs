//! `tiling header`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use similar::TextDiff;
use tiling_core::Platform;
use tiling_core::cpp::{self, Source};

use crate::call::CallArgs;
use crate::error::{Error, Outcome, Result};
use crate::lookup::{self, Named};
use crate::output::{self, Stdout, Style};
use crate::{input, launch};

const EXAMPLES: &str = "\
Examples:
  tiling header GeluQuant -o gelu_quant_tiling.h
  tiling header GeluQuant --check gelu_quant_tiling.h
  tiling header HcPre --cann
  tiling header GeluQuant --launch -o gelu_quant_launch.h
  tiling header Add --assertions -o add_assertions.h
  tiling header OnesLike --constexpr kPlan --soc Ascend910B3 x=fp16:4x1024

With --soc, only that SoC's structs and keys are written. The arguments of --constexpr are those
of `tiling plan`.";

/// After this long, a diff against an unrelated file settles for a longer answer.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// Write a kernel's header for an operator or a struct, or check a committed one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("of_a_call")
    .args(["arguments", "deterministic", "compile_info"]).multiple(true).requires("constexpr"))]
pub(crate) struct Args {
    /// An operator, or a struct that one uses
    #[arg(value_name = "OP|STRUCT")]
    name: String,
    /// Declare and register the structs with CANN's macros, for a kernel that includes no struct
    #[arg(long, conflicts_with_all = ["constexpr", "of_a_call"])]
    cann: bool,
    /// Add a typed C++ function that plans a call, for a host that launches the kernel itself
    #[arg(long, conflicts_with_all = ["cann", "constexpr", "of_a_call"])]
    launch: bool,
    /// Write static_asserts that check the numbers which a tiling on an engine assumes of its kernel
    #[arg(long, conflicts_with_all = ["cann", "launch", "constexpr", "of_a_call"])]
    assertions: bool,
    /// Write one call's plan as a constexpr value of this name
    #[arg(long, value_name = "NAME")]
    constexpr: Option<String>,
    /// Write to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write nothing; show a diff and fail if this file is stale
    #[arg(long, value_name = "FILE", conflicts_with = "output")]
    check: Option<PathBuf>,
    #[command(flatten)]
    call: CallArgs,
}

pub(crate) fn run(args: Args, out: &mut Stdout) -> Result<Outcome> {
    let text = match &args.constexpr {
        Some(name) => {
            let plan = args.call.resolve(lookup::operator(&args.name)?)?.plan()?;
            cpp::constant(&plan, name).map_err(Error::invalid)?
        }
        None if args.cann => cpp::registration(source(&args)?)?,
        None if args.assertions => cpp::assertions(lookup::operator(&args.name)?)?,
        None if args.launch => {
            let (operator, platform) =
                (lookup::operator(&args.name)?, args.call.platform.resolve()?);
            cpp::header(source_of(Named::Operator(operator), platform.as_ref())?)?
                + &launch::functions(operator, platform.as_ref())?
        }
        None => cpp::header(source(&args)?)?,
    };
    match (&args.check, &args.output) {
        (Some(path), _) => return check(path, &text, out),
        (_, Some(path)) => output::write_file(path, text.as_bytes())?,
        _ => out.write_all(text.as_bytes())?,
    }
    Ok(Outcome::Success)
}

fn source(args: &Args) -> Result<Source> {
    source_of(Named::find(&args.name)?, args.call.platform.resolve()?.as_ref())
}

fn source_of(named: Named, platform: Option<&Platform>) -> Result<Source> {
    Ok(match (named, platform) {
        (Named::Operator(operator), Some(platform)) => Source::on(operator, platform)?,
        (Named::Operator(operator), None) => operator.into(),
        (Named::Struct(layout), _) => layout.into(),
    })
}

fn check(path: &Path, fresh: &str, out: &mut Stdout) -> Result<Outcome> {
    // Git may check a file out with CRLF, and an editor may add or drop the last line end.
    let committed = input::read_text(path)?.replace("\r\n", "\n");
    if committed.trim_end() == fresh.trim_end() {
        return Ok(Outcome::Success);
    }
    print_diff(path, &committed, fresh, out)?;
    let name = path.display();
    Err(Error::Refused(format!("{name} is stale; run this again with -o in place of --check")))
}

pub(super) fn print_diff(path: &Path, old: &str, fresh: &str, out: &mut Stdout) -> Result<()> {
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, fresh);
    let name = path.display().to_string();
    for line in diff.unified_diff().header(&name, "generated").to_string().lines() {
        match line.chars().next() {
            Some('-') => writeln!(out, "{}", out.paint().apply(Style::Bad, line))?,
            Some('+') => writeln!(out, "{}", out.paint().apply(Style::Good, line))?,
            _ => writeln!(out, "{line}")?,
        }
    }
    Ok(())
}
