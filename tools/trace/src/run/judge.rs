//! From the runner's events to a report.

use std::fmt::Display;

use tiling_core::split::Buffer;
use tiling_core::verify::{CoreUse, FindingKind, Report, Stage};

use super::events::{At, Event, Weight, Writes};
use super::tensors::{Tensors, interned};
use crate::build::Build;
use crate::{Invocation, Result};

/// The kinds that the runner names.
const KINDS: &[FindingKind] = {
    use FindingKind::*;
    &[
        Alignment,
        Barrier,
        Bounds,
        Buffer,
        Crash,
        Data,
        Hang,
        Kernel,
        Key,
        Ub,
        Unsupported,
        Workspace,
        Wrap,
    ]
};

/// The name of a stage that takes UB as one buffer, or places its tensors itself. Its bytes are those that the kernel uses.
pub(crate) const ALL_OF_UB: &str = "the part of UB that is used";

/// One run.
#[derive(Default)]
pub(super) struct Verdict {
    pub(super) report: Report,
    /// Whether every core ran to its end.
    pub(super) complete: bool,
    pub(super) guess: Option<Guess>,
}

/// Where a value was first made up.
pub(super) struct Guess {
    pub(super) core: i64,
    pub(super) place: String,
    pub(super) is_integer: bool,
}

pub(super) struct Judge<'a> {
    pub(super) build: &'a Build,
    invocation: &'a Invocation<'a>,
    pub(super) tensors: &'a Tensors<'a>,
    pub(super) verdict: Verdict,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        build: &'a Build,
        invocation: &'a Invocation<'a>,
        tensors: &'a Tensors<'a>,
    ) -> Self {
        Self { build, invocation, tensors, verdict: Verdict::default() }
    }

    pub(super) fn judge(mut self, events: Vec<Event>) -> Result<Verdict> {
        self.build.places.learn(events.iter().flat_map(Event::sites).flatten().copied())?;
        let mut writes = Vec::from_iter(self.tensors.all.iter().map(|_| Vec::<Writes>::new()));
        let (mut suspects, mut barrier) = (Vec::new(), None);
        for event in events {
            match event {
                Event::Finding { at, weight, kind, other, message } => {
                    let other = self
                        .build
                        .places
                        .name(&other)
                        .unwrap_or_else(|| "an unknown line".to_owned());
                    let message = message.replace("{}", &other);
                    let kind = KINDS
                        .iter()
                        .find(|known| known.name() == kind)
                        .map_or(FindingKind::Kernel, |&it| it);
                    match weight {
                        Weight::Fault => self.add(kind, &at, message),
                        Weight::Suspect => suspects.push((kind, at, message)),
                        Weight::Warning => self.add(FindingKind::Warning, &at, message),
                    }
                }
                Event::Outside { at, tensor, write, start, end } => {
                    let (tensor, verb) =
                        (&self.tensors.all[tensor], if write { "writes" } else { "reads" });
                    let (elements, label, count) =
                        (tensor.elements_in(start..end), tensor.label(), tensor.elements);
                    self.add(
                        FindingKind::Bounds,
                        &at,
                        format_args!("{verb} elements {elements:?} of {label}, which has {count}"),
                    );
                }
                Event::Guess { at, integer } if integer || self.verdict.guess.is_none() => {
                    self.verdict.guess =
                        Some(Guess { core: at.core, place: self.place(&at), is_integer: integer });
                }
                Event::Guess { .. } => {}
                Event::Writes(written) => writes[written.tensor].push(written),
                Event::Stage { at, reach, buffers } => {
                    let name =
                        |site: &[_]| interned(&self.build.places.name(site).unwrap_or_default());
                    let buffers = buffers.iter().map(|(bytes, copies, site)| {
                        Buffer::new(name(site), *bytes).times(*copies)
                    });
                    // A footprint is in whole blocks, which an overridden UB need not be.
                    let whole_ub = Buffer::new("", self.invocation.platform.ub_size).footprint();
                    let stage = match Vec::from_iter(buffers)[..] {
                        [all] if all.footprint() == whole_ub => {
                            Stage::new(ALL_OF_UB, [Buffer::new(all.name, reach)])
                        }
                        ref each => Stage::new("", each.iter().copied()),
                    };
                    self.core(&at).stages.push(stage);
                }
                Event::Core { at, barriers, workspace } => {
                    let core = self.core(&at);
                    (core.barriers, core.workspace) =
                        (barriers.max(core.barriers), workspace.max(core.workspace));
                }
                Event::Barrier { at } => barrier = Some(at),
                Event::End { complete } => self.verdict.complete = complete,
            }
        }
        // Cores end in any order once they wait for each other.
        writes.iter_mut().for_each(|writes| writes.sort_by_key(|by| by.at.core));
        self.check_writes(&writes);
        self.check_blocks(barrier.as_ref());

        let is_cause =
            |kind| !matches!(kind, FindingKind::Key | FindingKind::Ub | FindingKind::Unsupported);
        let has_effect = self.verdict.report.faults().any(|fault| is_cause(fault.kind));
        for (kind, at, message) in suspects {
            self.add(if has_effect { kind } else { FindingKind::Warning }, &at, message);
        }
        Ok(self.verdict)
    }

    /// What is wrong with the block dim or the schedule mode is so because of `barrier`, if there is one.
    fn check_blocks(&mut self, barrier: Option<&At>) {
        let Invocation { platform, launch, .. } = self.invocation;
        let mut blocks = Report::default();
        blocks.cores = std::mem::take(&mut self.verdict.report.cores);
        blocks.check_blocks(platform, launch, self.build.cores.core_type());
        self.verdict.report.cores = blocks.cores;
        for finding in blocks.findings {
            match barrier {
                Some(at) if finding.kind == FindingKind::Barrier => {
                    self.add(finding.kind, at, finding.message)
                }
                _ => self.verdict.report.add(finding.kind, finding.core, finding.message),
            }
        }
    }

    pub(super) fn add(&mut self, kind: FindingKind, at: &At, message: impl Display) {
        let place = self.place(at);
        self.verdict.report.add(kind, Some(at.core), format_args!("{place}{message}"));
    }

    /// What goes between the core's number and the message.
    fn place(&self, at: &At) -> String {
        let line = self.build.places.name(&at.site).map(|line| line + ": ").unwrap_or_default();
        if at.cube && self.build.cores.vector > 0 { line + "on its cube core: " } else { line }
    }

    pub(super) fn core(&mut self, at: &At) -> &mut CoreUse {
        let (cores, index) = (&mut self.verdict.report.cores, at.core as usize);
        cores.resize_with(cores.len().max(index + 1), CoreUse::default);
        &mut cores[index]
    }
}
