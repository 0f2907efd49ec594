//! The tensors of a call, by the names that a description uses, and whether the cores cover them.

use std::collections::BTreeMap;

use super::cover::{Claim, search};
use super::{Access, CoreUse, FindingKind, Report, Touch};
use crate::lookup::unknown;
use crate::signature::{Output, Signature};
use crate::{Error, OperandDesc, Result, TensorDesc};

pub(super) fn label(name: &str, instance: usize) -> String {
    if instance == 0 { name.to_owned() } else { format!("{name}[{instance}]") }
}

/// An input or an output.
pub(super) struct Named<'a> {
    pub(super) name: &'static str,
    /// None if the call leaves it out, and several if it is dynamic.
    pub(super) tensors: &'a [TensorDesc],
    /// For an output, whether the kernel writes it.
    pub(super) written: Option<bool>,
}

impl<'a> Named<'a> {
    pub(super) fn instance(&self, instance: usize) -> Result<&'a TensorDesc> {
        self.tensors.get(instance).ok_or_else(|| {
            let label = label(self.name, instance);
            Error::refused(&[], format_args!("uses {label}, but the call has none"))
        })
    }
}

pub(crate) struct Tensors<'a> {
    pub(super) signature: &'static Signature,
    all: Vec<Named<'a>>,
}

/// A touch, and the index of its core.
type Made<'a> = (usize, &'a Touch);

impl<'a> Tensors<'a> {
    pub(crate) fn new(
        signature: &'static Signature,
        inputs: &'a [OperandDesc],
        outputs: &'a [Output],
    ) -> Self {
        let inputs = signature.inputs.iter().enumerate().map(|(index, param)| {
            let tensors = inputs.get(index).map_or(&[][..], Vec::as_slice);
            Named { name: param.name, tensors, written: None }
        });
        let outputs = signature.outputs.iter().zip(outputs).map(|(param, output)| Named {
            name: param.name,
            tensors: &output.tensors,
            written: Some(output.written),
        });
        Self { signature, all: inputs.chain(outputs).collect() }
    }

    pub(super) fn named(&self, name: &str) -> Result<&Named<'a>> {
        self.all.iter().find(|named| named.name == name).ok_or_else(|| {
            Error::refused(&[], unknown("tensor", name, self.all.iter().map(|named| named.name)))
        })
    }

    /// For a plan that skips its launch: no output may be waiting for the kernel.
    pub(crate) fn check_nothing_is_due(&self, report: &mut Report) {
        for named in self.all.iter().filter(|named| named.written == Some(true)) {
            if let Some(instance) = named.tensors.iter().position(|it| !it.shape.contains(&0)) {
                let label = label(named.name, instance);
                let message = format!("the plan skips the launch, but {label} is not empty");
                report.add(FindingKind::Gap, None, message);
            }
        }
    }

    /// `is_cleared` says whether the host zeroes the outputs before the launch.
    pub(crate) fn check_cover(&self, cores: &[CoreUse], is_cleared: bool, report: &mut Report) {
        for named in &self.all {
            let mut by_instance = vec![Vec::new(); named.tensors.len()];
            let mut is_scattered = false;
            for (index, core) in cores.iter().enumerate() {
                for touch in core.touches.iter().filter(|touch| touch.tensor == named.name) {
                    is_scattered |= touch.access == Access::Scatter;
                    by_instance[touch.region.instance].push((index, touch));
                }
            }
            for (instance, (desc, touches)) in named.tensors.iter().zip(by_instance).enumerate() {
                let elements = desc.shape.iter().product();
                let mut tensor = Covered { name: named.name, instance, elements, touches, report };
                let must_write = named.written == Some(true) || tensor.has(Access::Write);
                let is_partial = is_scattered || tensor.has(Access::Update);
                if let Err(error) = tensor.check(must_write && !is_partial, is_cleared) {
                    let label = label(named.name, instance);
                    report.add(FindingKind::Kernel, None, format_args!("{label}: {error}"));
                }
            }
        }
    }
}

