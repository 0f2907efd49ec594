//! Refusals, and the places that they point to.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A line of a file. It displays as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The path under which the file was opened.
    pub file: Arc<Path>,
    /// The line, counted from 1; 0 stands for the file as a whole.
    pub line: u32,
}

impl Location {
    pub(crate) fn whole(file: &Path) -> Self {
        Self { file: file.into(), line: 0 }
    }

    pub(crate) fn error(&self, cause: impl Into<String>) -> Error {
        self.refusal(cause.into(), false)
    }

    /// The refusal of something that only has a meaning inside one program.
    pub(crate) fn not_data(&self, cause: impl Into<String>) -> Error {
        self.refusal(cause.into(), true)
    }

    fn refusal(&self, cause: String, is_not_data: bool) -> Error {
        Error(Arc::new(Details { location: self.clone(), cause, origin: None, is_not_data }))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "{}", self.file.display()),
            line => write!(f, "{}:{line}", self.file.display()),
        }
    }
}

/// Why a file or a struct was refused. It displays as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Arc<Details>);

#[derive(Debug, PartialEq, Eq)]
struct Details {
    location: Location,
    cause: String,
    /// The first link of a chain of refusals. Those between are dropped, to keep messages short.
    origin: Option<Error>,
    /// Whether the cause is something that no kernel could be handed, such as a pointer.
    is_not_data: bool,
}

impl Error {
    /// Where the reader stopped.
    pub fn location(&self) -> &Location {
        &self.0.location
    }

    /// This refusal, as seen from a place that uses the refused thing.
    pub(crate) fn seen_from(&self, location: &Location, cause: String) -> Self {
        let origin = Some(self.0.origin.as_ref().unwrap_or(self).clone());
        Self(Arc::new(Details { location: location.clone(), cause, origin, ..*self.0 }))
    }

    pub(crate) fn is_not_data(&self) -> bool {
        self.0.is_not_data
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.0.location, self.0.cause)?;
        self.0.origin.iter().try_for_each(|origin| write!(f, ": {origin}"))
    }
}

impl std::error::Error for Error {}
