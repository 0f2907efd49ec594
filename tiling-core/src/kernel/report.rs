//! What verification found, and what each core does.

use std::fmt::{self, Display};

use super::{Finding, FindingKind, Region};
use crate::split::Buffer;

/// A wrong plan is often wrong on every core. This many findings of a kind tell the story.
const PER_KIND: usize = 3;

/// Warnings are of as many kinds as a description has messages.
const MAX_WARNINGS: usize = 30;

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
    /// The barriers that it reaches.
    pub barriers: u32,
    /// Whether it takes the user's part of the workspace at all, be it of no bytes.
    pub(crate) takes_workspace: bool,
    /// The bytes of UB that it needs beyond the buffers of any stage.
    pub(crate) kept_free: i64,
}

impl CoreUse {
    /// The elements that it writes or adds to, in all tensors.
    pub fn elements_written(&self) -> i64 {
        let writes = self.touches.iter().filter(|touch| touch.access.changes());
        writes.map(|touch| touch.region.elements()).fold(0, i64::saturating_add)
    }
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
    /// The barriers that the core has passed by then.
    pub barriers: u32,
}

impl Touch {
    /// A touch before any barrier. `region` must be inside the tensor.
    pub fn new(tensor: &'static str, access: Access, region: Region) -> Self {
        Self { tensor, access, region: region.simplified(), barriers: 0 }
    }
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
    /// Adds to it atomically, as any number of cores may.
    Add,
    /// Writes it, as no other core may, in a tensor whose other elements keep their values.
    Update,
    /// Writes places that only the device knows. The region is empty.
    Scatter,
    /// Writes the values that another core writes there too, as any number of cores may.
    Rewrite,
}

impl Access {
    /// Whether it changes the tensor.
    pub fn changes(self) -> bool {
        !matches!(self, Self::Read | Self::Reduce)
    }

    pub(super) fn verb(self) -> &'static str {
        match self {
            Self::Read => "reads",
            Self::Reduce => "reduces",
            Self::Write | Self::Update | Self::Scatter | Self::Rewrite => "writes",
            Self::Add => "adds to",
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
    /// A stage that holds `buffers`.
    pub fn new(name: &'static str, buffers: impl IntoIterator<Item = Buffer>) -> Self {
        Self { name, buffers: Vec::from_iter(buffers) }
    }

    /// The bytes of UB that the buffers take.
    pub fn bytes(&self) -> i64 {
        self.buffers.iter().map(|buffer| buffer.footprint()).fold(0, i64::saturating_add)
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

    /// Adds a finding, unless the report has its message, or three of its kind. Warnings are of one
    /// kind if they differ only in their numbers.
    pub fn add(&mut self, kind: FindingKind, core: Option<i64>, message: impl Display) {
        let is_warning = kind == FindingKind::Warning;
        let earlier = || self.findings.iter().filter(|finding| finding.kind == kind);
        if earlier().count() >= if is_warning { MAX_WARNINGS } else { PER_KIND } {
            return;
        }
        let finding = Finding { kind, core, message: message.to_string() };
        if earlier().all(|it| it.message != finding.message)
            && earlier().filter(|it| it.gist().eq(finding.gist())).count() < PER_KIND
        {
            self.findings.push(finding);
        }
    }

    pub(crate) fn with(
        mut self,
        kind: FindingKind,
        core: Option<i64>,
        message: impl Display,
    ) -> Self {
        self.add(kind, core, message);
        self
    }
}

/// One finding a line, or `ok`.
impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.findings.iter().map(Finding::to_string).collect();
        if lines.is_empty() { f.write_str("ok") } else { f.write_str(&lines.join("\n")) }
    }
}
