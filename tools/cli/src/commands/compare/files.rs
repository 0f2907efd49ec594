//! Compares the cases of files.

use std::io::Write;

use serde::Serialize;

use super::outcome::Comparison;
use super::{Args, Counts};
use crate::cases::{Case, Recording};
use crate::error::{Error, Outcome, Result};
use crate::library::{LibraryArgs, Reply};
use crate::output::{self, Stdout, Style};
use crate::plan::Expect;
use crate::reply::{self, Answer};

#[derive(Serialize)]
struct Line<'a> {
    id: &'a serde_json::Value,
    #[serde(flatten)]
    comparison: &'a Comparison,
}

pub(super) fn run(args: &Args, out: &mut Stdout) -> Result<Outcome> {
    let files = &args.cases.files;
    if args.record {
        files.iter().try_for_each(|path| Recording::of(path).map(drop))?;
    }
    let mut library = args.library.open(LibraryArgs::CASE_TIMEOUT, args.cases.platform.ini())?;
    let mut counts = Counts::default();
    for path in files {
        let mut recording = args.record.then(|| Recording::of(path)).transpose()?;
        let compared = args.cases.for_each_in(path, out, |case, out| {
            let comparison = match &case.call {
                Ok(call) => Comparison::of(call, &mut library)?,
                Err(unknown) => Comparison::not_asked(unknown),
            };
            counts.add(comparison.verdict);
            if let Some(recording) = &mut recording {
                recording.push(comparison.theirs.as_ref().and_then(|it| expect(&case, it)));
            }
            if args.json {
                reply::write_line(out, &Line { id: &case.id, comparison: &comparison })?;
            } else if !comparison.ok {
                write!(out, "{}: ", case.label())?;
                comparison.print(out)?;
            }
            Ok(())
        });
        if compared.is_err() && args.record {
            output::warn(format_args!("nothing is recorded in {}", path.display()));
        }
        compared?;
        if let Some(count) = recording.map(Recording::write).transpose()? {
            out.flush()?;
            let message = format!("{count} answers in {}", path.display());
            output::tell(Style::Good, "recorded", message);
        }
    }
    if counts.0.is_empty() {
        return Err(Error::invalid("there is no case to compare"));
    }
    let ok = counts.0.keys().all(|verdict| verdict.agrees());
    if !args.json {
        counts.print(ok, out)?;
    }
    Ok(Outcome::success_if(ok))
}

/// What `case` is to expect from now on. A crash or a hang is no answer.
fn expect(case: &Case<'_>, theirs: &Reply) -> Option<String> {
    match theirs {
        Reply::Plan(plan) => {
            let mut line = Vec::new();
            reply::write_line(&mut line, &Answer::plan(&plan.launch, &plan.data)).ok()?;
            String::from_utf8(line.trim_ascii_end().to_vec()).ok()
        }
        // C++ does not say whom it blames, so a case that does keeps its word.
        Reply::Refusal(_) => Some(match (case.expect, Expect::from_json(case.expect)) {
            (Some(old), Ok(expect)) if expect.needs_refusal() => old.get().to_owned(),
            _ => r#"{"error":true}"#.to_owned(),
        }),
        Reply::Fault(..) => None,
    }
}
