//! Gaps and overlaps in what the cores wrote.
//!
//! They are looked for in bytes, since a kernel may copy a tensor as any type. A core may write
//! bytes twice, and so may cores that a barrier parts, or that write atomically.

use std::collections::BTreeMap;

use tiling_core::verify::{Access, FindingKind, Region, Touch, cover};

use super::events::Writes;
use super::judge::Judge;
use super::tensors::Tensor;

impl Judge<'_> {
    /// `all` has the writes to each tensor.
    pub(super) fn check_writes(&mut self, all: &[Vec<Writes>]) {
        let wrote_any = all.iter().any(|writes| !writes.is_empty());
        for (tensor, writes) in self.tensors.all.iter().zip(all) {
            let regions: Vec<(&Writes, Region)> = writes
                .iter()
                .flat_map(|by| by.extents.iter().map(move |&extent| (by, region(extent))))
                .collect();
            writes.iter().for_each(|by| self.record(tensor, by));
            let checked = self
                .check_overlap(tensor, &regions)
                .and_then(|()| self.check_gap(tensor, &regions, wrote_any));
            if let Err(error) = checked {
                let message = format!("the writes to {}: {error}", tensor.label());
                self.verdict.report.add(FindingKind::Unsupported, None, message);
            }
        }
    }

    fn record(&mut self, tensor: &Tensor<'_>, by: &Writes) {
        match tensor.output {
            None => self.add(
                FindingKind::Warning,
                &by.at,
                format_args!("writes the input {}", tensor.label()),
            ),
            Some(output) if output.written == Some(false) => {
                let message = format!(
                    "writes {}, which is declared not `written` in this call",
                    tensor.label()
                );
                self.add(FindingKind::Bounds, &by.at, message);
            }
            Some(_) => {}
        }
        let access = if by.atomic { Access::Add } else { Access::Write };
        for &[start, bytes, count, pitch] in &by.extents {
            let (first, pitch) =
                (tensor.elements_in(start..start + bytes), tensor.elements_in(0..pitch).end);
            // The last byte may have room for more than the tensor's last element.
            let length = first.end.min(tensor.elements) - first.start;
            let elements = region([first.start, length, count, pitch.max(length)])
                .of_instance(tensor.instance.unwrap_or(0));
            let mut touch = Touch::new(tensor.name, access, elements);
            touch.barriers = by.phase;
            self.core(&by.at).touches.push(touch);
        }
    }

    fn check_overlap(
        &mut self,
        tensor: &Tensor<'_>,
        regions: &[(&Writes, Region)],
    ) -> tiling_core::Result<()> {
        if tensor.may_have_overlaps {
            return Ok(());
        }
        let mut phases = BTreeMap::<u32, Vec<&(&Writes, Region)>>::new();
        regions
            .iter()
            .filter(|(by, _)| !by.atomic)
            .for_each(|it| phases.entry(it.0.phase).or_default().push(it));
        for together in phases.values() {
            let owner = |by: &Writes| 2 * by.at.core as usize + usize::from(by.at.cube);
            let owned = Vec::from_iter(together.iter().map(|(by, region)| (owner(by), region)));
            if let Some((shared, indices)) = cover(tensor.bytes, &owned)?.overlap {
                let [first, second] = indices.map(|index| &together[index].0.at);
                let (other, line) =
                    (first.core, self.build.places.name(&first.site).unwrap_or_default());
                let message = format!(
                    "writes {}, which core {other} writes too, at {line}",
                    part(tensor, &shared)
                );
                self.add(FindingKind::Overlap, second, message);
            }
        }
        Ok(())
    }

    fn check_gap(
        &mut self,
        tensor: &Tensor<'_>,
        regions: &[(&Writes, Region)],
        wrote_any: bool,
    ) -> tiling_core::Result<()> {
        let Some(output) = tensor.output.filter(|output| output.written != Some(false)) else {
            return Ok(());
        };
        if tensor.may_have_gaps || !self.verdict.complete {
            return Ok(());
        }
        let owned = Vec::from_iter(regions.iter().map(|(_, region)| (0, region)));
        let Some((gap, neighbour)) = cover(tensor.bytes, &owned)?.gap else { return Ok(()) };
        let gap = part(tensor, &gap);
        // An `OpDef` does not say which outputs a call leaves alone.
        let is_unused = regions.is_empty()
            && output.written.is_none()
            && wrote_any
            && tensor.instance.is_none();
        // What is updated in place at places that values choose is seldom updated whole.
        let has_values = self.tensors.all.iter().any(|tensor| tensor.desc.value.is_some());
        let is_scattered = tensor.is_input
            && (has_values || self.verdict.guess.as_ref().is_some_and(|it| it.is_integer));
        let kind = if is_unused || is_scattered { FindingKind::Warning } else { FindingKind::Gap };
        let advice = if tensor.is_input {
            "; if they are to keep their values, say so with --partial"
        } else {
            ""
        };
        match neighbour.or((!regions.is_empty()).then_some(0)) {
            Some(index) => self.add(
                kind,
                &regions[index].0.at,
                format_args!("no core writes {gap}, next to what this line writes{advice}"),
            ),
            None => self.verdict.report.add(kind, None, format_args!("no core writes {gap}")),
        }
        Ok(())
    }
}

fn region([start, length, count, pitch]: [i64; 4]) -> Region {
    if count == 1 {
        (start..start + length).into()
    } else {
        Region::strided(start, length, pitch, count)
    }
}

/// The first run of some bytes, in elements.
fn part(tensor: &Tensor<'_>, bytes: &Region) -> String {
    let elements = tensor.elements_in(bytes.runs().next().unwrap_or_default());
    format!(
        "elements {:?} of {}",
        elements.start..elements.end.min(tensor.elements),
        tensor.label()
    )
}
