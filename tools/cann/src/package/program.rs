//! The programs that a build runs.

use std::env;
use std::process::Command;

use super::error::{Context, Error, Fault};

/// `$CXX` may be several words, as in `ccache g++`.
pub(super) fn compiler() -> Command {
    let setting = env::var("CXX").unwrap_or_default();
    let mut words = setting.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or("c++"));
    command.args(words);
    command
}

/// Runs the command to its end, and returns its standard output.
pub(super) fn run(command: &mut Command) -> Result<String, Error> {
    let output = command.output().at(command.get_program().as_ref())?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(Error(Fault::Failed {
            program: command.get_program().to_string_lossy().into_owned(),
            // A program that is killed, as for want of memory, says nothing.
            diagnostics: if said.is_empty() { output.status.to_string() } else { said.into() },
        }));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_failure_gives_its_status() {
        let error = run(&mut Command::new("false")).unwrap_err();
        assert_eq!(error.to_string(), "`false` failed\nexit status: 1");
    }
}
