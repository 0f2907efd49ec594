//! Files of cases: JSON lines, JSON documents and TTK's csv.

mod file;
mod json;
mod lines;
mod parallel;
mod sheet;
mod stream;
mod ttk;

use std::io::Write;
use std::path::PathBuf;

use serde_json::value::RawValue;
use tiling_core::op::{Registry, Signature, TensorParam};
use tiling_core::{Call, Platform};

use crate::error::Result;
use crate::output::{self, Stdout};
use crate::platform::PlatformArgs;
use crate::{input, lookup};
use file::File;
pub(crate) use stream::message_of;

/// One case of a file.
pub(crate) struct Case<'a> {
    /// Its `id`, or else its position in the file, from 1.
    pub(crate) id: serde_json::Value,
    /// Its call, or the refusal of a name that nobody knows.
    pub(crate) call: tiling_core::Result<Call>,
    /// Its `plan`, which only `verify` reads.
    pub(crate) plan: Option<&'a RawValue>,
    /// Its `expect`, likewise.
    pub(crate) expect: Option<&'a RawValue>,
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
        self.for_each_file(|file, context| file.for_each(context, out, &mut visit))
    }

    /// Has `answer` write a reply to each case, and prints the replies in order, up to the first
    /// case that is malformed. JSON lines are shared among threads, each with a `W` of its own.
    pub(crate) fn answer_each<W: Default + Send>(
        &self,
        out: &mut Stdout,
        answer: impl Fn(&mut W, Case<'_>, &mut Vec<u8>) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut state = W::default();
        self.for_each_file(|file, context| match file {
            File::Lines(lines) => parallel::answer_lines(lines, context, out, &answer),
            whole => whole.for_each(context, out, &mut |case, out| {
                let mut reply = Vec::new();
                answer(&mut state, case, &mut reply)?;
                Ok(out.write_all(&reply)?)
            }),
        })
    }

    /// `read` says whether the file has a case.
    fn for_each_file(
        &self,
        mut read: impl FnMut(File<'_>, &Context) -> Result<bool>,
    ) -> Result<()> {
        let registry = lookup::registry()?;
        let context = Context { registry, platform: self.platform.resolve()? };
        for path in &self.files {
            if !File::open(path)?.map_or(Ok(false), |file| read(file, &context))? {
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
