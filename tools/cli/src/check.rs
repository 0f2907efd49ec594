//! The command inside a test.

use std::ffi::OsString;
use std::fmt;

use clap::Parser;

use crate::commands::Cli;
use crate::error::{Error, Outcome};
use crate::output::Stdout;

/// Runs the command with these arguments, in this process. A test can return the result.
///
/// The operators are those that are linked into the test. Paths start from the current folder,
/// which Cargo sets to the crate's.
///
/// ```no_run
/// #[test]
/// fn cases() -> Result<(), tiling_cli::Failure> {
///     tiling_cli::check(["verify", "tests/cases.jsonl"])
/// }
/// ```
///
/// # Errors
///
/// If the command's exit status would not be 0.
#[allow(clippy::test_attr_in_doctest, reason = "the example is a user's test")]
pub fn check(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Result<(), Failure> {
    let arguments = ["tiling".into()].into_iter().chain(arguments.into_iter().map(Into::into));
    let cli = Cli::try_parse_from(arguments).map_err(|error| Failure(error.to_string()))?;
    let mut out = Stdout::captured();
    let result = cli.command.run(&mut out);
    let printed = out.into_captured();
    match result {
        Ok(Outcome::Success) => Ok(()),
        Err(Error::Refused(message) | Error::Invalid(message)) => {
            Err(Failure(format!("{printed}error: {message}")))
        }
        Ok(Outcome::Findings) | Err(Error::ClosedPipe) => Err(Failure(printed)),
    }
}

/// Why [`check`] failed. `Display` and `Debug` both show what the command printed.
pub struct Failure(String);

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

/// A test that returns an error prints it with `Debug`.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
