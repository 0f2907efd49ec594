//! Files of cases: JSON lines, JSON documents and TTK's csv.

mod json;
mod lines;
mod sheet;
mod stream;
mod ttk;

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::value::RawValue;
use tiling_core::op::{Registry, Signature, TensorParam};
use tiling_core::{Call, Platform};

use crate::error::Result;
use crate::output::{self, Stdout};
use crate::platform::PlatformArgs;
use crate::{input, lookup};
use lines::Lines;
pub(crate) use stream::message_of;

/// One case of a file.
pub(crate) struct Case<'a> {
    /// Its `id`, or else its position in the file, from 1.
    pub(crate) id: serde_json::Value,
    /// Its call, or the refusal of a name that nobody knows.
    pub(crate) call: tiling_core::Result<Call>,
    /// Its `plan`, which only `verify` reads.
    pub(crate) plan: Option<&'a RawValue>,
}

impl Case<'_> {
    /// The id for people, without quotes or control characters.
    pub(crate) fn label(&self) -> String {
        match self.id.as_str() {
            Some(text) if !text.contains(char::is_control) => text.to_owned(),
            _ => self.id.to_string(),
        }
    }
}

/// The arguments that say where cases come from.
#[derive(clap::Args)]
pub(crate) struct CaseFiles {
    /// Cases as JSON lines, JSON or TTK csv; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "Platform, for cases that name none")]
    platform: PlatformArgs,
}

impl CaseFiles {
    /// Hands each case to `visit` in order, and stops at the first that is malformed.
    pub(crate) fn for_each(
        &self,
        out: &mut Stdout,
        mut visit: impl FnMut(Case<'_>, &mut Stdout) -> Result<()>,
    ) -> Result<()> {
        let registry = lookup::registry()?;
        let context = Context { registry, platform: self.platform.resolve()? };
        for path in &self.files {
            let mut has_cases = false;
            read(path, &context, out, &mut |case, out| {
                has_cases = true;
                visit(case, out)
            })?;
            if !has_cases {
                output::warn(format_args!("{}: has no cases", input::name(path)));
            }
        }
        Ok(())
    }
}

/// What turns a case's names into a call.
struct Context {
    registry: &'static Registry,
    /// For cases that name none.
    platform: Option<Platform>,
}

impl Context {
    fn default_platform(&self) -> tiling_core::Result<Platform> {
        self.platform.clone().ok_or_else(|| {
            tiling_core::Error::refused(&["platform"], "the case names none; give one with --soc")
        })
    }
}

/// The inputs or the outputs of an operator.
#[derive(Clone, Copy)]
struct Side {
    name: &'static str,
    params: &'static [TensorParam],
}

impl Side {
    fn both(signature: &Signature) -> [Self; 2] {
        let Signature { inputs, outputs, .. } = *signature;
        [Self { name: "inputs", params: inputs }, Self { name: "outputs", params: outputs }]
    }

    fn blame(self, index: usize, error: tiling_core::Error) -> tiling_core::Error {
        error.blame(&[self.params.get(index).map_or(self.name, |param| param.name)])
    }
}

fn read(
    path: &Path,
    context: &Context,
    out: &mut Stdout,
    visit: &mut impl FnMut(Case<'_>, &mut Stdout) -> Result<()>,
) -> Result<()> {
    let named = |extension| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
    let mut lines = Lines::open(path)?;
    if !lines.advance()? {
        return Ok(());
    }
    let first = lines.current().trim_ascii();
    if named("json") || first == b"{" || first.starts_with(b"[") && !named("csv") {
        return stream::document(path, &lines.into_text()?, context, |case| visit(case, out));
    }
    if !first.starts_with(b"{") && !named("jsonl") {
        return sheet::read(path, &lines.into_text()?, context, |case| visit(case, out));
    }
    for position in 1.. {
        stream::line(&lines, position, context, |case| visit(case, out))?;
        // The writer of the input may be waiting for this reply.
        if lines.may_block() {
            out.flush()?;
        }
        if !lines.advance()? {
            break;
        }
    }
    Ok(())
}
