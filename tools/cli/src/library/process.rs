//! The running host program.

use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::process::{Child, Command, Stdio};

use crate::error::{Error, Result};
use crate::input;

/// Starts a line of the host's own, among whatever the library prints.
const MARK: char = '\x1e';
/// More than the longest reply. A longer line is read in pieces.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// How much is kept of what a library prints during a call. Its first error is the cause.
const KEPT_LINES: usize = 3;
const KEPT_CHARS: usize = 500;

pub(super) struct Process {
    child: Child,
    output: BufReader<PipeReader>,
}

/// What the host said about one call.
#[derive(Default)]
pub(super) struct Exchange {
    /// `None` if the call did not get to its end.
    pub(super) reply: Option<String>,
    /// How the call's process ended.
    pub(super) ending: String,
    printed: Vec<String>,
}

impl Exchange {
    /// `text`, followed by what the library printed.
    pub(super) fn explain(&self, text: &str) -> String {
        if self.printed.is_empty() {
            return text.to_owned();
        }
        format!("{text}: {}", self.printed.join("; "))
    }
}

impl Process {
    /// Starts the program, and waits until it has loaded its libraries.
    pub(super) fn start(mut command: Command) -> Result<Self> {
        let program = command.get_program().to_owned();
        let spawn = || {
            let (output, writer) = io::pipe()?;
            command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
            let child = command.spawn()?;
            // It holds the pipe's writing end, and the host's death would go unseen.
            drop(command);
            io::Result::Ok(Self { child, output: BufReader::new(output) })
        };
        let mut process = spawn().map_err(|error| Error::in_file(program.as_ref(), error))?;
        process.listen("the library cannot be loaded")?;
        Ok(process)
    }

    pub(super) fn ask(&mut self, request: &[u8]) -> Result<Exchange> {
        // A host that has died takes no request, and `listen` says how it died.
        _ = self.child.stdin.as_mut().map(|input| input.write_all(request));
        self.listen("the program that holds the library has ended")
    }

    fn listen(&mut self, failure: &str) -> Result<Exchange> {
        let (mut exchange, mut bytes) = (Exchange::default(), Vec::new());
        while let Ok(1..) = self.output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)
        {
            let line = input::decode(bytes.trim_ascii());
            match line.strip_prefix(MARK).map(|ours| (ours.strip_prefix("end "), ours)) {
                Some((Some(ending), _)) => {
                    return Ok(Exchange { ending: ending.into(), ..exchange });
                }
                Some((None, reply)) => exchange.reply = Some(reply.to_owned()),
                None if line.is_empty() || exchange.printed.len() == KEPT_LINES => {}
                None => {
                    let visible = line.chars().map(|c| if c.is_control() { ' ' } else { c });
                    exchange.printed.push(visible.take(KEPT_CHARS).collect());
                }
            }
            bytes.clear();
        }
        let status = self.child.wait().map_err(Error::invalid)?;
        Err(Error::invalid(exchange.explain(&format!("{failure} ({status})"))))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
