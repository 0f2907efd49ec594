//! Why a call has no plan.

use std::fmt::{self, Display};

use crate::DType;
use crate::key::KeyError;
use crate::layout::ReadError;

/// The result of a tiling, and of all that leads to one.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call has no plan: a message, and the inputs, outputs or attrs to blame.
///
/// Tilings make one with [`ensure!`](crate::ensure), [`refuse!`](crate::refuse) or
/// [`decline!`](crate::decline).
#[derive(Clone)]
pub struct Error(Repr);

/// Declining is on the way to a plan, so it must not allocate.
#[derive(Clone)]
enum Repr {
    Declined(&'static &'static str),
    Failed(Box<Failure>),
}

#[derive(Clone)]
struct Failure {
    kind: ErrorKind,
    culprits: Vec<String>,
    message: String,
    remedy: Option<Remedy>,
}

/// What the first culprit would have to be. A sweep uses it to mend the calls that it makes up.
#[derive(Clone, Debug)]
pub(crate) enum Remedy {
    Shape(Vec<i64>),
    DType(DType),
    /// An output that cannot be inferred has to be given.
    Give,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The call is wrong, or beyond what the kernel can do.
    Refused,
    /// One strategy leaves the call to the next. A host never sees this.
    Declined,
    /// The operator is wrong: it panicked, is registered twice, or made a plan that cannot launch.
    Bug,
}

impl Error {
    /// A refusal that blames these inputs, outputs or attrs, or `platform`.
    ///
    /// If a tiling names none, its largest input is blamed.
    #[cold]
    #[inline(never)]
    pub fn refused(culprits: &[&str], message: impl Display) -> Self {
        Self::failed(ErrorKind::Refused, message.to_string()).blame(culprits)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn bug(message: impl Display) -> Self {
        Self::failed(ErrorKind::Bug, message.to_string())
    }

    fn failed(kind: ErrorKind, message: String) -> Self {
        Self(Repr::Failed(Box::new(Failure { kind, culprits: Vec::new(), message, remedy: None })))
    }

    /// This error with other culprits.
    #[must_use]
    pub fn blame(mut self, culprits: &[&str]) -> Self {
        if let Repr::Failed(failure) = &mut self.0 {
            failure.culprits = culprits.iter().map(|&name| name.to_owned()).collect();
        }
        self
    }

    pub(crate) fn with_remedy(mut self, remedy: Option<Remedy>) -> Self {
        if let Repr::Failed(failure) = &mut self.0 {
            failure.remedy = remedy;
        }
        self
    }

    pub(crate) fn remedy(&self) -> Option<&Remedy> {
        self.failure()?.remedy.as_ref()
    }

    fn failure(&self) -> Option<&Failure> {
        match &self.0 {
            Repr::Declined(_) => None,
            Repr::Failed(failure) => Some(failure),
        }
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.failure().map_or(ErrorKind::Declined, |failure| failure.kind)
    }

    /// The names to blame: one, or two where two things disagree.
    pub fn culprits(&self) -> &[String] {
        self.failure().map_or(&[], |failure| &failure.culprits)
    }

    /// What is wrong, without the culprits that `Display` puts before it.
    pub fn message(&self) -> &str {
        match &self.0 {
            Repr::Declined(reason) => reason,
            Repr::Failed(failure) => &failure.message,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.culprits().is_empty() {
            write!(f, "{}: ", self.culprits().join(", "))?;
        }
        f.write_str(self.message())
    }
}

/// As `Display`, since `unwrap` and a test that returns `Err` show this.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<KeyError> for Error {
    #[cold]
    fn from(error: KeyError) -> Self {
        Self::bug(error)
    }
}

impl From<ReadError> for Error {
    #[cold]
    fn from(error: ReadError) -> Self {
        Self::refused(&[], error)
    }
}

#[inline]
#[doc(hidden)]
pub const fn declined(reason: &'static &'static str) -> Error {
    Error(Repr::Declined(reason))
}

/// Builds an error out of line, so that a check costs the plan's path only its comparison.
#[cold]
#[inline(never)]
pub fn cold(make: impl FnOnce() -> Error) -> Error {
    make()
}

/// Returns a refusal that blames the inputs, outputs or attrs in brackets, or `platform`.
///
/// Say what the value is and what is allowed.
///
/// ```
/// # use tiling_core::prelude::*;
/// fn check(groups: i64) -> Result<()> {
///     refuse!([groups], "is {groups}, but must divide 64");
/// }
/// assert_eq!(check(5).unwrap_err().to_string(), "groups: is 5, but must divide 64");
/// ```
#[macro_export]
macro_rules! refuse {
    ([$($culprit:ident),* $(,)?], $($message:tt)+) => {
        return ::core::result::Result::Err($crate::__private::cold(move || {
            let culprits = [$($crate::__private::unraw(::core::stringify!($culprit))),*];
            $crate::Error::refused(&culprits, ::core::format_args!($($message)+))
        }))
    };
}

/// As [`refuse!`](crate::refuse), unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($refusal:tt)+) => {
        // Not `if !`, which clippy objects to for a comparison of floats.
        match $condition {
            true => {}
            false => $crate::refuse!($($refusal)+),
        }
    };
}

/// Leaves the call to the operator's next strategy. The reason is shown if all decline.
#[macro_export]
macro_rules! decline {
    ($reason:literal $(,)?) => {
        return ::core::result::Result::Err($crate::__private::declined(&$reason))
    };
}

#[doc(hidden)]
pub fn unraw(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}
