//! Pictures of a plan: what each core does, and how full its UB is.

mod canvas;
mod map;
mod svg;
mod terminal;

use tiling_core::op::{CoreType, Output, Planned};
use tiling_core::verify::{CoreUse, Region, Report, Stage};
use tiling_core::{Call, TensorDesc};

/// What the pictures show. It all comes from the verifier, and so from the plan's bytes.
pub(crate) struct Picture<'a> {
    call: &'a Call,
    plan: &'a Planned,
    report: &'a Report,
    /// The first output, with its name.
    output: Option<(&'static str, &'a TensorDesc)>,
}

impl<'a> Picture<'a> {
    pub(crate) fn new(
        call: &'a Call,
        plan: &'a Planned,
        outputs: &'a [Output],
        report: &'a Report,
    ) -> Self {
        let first = call.operator.signature().outputs.iter().zip(outputs).next();
        let output = first.and_then(|(param, output)| Some((param.name, output.tensors.first()?)));
        Self { call, plan, report, output }
    }

    fn output_name(&self) -> &'static str {
        self.output.map_or("the output", |(name, _)| name)
    }

    /// The parts of the first output that `core` writes, in any tensor of a list.
    fn writes<'c>(&self, core: &'c CoreUse) -> impl Iterator<Item = &'c Region> + use<'c> {
        let name = self.output_name();
        let writes = core.touches.iter().filter(|touch| touch.access.changes());
        writes.filter(move |touch| touch.tensor == name).map(|touch| &touch.region)
    }

    /// Those in the tensor that is drawn.
    fn regions<'c>(&self, core: &'c CoreUse) -> impl Iterator<Item = &'c Region> + use<'c> {
        self.writes(core).filter(|region| region.instance == 0 && region.elements() > 0)
    }

    /// The elements of the first output that each core writes.
    fn loads(&self) -> Vec<i64> {
        let load = |core| self.writes(core).map(Region::elements).fold(0, i64::saturating_add);
        self.report.cores.iter().map(load).collect()
    }

    /// The cores that the plan could have launched.
    fn available_cores(&self) -> usize {
        let platform = &self.call.setup.platform;
        let cores = match self.plan.strategy.core_type() {
            CoreType::Vector => platform.aiv_cores,
            CoreType::Mix => 2 * platform.aic_cores,
            _ => platform.aic_cores,
        };
        usize::try_from(cores).unwrap_or(0).max(self.report.cores.len())
    }

    fn ub_size(&self) -> i64 {
        self.call.setup.platform.ub_size
    }

    /// Each stage that has buffers, as the core that needs most for it holds them.
    fn stages(&self) -> Vec<&Stage> {
        let mut fullest: Vec<&Stage> = Vec::new();
        let stages = self.report.cores.iter().flat_map(|core| &core.stages);
        for stage in stages.filter(|stage| !stage.buffers.is_empty()) {
            match fullest.iter_mut().find(|known| known.name == stage.name) {
                Some(known) if known.bytes() < stage.bytes() => *known = stage,
                Some(_) => {}
                None => fullest.push(stage),
            }
        }
        fullest
    }

    /// `195328 bytes, 99%`.
    fn ub_use(&self, stage: &Stage) -> String {
        let (bytes, size) = (i128::from(stage.bytes()), i128::from(self.ub_size()));
        // Rounded so that only a stage that fits exactly says 100%.
        let percent = (100 * bytes + if bytes > size { size - 1 } else { 0 }) / size;
        format!("{bytes} bytes, {percent}%")
    }
}

/// `part` of `whole`, from 0 to 1.
fn share(part: i64, whole: i64) -> f64 {
    (part as f64 / whole.max(1) as f64).clamp(0.0, 1.0)
}
