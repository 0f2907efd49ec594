//! Whether a description says what a trace of the real kernel shows.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::cover::shown;
use super::tensors::label;
use super::walk::{Step, walk};
use super::{Access, CoreUse, Finding, FindingKind, Region, Report, Stage};
use crate::Result;

const SIDES: [&str; 2] = ["the description", "the kernel"];

impl Report {
    /// Where this report, which is a description's, differs from the `trace` of the real kernel on
    /// the same plan. Each core must write the same elements, reach as many barriers, and need as
    /// much UB at its peak. A tensor that the description [scatters](super::Core::scatter) into is
    /// left out. The regions of both must count elements.
    pub fn compare(&self, trace: &Self) -> Vec<Finding> {
        let mut differences = Self::default();
        for (index, (described, traced)) in (0..).zip(self.cores.iter().zip(&trace.cores)) {
            for message in of_core([described, traced]) {
                differences.add(FindingKind::Description, Some(index), message);
            }
        }
        differences.findings
    }
}

fn of_core(cores: [&CoreUse; 2]) -> Vec<String> {
    let mut writes = BTreeMap::<_, Vec<_>>::new();
    for (side, core) in cores.into_iter().enumerate() {
        for touch in core.touches.iter().filter(|touch| touch.access.changes()) {
            let tensor = (touch.tensor, touch.region.instance);
            writes.entry(tensor).or_default().push((side, &touch.region));
        }
    }
    for touch in cores[0].touches.iter().filter(|touch| touch.access == Access::Scatter) {
        writes.retain(|&(tensor, _), _| tensor != touch.tensor);
    }
    let mut messages =
        Vec::from_iter(writes.into_iter().filter_map(|((name, instance), regions)| {
            let tensor = label(name, instance);
            Some(match on_one_side(&regions).transpose()? {
                Ok((region, side)) => {
                    format!(
                        "{} writes {region} of {tensor}, but {} does not",
                        SIDES[side],
                        SIDES[1 - side]
                    )
                }
                Err(error) => format!("the writes of {tensor} cannot be compared: {error}"),
            })
        }));

    let peak = |core: &CoreUse| core.stages.iter().map(Stage::bytes).max().unwrap_or(0);
    let [described, traced] = cores.map(peak);
    // A description may leave out the buffers of a core that has no work.
    if described != traced && (described > 0 || cores[1].elements_written() > 0) {
        messages.push(format!(
            "the description holds {described} bytes of UB, but the kernel {traced}"
        ));
    }
    let [described, traced] = cores.map(|core| core.barriers);
    if described != traced {
        messages
            .push(format!("the description reaches {described} barriers, but the kernel {traced}"));
    }
    messages
}

/// The first elements that are in the regions of only one of two sides, and that side.
fn on_one_side(sided: &[(usize, &Region)]) -> Result<Option<(Region, usize)>> {
    let regions = || sided.iter().map(|&(_, region)| region);
    let elements = regions().map(|region| region.extent().end).max().unwrap_or(0);
    let (mut reach, mut found) = ([0; 2], None);
    walk(elements, regions(), |step| {
        match step {
            Step::Run(run, index) => reach[sided[index].0] = run.end.max(reach[sided[index].0]),
            Step::Pass(passed) => {
                let [first, second] = reach.map(|end: i64| end.clamp(passed.start, passed.end));
                if first != second {
                    let region = shown(first.min(second)..first.max(second), regions());
                    found = Some((region, usize::from(second > first)));
                    return ControlFlow::Break(());
                }
            }
        }
        ControlFlow::Continue(())
    })?;
    Ok(found)
}
