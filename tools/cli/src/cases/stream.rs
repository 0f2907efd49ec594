//! Finds the cases in JSON text, and says where it is malformed.

use std::path::Path;

use serde_json::value::RawValue;

use super::lines::Line;
use super::{Case, Context, json};
use crate::error::{Error, Result, message_of};
use crate::input;

/// The case on a line.
pub(super) fn line(
    line: Line<'_>,
    position: u64,
    context: &Context,
    visit: impl FnOnce(Case<'_>) -> Result<()>,
) -> Result<()> {
    let text = input::decode(line.bytes.trim_ascii_end());
    if !text.trim_start().starts_with('{') {
        return Err(line.fault("expected a case, which is a JSON object"));
    }
    let case = json::case(&text, position, context).map_err(|(error, warnings)| {
        let hint = match error.is_eof() {
            true => "; a case is one line, except in a .json file",
            false if text.contains("}\r{") => "; lines must end in LF or CRLF, not in CR",
            false => "",
        };
        line.fault(format_args!("{}{hint}", cause(&error, &text, 0, &warnings)))
    })?;
    visit(case)
}

/// Cases and arrays of cases, each over any number of lines.
pub(super) fn document(
    path: &Path,
    text: &str,
    context: &Context,
    mut visit: impl FnMut(Case<'_>) -> Result<()>,
) -> Result<()> {
    let fault = |part: &str, (error, warnings): (serde_json::Error, Vec<String>)| {
        let before = &text[..offset(text, part)];
        let line = before.matches('\n').count() + error.line();
        let indent = before.rsplit('\n').next().filter(|_| error.line() == 1).map_or(0, str::len);
        Error::in_file(
            path,
            format_args!("line {line}: {}", cause(&error, part, indent, &warnings)),
        )
    };
    for (case, position) in split(text).zip(1..) {
        let case = case.map_err(|error| fault(text, (error, Vec::new())))?;
        visit(json::case(case, position, context).map_err(|error| fault(case, error))?)?;
    }
    Ok(())
}

/// The text of each case in a document.
pub(super) fn split(text: &str) -> impl Iterator<Item = serde_json::Result<&str>> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let cases = values.map(|value| match value?.get() {
        several if several.starts_with('[') || several == "null" => {
            let cases: Option<Vec<&RawValue>> = serde_json::from_str(several)?;
            Ok(cases.into_iter().flatten().map(RawValue::get).collect())
        }
        one => Ok(vec![one]),
    });
    cases.flat_map(|cases: serde_json::Result<Vec<_>>| match cases {
        Ok(cases) => Vec::from_iter(cases.into_iter().map(Ok)),
        Err(error) => vec![Err(error)],
    })
}

/// Where `part`, which is a slice of `text`, starts in it.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Why serde_json could not read `text`. The line of the error has `indent` bytes before `text`.
fn cause(error: &serde_json::Error, text: &str, indent: usize, warnings: &[String]) -> String {
    let line = text.lines().nth(error.line().saturating_sub(1));
    let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..)).unwrap_or("");
    // Python's `json` writes these.
    let hint = match rest.starts_with("NaN") || rest.starts_with("Infinity") {
        true => r#"; write a float that is not finite as "NaN", "inf" or "-inf""#,
        false => "",
    };
    let warnings = String::from_iter(warnings.iter().take(3).map(|it| format!("; {it}")));
    format!("{} (column {}){hint}{warnings}", message_of(error), indent + error.column())
}
