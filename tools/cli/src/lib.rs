//! The `tiling` command as a library, so that an operator crate can have the command for its own
//! operators. Write [`main!`] in the crate's `main.rs`.
//!
//! The default feature `stock-operators` builds the `tiling` binary, with the operators of
//! `tiling-ops`. A crate that uses [`main!`] can turn it off, and then does not build those.

mod call;
mod cases;
mod check;
mod commands;
mod dump;
mod error;
mod finding;
mod headers;
mod input;
mod kernel;
mod launch;
mod library;
mod literal;
mod lookup;
mod number;
mod output;
mod picture;
mod plan;
mod platform;
mod reply;
mod show;
mod table;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

pub use crate::check::{Failure, check};
use crate::commands::Cli;
use crate::error::Error;
use crate::output::{Stdout, Style};

/// Defines `fn main` as the `tiling` command for the operators of these crates.
///
/// ```no_run
/// # mod my_ops {}
/// tiling_cli::main!(my_ops);
/// ```
#[macro_export]
macro_rules! main {
    ($($operators:ident),* $(,)?) => {
        $(use $operators as _;)*

        fn main() -> ::std::process::ExitCode {
            $crate::run()
        }
    };
}

/// Runs the command on the program's arguments, with the operators that are linked in.
///
/// The status is 0 for success, 1 for a refusal or a finding, and 2 for wrong usage or input that
/// cannot be read.
pub fn run() -> ExitCode {
    let (command, mut out) = (Cli::parse().command, Stdout::new());
    let result = command.run(&mut out);
    // What was printed before an error goes out before its message.
    let flushed = out.flush();
    match result.and_then(|outcome| Ok(flushed.map(|()| outcome)?)) {
        Ok(outcome) => outcome.into(),
        Err(Error::ClosedPipe) => ExitCode::SUCCESS,
        Err(error) => {
            output::tell(Style::Bad, "error:", &error);
            ExitCode::from(if matches!(error, Error::Refused(_)) { 1 } else { 2 })
        }
    }
}
