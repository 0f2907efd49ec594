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

impl Failure {
    fn new(kind: ErrorKind, message: String) -> Box<Self> {
        Box::new(Self { kind, culprits: Vec::new(), message, remedy: None })
    }
}

/// What the first culprit would have to be. A sweep uses it to mend the calls that it makes up.
#[derive(Clone, Debug)]
pub(crate) enum Remedy {
    /// One for each of its tensors.
    Shapes(Vec<Vec<i64>>),
    DTypes(Vec<DType>),
    /// The number of its tensors.
    Count(usize),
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
    #[inline(always)]
    pub fn refused(culprits: &[&str], message: impl Display) -> Self {
        cold(move || Self::failed(ErrorKind::Refused, &message).blame(culprits))
    }

    #[cold]
    pub(crate) fn bug(message: impl Display) -> Self {
        Self::failed(ErrorKind::Bug, &message)
    }

    fn failed(kind: ErrorKind, message: &dyn Display) -> Self {
        Self(Repr::Failed(Failure::new(kind, message.to_string())))
    }

    /// This error with other culprits.
    #[must_use]
    pub fn blame(mut self, culprits: &[&str]) -> Self {
        if let Repr::Failed(failure) = &mut self.0 {
            failure.culprits = culprits.iter().map(|&name| name.to_owned()).collect();
        }
        self
    }

    pub(crate) fn with_remedy(mut self, remedy: Remedy) -> Self {
        if let Repr::Failed(failure) = &mut self.0 {
            failure.remedy = Some(remedy);
        }
        self
    }

    /// Says which tensor of a list it is about.
    pub(crate) fn in_list(mut self, index: usize) -> Self {
        cold(move || {
            if let Repr::Failed(failure) = &mut self.0 {
                failure.message.insert_str(0, &format!("tensor {index}: "));
            }
            self
        })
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
    fn from(error: KeyError) -> Self {
        cold(move || Self::bug(error))
    }
}

impl From<ReadError> for Error {
    #[cold]
    fn from(error: ReadError) -> Self {
        Self::refused(&[], error)
    }
}

#[doc(hidden)]
pub const fn declined(reason: &'static &'static str) -> Error {
    Error(Repr::Declined(reason))
}

/// Builds an error out of line, so that a check costs the plan's path only its comparison.
///
/// Only the box comes from the call. Were the whole `Error` to, the optimiser could not tell it from
/// the `Ok` that shares its tag, and would take each failed check to rejoin the plan's path.
#[inline(always)]
pub fn cold(make: impl FnOnce() -> Error) -> Error {
    #[cold]
    #[inline(never)]
    fn boxed(make: impl FnOnce() -> Error) -> Box<Failure> {
        match make().0 {
            Repr::Failed(failure) => failure,
            Repr::Declined(reason) => Failure::new(ErrorKind::Declined, reason.to_string()),
        }
    }
    Error(Repr::Failed(boxed(make)))
}

/// Returns a refusal that blames the inputs, outputs or attrs in brackets, or `platform`.
///
/// Say what the value is and what is allowed. The message is built in a `move` closure, off the
/// plan's path, so give it a reference to any value that is still borrowed.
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
    ($($other:tt)*) => {
        ::core::compile_error!("expected the names of the arguments to blame and then a message: `[x], \"is {x}, but must be ...\"`")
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
    ($($other:tt)*) => {
        ::core::compile_error!("expected one string literal: a later strategy may still plan the call, so nothing is formatted")
    };
}

#[doc(hidden)]
pub fn unraw(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}