/// One tensor, and all that the cores do with it.
struct Covered<'a> {
    name: &'static str,
    instance: usize,
    elements: i64,
    touches: Vec<Made<'a>>,
    report: &'a mut Report,
}

/// Which elements of a tensor the touches must leave out or share.
#[derive(Clone, Copy)]
struct Rule {
    /// What to say of a gap, if there must be none.
    gap: Option<&'static str>,
    overlap: Overlap,
}

#[derive(Clone, Copy, PartialEq)]
enum Overlap {
    Allowed,
    WithinACore,
    Never,
}

impl<'a> Covered<'a> {
    fn check(&mut self, must_fill: bool, is_cleared: bool) -> Result<()> {
        let (writes, has_adds) = (self.of(&[Access::Write, Access::Update]), self.has(Access::Add));
        if !has_adds {
            self.once_between_barriers(&writes, must_fill.then_some("writes"), Overlap::Never)?;
        } else {
            let gap = (must_fill && !is_cleared).then_some("clears, for the adds,");
            self.once_between_barriers(&writes, gap, Overlap::Never)?;
            let all = self.of(&[Access::Write, Access::Update, Access::Add]);
            self.once_between_barriers(&all, must_fill.then_some("writes"), Overlap::WithinACore)?;
        }
        let reduced = self.of(&[Access::Reduce]);
        let gap = self.has(Access::Reduce).then_some("reduces");
        self.once_between_barriers(&reduced, gap, Overlap::Never)
    }

    fn has(&self, access: Access) -> bool {
        self.touches.iter().any(|(_, touch)| touch.access == access)
    }

    fn of(&self, accesses: &[Access]) -> Vec<Made<'a>> {
        self.touches.iter().filter(|(_, touch)| accesses.contains(&touch.access)).copied().collect()
    }

    /// A barrier orders what is before it and what is after it, so the two may overlap.
    fn once_between_barriers(
        &mut self,
        touches: &[Made<'_>],
        gap: Option<&'static str>,
        overlap: Overlap,
    ) -> Result<()> {
        if touches.is_sorted_by(|a, b| a.1.barriers == b.1.barriers) {
            return self.apply(Rule { gap, overlap }, touches);
        }
        let mut phases = BTreeMap::<_, Vec<_>>::new();
        touches.iter().for_each(|&made| phases.entry(made.1.barriers).or_default().push(made));
        phases.values().try_for_each(|phase| self.apply(Rule { gap: None, overlap }, phase))?;
        self.apply(Rule { gap, overlap: Overlap::Allowed }, touches)
    }

    /// Reports the first element that breaks the rule.
    fn apply(&mut self, rule: Rule, touches: &[Made<'_>]) -> Result<()> {
        let claims =
            Vec::from_iter(touches.iter().enumerate().map(|(index, &(core, touch))| Claim {
                owner: match rule.overlap {
                    Overlap::Allowed => 0,
                    Overlap::WithinACore => core,
                    Overlap::Never => index,
                },
                shared: touch.access == Access::Add,
                region: &touch.region,
            }));
        let found = search(self.elements, &claims, |found| {
            found.overlap.is_some() || (found.gap.is_some() && rule.gap.is_some())
        })?;
        let label = || label(self.name, self.instance);
        if let Some((region, indexes)) = found.overlap {
            let [(other, first), (core, second)] = indexes.map(|index| touches[index]);
            let (first, second, label) = (first.access.verb(), second.access.verb(), label());
            let message = format!("{second} {region} of {label}, which core {other} {first} too");
            self.report.add(FindingKind::Overlap, Some(core as i64), message);
        } else if let Some(((region, neighbour), verb)) = found.gap.zip(rule.gap) {
            let place =
                neighbour.map(|index| format!(", next to the part of core {}", touches[index].0));
            let message =
                format!("no core {verb} {region} of {}{}", label(), place.unwrap_or_default());
            self.report.add(FindingKind::Gap, None, message);
        }
        Ok(())
    }
}
