//! Standard output, colour, and files that are written whole or not at all.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// Buffered standard output. If the pipe is closed the command goes on unheard, so that its status
/// is still its verdict.
pub(crate) struct Stdout {
    buffer: BufWriter<Sink>,
    paint: Paint,
}

enum Sink {
    Process(io::Stdout),
    /// For a command whose input may be endless: a closed pipe is an error, which ends it.
    Stream(io::Stdout),
    /// For a command that runs inside a test.
    Captured(Vec<u8>),
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Process(stdout) => unless_closed(stdout.write(bytes), bytes.len()),
            Self::Stream(stdout) => stdout.write(bytes),
            Self::Captured(captured) => captured.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Process(stdout) => unless_closed(stdout.flush(), ()),
            Self::Stream(stdout) => stdout.flush(),
            Self::Captured(_) => Ok(()),
        }
    }
}

fn unless_closed<T>(result: io::Result<T>, unheard: T) -> io::Result<T> {
    result.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(unheard) } else { Err(error) },
    )
}

impl Stdout {
    pub(crate) fn new() -> Self {
        let stdout = io::stdout();
        let paint = Paint::of(&stdout);
        Self { paint, buffer: BufWriter::with_capacity(64 << 10, Sink::Process(stdout)) }
    }

    /// Keeps what is printed, for [`into_captured`](Self::into_captured).
    pub(crate) fn captured() -> Self {
        Self { paint: Paint { enabled: false }, buffer: BufWriter::new(Sink::Captured(Vec::new())) }
    }

    pub(crate) fn into_captured(self) -> String {
        match self.buffer.into_inner() {
            Ok(Sink::Captured(bytes)) => String::from_utf8_lossy(&bytes).into_owned(),
            _ => String::new(),
        }
    }

    /// Runs `write`, which ends early and quietly if the pipe is closed.
    pub(crate) fn stream(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let Sink::Process(_) = self.buffer.get_ref() else { return write(self) };
        *self.buffer.get_mut() = Sink::Stream(io::stdout());
        let result = write(self);
        *self.buffer.get_mut() = Sink::Process(io::stdout());
        result.or_else(|error| if matches!(error, Error::ClosedPipe) { Ok(()) } else { Err(error) })
    }

    pub(crate) fn paint(&self) -> Paint {
        self.paint
    }
}

impl Write for Stdout {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush()
    }
}

/// What a piece of text is to its reader.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Style {
    Heading,
    Faint,
    Good,
    Warning,
    Bad,
}

/// Colours text, if it goes to a terminal and `NO_COLOR` is not set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paint {
    enabled: bool,
}

impl Paint {
    fn of(stream: &impl IsTerminal) -> Self {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        let capable = stream.is_terminal() && variable("TERM") != "dumb";
        let forced = !matches!(variable("CLICOLOR_FORCE").to_str(), Some("" | "0"));
        Self { enabled: variable("NO_COLOR").is_empty() && (capable || forced) }
    }

    pub(crate) fn apply(self, style: Style, text: impl Display) -> String {
        let code = match style {
            Style::Heading => "1",
            Style::Faint => "2",
            Style::Good => "32",
            Style::Warning => "33",
            Style::Bad => "1;31",
        };
        if self.enabled { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_string() }
    }
}

/// Prints a line to standard error.
pub(crate) fn tell(style: Style, label: &str, message: impl Display) {
    let label = Paint::of(&io::stderr()).apply(style, label);
    // There is nowhere left to report a failure of this write.
    let _ = writeln!(io::stderr(), "{label} {message}");
}

pub(crate) fn warn(message: impl Display) {
    tell(Style::Warning, "warning:", message);
}

/// Writes a file so that it has either its old contents or all of the new. `-` is standard output.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_stdout(path) {
        let mut stdout = Sink::Process(io::stdout());
        return Ok(stdout.write_all(bytes).and_then(|()| stdout.flush())?);
    }
    replace(path, bytes).map_err(|error| Error::in_file(path, error))
}

/// Where standard output is a file, replacing it would cut it off from the shell's redirection.
pub(crate) fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (old, target) = (fs::metadata(path).ok(), link_target(path)?);
    let Some(target) = target.filter(|_| old.as_ref().is_none_or(fs::Metadata::is_file)) else {
        // A device, a pipe or an open descriptor is a stream, and what it has been sent stays.
        return fs::OpenOptions::new().append(true).open(path)?.write_all(bytes);
    };
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only"));
    }
    let folder = target.parent().unwrap_or(&target);
    // `create_new` gives the usual permissions, where tempfile's own are for the owner alone.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.persist(&target)?;
    Ok(())
}

/// Where `path` leads, even if nothing is there yet, so that a symbolic link stays one. `None` if
/// it leads to a process's open descriptor.
fn link_target(path: &Path) -> io::Result<Option<PathBuf>> {
    /// As many as Linux follows.
    const MAX_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let folder = fs::canonicalize(path.parent().unwrap_or(&path))?;
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
            return Ok(None);
        }
        let Ok(next) = fs::read_link(&path) else { return Ok(Some(path)) };
        path = folder.join(next);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
