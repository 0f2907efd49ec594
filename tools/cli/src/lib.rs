//! The `tiling` command, as a library: one line gives an operator crate its own.

use std::process::ExitCode;

/// Defines `fn main` as the `tiling` command for the operators of these crates.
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
pub fn run() -> ExitCode {
    ExitCode::FAILURE
}
