//! One fault or warning of a report.

use std::fmt::{self, Display};

/// One fault or warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What was checked.
    pub kind: FindingKind,
    /// The core, if it is one core's doing.
    pub core: Option<i64>,
    /// The region or buffer, and the numbers.
    pub message: String,
}

impl Finding {
    /// The words of the message that have no digit. Warnings that share them are of one kind.
    pub(crate) fn gist(&self) -> impl Iterator<Item = &str> {
        self.message.split(' ').filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
    }
}

/// The kinds of [`Finding`]. All but `Warning` mean that the plan is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// No kernel has the key.
    Key,
    /// The SoC cannot run that many blocks.
    BlockDim,
    /// The bytes are not the struct.
    Data,
    /// The kernel cannot work with these fields: it would divide by zero, for example.
    Kernel,
    /// A region is outside its tensor.
    Bounds,
    /// Some elements are covered by no core.
    Gap,
    /// Some elements are covered twice.
    Overlap,
    /// A core's buffers do not fit.
    Ub,
    /// The workspace is too small.
    Workspace,
    /// Something to know that does not fail the plan.
    Warning,
    /// A copy of whole blocks loses part of one, or an address in UB is not that of a block.
    Alignment,
    /// A core uses more of a buffer than it has.
    Buffer,
    /// A value does not fit the kernel's integer.
    Wrap,
    /// A core never reaches a barrier, or the plan lacks the schedule mode for one.
    Barrier,
    /// A field contradicts an attr or a dim of the call.
    Field,
    /// A traced kernel crashes.
    Crash,
    /// A traced kernel does not end.
    Hang,
    /// A traced kernel does something that the trace cannot follow.
    Unsupported,
    /// The description and the trace disagree.
    Description,
}

impl FindingKind {
    /// A stable name, such as `block_dim`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::BlockDim => "block_dim",
            Self::Data => "data",
            Self::Kernel => "kernel",
            Self::Bounds => "bounds",
            Self::Gap => "gap",
            Self::Overlap => "overlap",
            Self::Ub => "ub",
            Self::Workspace => "workspace",
            Self::Warning => "warning",
            Self::Alignment => "alignment",
            Self::Buffer => "buffer",
            Self::Wrap => "wrap",
            Self::Barrier => "barrier",
            Self::Field => "field",
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Unsupported => "unsupported",
            Self::Description => "description",
        }
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.kind.name())?;
        if let Some(core) = self.core {
            write!(f, "core {core}: ")?;
        }
        f.write_str(&self.message)
    }
}
