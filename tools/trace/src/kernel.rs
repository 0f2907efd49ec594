//! A kernel's source, and the checks that are made with it.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tiling_core::op::{Launch, Strategy};
use tiling_core::verify::{self, Access, Finding, FindingKind, Report, Stage};
use tiling_core::{Call, Platform};

use crate::build::{self, Builder, Options};
use crate::{Invocation, Result, run};

/// The source of an Ascend C kernel.
///
/// It is built on first use for each SoC architecture, set of dtypes and template instance, with
/// `$CXX`, else `clang++`, else `c++`. Builds are kept in `$TILING_CACHE`, by default the folder
/// `tiling` of the user's cache. Keep one `Kernel` for many calls: it looks at the files only once.
#[derive(Debug)]
pub struct Kernel {
    options: Options,
    partial: Vec<String>,
    builder: Mutex<Builder>,
}

impl Kernel {
    /// The kernel whose entry is in this file.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        let options = Options { file: file.into(), ..Options::default() };
        Self { options, partial: Vec::new(), builder: Mutex::default() }
    }

    /// Searches this folder for includes.
    #[must_use]
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.include_dirs.push(folder.into());
        self
    }

    /// Reads this file before the kernel.
    #[must_use]
    pub fn force_include(mut self, file: impl Into<PathBuf>) -> Self {
        self.options.forced_includes.push(file.into());
        self
    }

    /// Defines a macro, given as `NAME` or `NAME=VALUE`. It wins over one that is worked out.
    #[must_use]
    pub fn define(mut self, definition: &str) -> Self {
        self.options.macros.push(format!("-D{definition}"));
        self
    }

    /// Leaves a macro undefined.
    #[must_use]
    pub fn undefine(mut self, name: &str) -> Self {
        self.options.macros.push(format!("-U{name}"));
        self
    }

    /// Builds with this compiler, in place of `$CXX`.
    #[must_use]
    pub fn compiler(mut self, command: impl Into<String>) -> Self {
        self.options.compiler = Some(command.into());
        self
    }

    /// Names the entry. The default is the operator in snake case, or else the file's only entry.
    #[must_use]
    pub fn entry(mut self, name: impl Into<String>) -> Self {
        self.options.entry = Some(name.into());
        self
    }

    /// Looks in this folder for the `BEGIN_TILING_DATA_DEF` structs of an operator that has no Rust
    /// struct. The default is the `op_host` beside the kernel's `op_kernel`.
    #[must_use]
    pub fn host_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.host_dirs.push(folder.into());
        self
    }

    /// Says that the kernel writes only a part of this output, so that a gap in it is no finding.
    #[must_use]
    pub fn partial(mut self, output: impl Into<String>) -> Self {
        self.partial.push(output.into());
        self
    }

    /// Whether kernels for this SoC can be traced: those of Ascend 910B, 910_93 and 950 can.
    pub fn traces(platform: &Platform) -> bool {
        build::arch_macros(platform).is_some()
    }

    /// Finds the files and the compiler, and builds what all kernels share. A trace does so itself;
    /// this gives the errors sooner.
    ///
    /// # Errors
    ///
    /// If the kernel cannot be set up.
    pub fn prepare(&self) -> Result<()> {
        self.builder().prepare(&self.options)
    }

    /// Plans the call and traces the plan. If the operator describes its kernel, the description
    /// is checked too, and must agree with the trace.
    ///
    /// # Errors
    ///
    /// If the operator refuses the call, or the kernel cannot be set up.
    pub fn verify(&self, call: &Call) -> Result<Report> {
        let plan = call.plan()?;
        self.check(call, Some(plan.strategy), &plan.launch, &plan.data, call.verify()?)
    }

    /// As [`verify`](Self::verify), for a plan that came from anywhere.
    ///
    /// # Errors
    ///
    /// If the call breaks the operator's declaration, or the kernel cannot be set up.
    pub fn verify_plan(&self, call: &Call, launch: &Launch, data: &[u8]) -> Result<Report> {
        self.check(call, None, launch, data, verify::verify(call, launch, data)?)
    }

    /// Traces a launch of an operator that need not be written in Rust.
    ///
    /// # Errors
    ///
    /// If the kernel cannot be set up.
    pub fn trace(&self, invocation: &Invocation<'_>) -> Result<Report> {
        self.trace_with(invocation, &Report::default())
    }

    fn builder(&self) -> MutexGuard<'_, Builder> {
        self.builder.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `described` says which gaps and overlaps the kernel is meant to have.
    fn trace_with(&self, invocation: &Invocation<'_>, described: &Report) -> Result<Report> {
        let tensors = |accesses: &'static [Access]| {
            let touches = described.cores.iter().flat_map(|core| &core.touches);
            touches.filter(|touch| accesses.contains(&touch.access)).map(|touch| touch.tensor)
        };
        let mut allowed = run::Allowed {
            gaps: tensors(&[Access::Update, Access::Scatter]).collect(),
            overlaps: tensors(&[Access::Rewrite]).collect(),
        };
        allowed.gaps.extend(self.partial.iter().map(String::as_str));

        let built = self.builder().build(&self.options, invocation)?;
        match built {
            Ok(build) => run::trace(&build, invocation, &allowed),
            Err(unbuilt) => {
                let mut report = Report::default();
                report.add(unbuilt.kind, None, unbuilt.message);
                Ok(report)
            }
        }
    }

    fn check(
        &self,
        call: &Call,
        strategy: Option<Strategy>,
        launch: &Launch,
        data: &[u8],
        described: Report,
    ) -> Result<Report> {
        let mut report =
            self.trace_with(&Invocation::of(call, strategy, launch, data)?, &described)?;

        let is_described = !described.cores.is_empty();
        let differences = if report.is_ok() && described.is_ok() {
            differences(&described, report.clone())
        } else {
            Vec::new()
        };
        let traced: Vec<FindingKind> = report.faults().map(|fault| fault.kind).collect();
        for finding in described.findings {
            // Without a description, the only warning is that there is none.
            let is_news = match finding.kind {
                FindingKind::Warning => is_described,
                kind => !traced.contains(&kind),
            };
            if is_news {
                report.add(finding.kind, finding.core, finding.message);
            }
        }
        report.findings.extend(differences);
        Ok(report)
    }
}

/// A kernel that takes all of UB and lays it out itself may use less than is described, not more.
fn differences(described: &Report, mut traced: Report) -> Vec<Finding> {
    for (described, traced) in described.cores.iter().zip(&mut traced.cores) {
        let peak = described.stages.iter().map(Stage::bytes).max().unwrap_or(0);
        let is_within = |stage: &Stage| stage.name == run::ALL_OF_UB && stage.bytes() <= peak;
        if traced.stages.first().is_some_and(is_within) && traced.stages.iter().all(is_within) {
            traced.stages.clone_from(&described.stages);
        }
    }
    described.compare(&traced)
}
