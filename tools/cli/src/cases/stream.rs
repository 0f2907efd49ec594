//! Finds the cases in JSON text, and says where it is malformed.

use std::path::Path;

use super::json::{self, JsonCase, Several};
use super::lines::Line;
use super::{Case, Context};
use crate::error::{Error, Result};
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
    let case: JsonCase<'_> = json::from_str(&text).map_err(|error| {
        let hint = match error.is_eof() {
            true => "; a case is one line, except in a .json file",
            false if text.contains("}\r{") => "; lines must end in LF or CRLF, not in CR",
            false => "",
        };
        line.fault(format_args!("{}{hint}", cause(&error, &text)))
    })?;
    visit(case.resolve(position, context))
}

/// Cases and arrays of cases, each over any number of lines.
pub(super) fn document(
    path: &Path,
    text: &str,
    context: &Context,
    mut visit: impl FnMut(Case<'_>) -> Result<()>,
) -> Result<()> {
    let mut position = 0;
    for cases in serde_json::Deserializer::from_str(text).into_iter::<Several<JsonCase<'_>>>() {
        let cases = cases.map_err(|error| {
            Error::in_file(path, format_args!("line {}: {}", error.line(), cause(&error, text)))
        })?;
        for case in cases.into_vec() {
            position += 1;
            visit(case.resolve(position, context))?;
        }
    }
    Ok(())
}

/// Why serde_json could not read `text`.
fn cause(error: &serde_json::Error, text: &str) -> String {
    let line = text.lines().nth(error.line().saturating_sub(1));
    let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..)).unwrap_or("");
    // Python's `json` writes these.
    let hint = match rest.starts_with("NaN") || rest.starts_with("Infinity") {
        true => r#"; write a float that is not finite as "NaN", "inf" or "-inf""#,
        false => "",
    };
    format!("{} (column {}){hint}", message_of(error), error.column())
}

/// The message of a JSON error without its place, which counts within the text that was parsed.
pub(crate) fn message_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message).to_owned()
}
