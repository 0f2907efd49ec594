//! How a subcommand ends, and the exit status of each way.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io;
use std::path::Path;
use std::process::ExitCode;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// How a subcommand that ran to its end went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// Status 0.
    Success,
    /// Status 1: it has printed refusals, findings or differences.
    Findings,
}

impl Outcome {
    pub(crate) fn success_if(ok: bool) -> Self {
        if ok { Self::Success } else { Self::Findings }
    }
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(u8::from(outcome == Outcome::Findings))
    }
}

/// Why a subcommand stopped early.
#[derive(Debug)]
pub(crate) enum Error {
    /// Status 1: the request was understood, and the answer is no.
    Refused(String),
    /// Status 2: wrong usage, or something that cannot be read or written.
    Invalid(String),
    /// Status 0 and no message: nobody reads the output of a stream any more.
    ClosedPipe,
}

impl Error {
    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::Invalid(message.to_string())
    }

    /// An unknown name in the arguments. Its message says what the name stands for.
    pub(crate) fn mistyped(error: tiling_core::Error) -> Self {
        Self::invalid(error.message())
    }

    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::invalid(format_args!("{}: {cause}", file_name(path)))
    }

    /// The same error, with `prefix` before its message.
    pub(crate) fn prefixed(self, prefix: impl Display) -> Self {
        match self {
            Self::Refused(message) => Self::Refused(format!("{prefix}{message}")),
            Self::Invalid(message) => Self::Invalid(format!("{prefix}{message}")),
            Self::ClosedPipe => self,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(message) | Self::Invalid(message) => f.write_str(message),
            Self::ClosedPipe => f.write_str("the output is closed"),
        }
    }
}

/// An operator's refusal. A mistyped name is wrong usage, which is [`Error::mistyped`].
impl From<tiling_core::Error> for Error {
    fn from(error: tiling_core::Error) -> Self {
        Self::Refused(error.to_string())
    }
}

/// A failed write to standard output. A file's errors go through [`Error::in_file`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::invalid(format_args!("cannot write the output: {error}")),
        }
    }
}

/// What messages call the file at `path`.
pub(crate) fn file_name(path: &Path) -> Cow<'_, str> {
    if path == Path::new("-") { "standard input".into() } else { path.to_string_lossy() }
}

/// The message of a JSON error without its place, which counts within the text that was parsed.
pub(crate) fn message_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message).to_owned()
}
