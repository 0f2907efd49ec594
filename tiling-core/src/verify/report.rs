//! What verification found, and what each core does.

use std::fmt::{self, Display};

use super::Region;
use crate::Platform;
use crate::op::Launch;
use crate::split::Buffer;

/// A wrong plan is often wrong on every core. This many findings of a kind tell the story.
const PER_KIND: usize = 3;

/// What verification found, and what each core does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Faults and warnings: the first three of each kind.
    pub findings: Vec<Finding>,
    /// What each core does, as far as the description got.
    pub cores: Vec<CoreUse>,
}

/// What one core does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CoreUse {
    /// The regions that it touches, all of them in bounds.
    pub touches: Vec<Touch>,
    /// Its buffers, for each stage that starts with an empty UB.
    pub stages: Vec<Stage>,
    /// How far into the user workspace it reaches, in bytes.
    pub workspace: i64,
    /// The rows and columns that it takes through UB at once, if the description says.
    pub tile: Option<(i64, i64)>,
}

/// One region that a core touches.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    /// The input or output.
    pub tensor: &'static str,
    /// What the core does there.
    pub access: Access,
    /// Where.
    pub region: Region,
}

/// What a core does with a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Access {
    /// Reads it, as any number of cores may.
    Read,
    /// Adds it into a sum or a maximum, as exactly one core must.
    Reduce,
    /// Writes it, as exactly one core must.
    Write,
}

impl Access {
    pub(super) fn verb(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Reduce => "reduces",
            Self::Write => "writes",
        }
    }
}

/// Buffers that a core holds at the same time.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stage {
    /// The stage's name; empty for a kernel with one.
    pub name: &'static str,
    /// The buffers.
    pub buffers: Vec<Buffer>,
}

impl Stage {
    /// The bytes of UB that the buffers take.
    pub fn bytes(&self) -> i64 {
        self.buffers.iter().map(|buffer| buffer.footprint()).fold(0, i64::saturating_add)
    }
}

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

/// The kinds of [`Finding`]. All but `Warning` mean that the plan is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// No kernel has the key.
    Key,
    /// The SoC does not have that many cores.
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

impl Report {
    /// Whether nothing but warnings was found.
    pub fn is_ok(&self) -> bool {
        self.faults().next().is_none()
    }

    /// The findings that are not warnings.
    pub fn faults(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.kind != FindingKind::Warning)
    }

    pub(super) fn add(&mut self, kind: FindingKind, core: Option<i64>, message: impl Display) {
        let alike = || self.findings.iter().filter(|finding| finding.kind == kind);
        if alike().count() < PER_KIND {
            let finding = Finding { kind, core, message: message.to_string() };
            if !alike().any(|earlier| earlier.message == finding.message) {
                self.findings.push(finding);
            }
        }
    }

    pub(super) fn with(
        mut self,
        kind: FindingKind,
        core: Option<i64>,
        message: impl Display,
    ) -> Self {
        self.add(kind, core, message);
        self
    }

    pub(super) fn check_memory(&mut self, platform: &Platform, launch: &Launch) {
        let (cores, size) = (std::mem::take(&mut self.cores), platform.ub_size);
        let given = launch.workspaces().first().copied().unwrap_or(0);
        for (core, index) in cores.iter().zip(0..) {
            for stage in core.stages.iter().filter(|stage| stage.bytes() > size) {
                let buffers: Vec<String> = stage.buffers.iter().map(Buffer::to_string).collect();
                let (bytes, buffers) = (stage.bytes(), buffers.join(", "));
                let name = if stage.name.is_empty() { "the kernel" } else { stage.name };
                let message =
                    format!("{name} needs {bytes} bytes of UB, but has {size} ({buffers})");
                self.add(FindingKind::Ub, Some(index), message);
            }
            let (user, library) = (core.workspace, platform.lib_workspace);
            if user > 0 && i128::from(user) + i128::from(library) > given.into() {
                let message = format!(
                    "reaches {user} bytes past the {library} of CANN's libraries, but the workspace has {given}"
                );
                self.add(FindingKind::Workspace, Some(index), message);
            }
        }
        self.cores = cores;
    }
}

/// One finding a line, or `ok`.
impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.findings.iter().map(Finding::to_string).collect();
        if lines.is_empty() { f.write_str("ok") } else { f.write_str(&lines.join("\n")) }
    }
}
