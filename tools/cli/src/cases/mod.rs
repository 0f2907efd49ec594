//! Files of cases: JSON lines, JSON documents and TTK's csv.

mod callee;
mod context;
mod file;
mod json;
mod lines;
mod parallel;
mod record;
mod sheet;
mod spelling;
mod stream;
mod ttk;
mod warnings;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde_json::value::RawValue;
use tiling_core::Call;
use tiling_header::opdef::OpDef;

use crate::error::Result;
use crate::output::Stdout;
use crate::plan::FullCall;
use crate::platform::PlatformArgs;
use callee::Called;
use context::Context;
use file::File;
pub(crate) use record::Recording;

/// One case of a file.
pub(crate) struct Case<'a> {
    /// Its `id`, or else its position in the file, from 1.
    pub(crate) id: serde_json::Value,
    /// Its call, or the refusal of a name that nobody knows.
    pub(crate) call: tiling_core::Result<Call>,
    /// Its call, if one of the [definitions](CaseFiles::definitions) is that of its operator.
    pub(crate) defined: Option<FullCall>,
    /// What is in it but is not read, each as a sentence.
    pub(crate) warnings: Vec<String>,
    /// Its `plan`, which only `verify` reads.
    pub(crate) plan: Option<&'a RawValue>,
    /// Its `expect`, likewise.
    pub(crate) expect: Option<&'a RawValue>,
}

impl Case<'_> {
    fn new(
        id: serde_json::Value,
        called: tiling_core::Result<Called>,
        warnings: Vec<String>,
    ) -> Self {
        let (call, defined) = called.unwrap_or_else(|unknown| (Err(unknown), None));
        Self { id, call, defined, warnings, plan: None, expect: None }
    }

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
    pub(crate) files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "Platform, for cases that name none")]
    pub(crate) platform: PlatformArgs,
    /// Operators that need not be linked. They win over those that are.
    #[arg(skip)]
    pub(crate) definitions: Vec<OpDef>,
    #[arg(skip)]
    context: OnceLock<Context>,
}

impl CaseFiles {
    /// Hands each case to `visit` in order, and stops at the first that is malformed.
    pub(crate) fn for_each(
        &self,
        out: &mut Stdout,
        mut visit: impl FnMut(Case<'_>, &mut Stdout) -> Result<()>,
    ) -> Result<()> {
        self.files.iter().try_for_each(|path| self.for_each_in(path, out, &mut visit))
    }

    /// As [`for_each`](Self::for_each), for one of the files.
    pub(crate) fn for_each_in(
        &self,
        path: &Path,
        out: &mut Stdout,
        mut visit: impl FnMut(Case<'_>, &mut Stdout) -> Result<()>,
    ) -> Result<()> {
        self.context()?.read(path, |file, context| file.for_each(context, out, &mut visit))
    }

    /// Has `answer` write a reply to each case, and prints the replies in order, up to the first
    /// case that is malformed. JSON lines are shared among threads, each with a `W` of its own.
    pub(crate) fn answer_each<W: Default + Send>(
        &self,
        out: &mut Stdout,
        answer: impl Fn(&mut W, Case<'_>, &mut Vec<u8>) -> Result<()> + Sync,
    ) -> Result<()> {
        let (mut state, context) = (W::default(), self.context()?);
        self.files.iter().try_for_each(|path| {
            context.read(path, |file, context| match file {
                File::Lines(lines) => parallel::answer_lines(lines, context, out, &answer),
                whole => whole.for_each(context, out, &mut |case, out| {
                    let mut reply = Vec::new();
                    answer(&mut state, case, &mut reply)?;
                    Ok(out.write_all(&reply)?)
                }),
            })
        })
    }

    /// It is made once, since the platform's file may be a pipe.
    fn context(&self) -> Result<&Context> {
        if let Some(context) = self.context.get() {
            return Ok(context);
        }
        let context = Context::new(self.definitions.clone(), self.platform.resolve()?)?;
        Ok(self.context.get_or_init(|| context))
    }
}
