//! Proves a plan without an NPU.
//!
//! A strategy with `kernel = function` describes what its kernel does with the *decoded bytes*: the
//! function is called once for each [`Core`], and says which [`Region`]s that core touches and
//! which buffers it holds. From that, [`verify`] checks that
//!
//! - each output element is written exactly once, and each reduced element read exactly once;
//! - nothing is out of bounds;
//! - each core's buffers fit UB, and the workspace is large enough;
//! - the block dim fits the SoC, and the key is a declared one.
//!
//! The cost grows with cores, not with elements.

mod core;
mod cover;
mod region;
mod report;

pub use self::core::Core;
pub use region::Region;
pub use report::{Access, CoreUse, Finding, FindingKind, Report, Stage, Touch};

use crate::op::{CoreType, Launch, Output, Strategy, Tiler};
use crate::unwind::{contain, quietly};
use crate::{Call, Result, TensorDesc};

/// Verifies a plan for `call` that came from anywhere: any bytes give findings, and no panic.
///
/// `data` may be longer than the struct, as it is when the runtime has appended to it.
///
/// # Errors
///
/// If the call itself breaks the operator's declaration, so that no plan can be right for it.
pub fn verify(call: &Call, launch: &Launch, data: &[u8]) -> Result<Report> {
    verify_with(call, &call.operator.prepare(&call.setup)?, None, launch, data)
}

impl Call {
    /// Plans the call and verifies the plan.
    ///
    /// # Errors
    ///
    /// The operator's refusal.
    pub fn verify(&self) -> Result<Report> {
        let tiler = self.operator.prepare(&self.setup)?;
        let plan = self.plan_with(&tiler)?;
        verify_with(self, &tiler, Some(plan.strategy), &plan.launch, &plan.data)
    }
}

/// Without a `strategy`, the key selects it.
pub(crate) fn verify_with(
    call: &Call,
    tiler: &Tiler,
    strategy: Option<Strategy>,
    launch: &Launch,
    data: &[u8],
) -> Result<Report> {
    let outputs = call.with_operands(|inputs, outputs| tiler.infer(inputs, outputs))?;
    let platform = &call.setup.platform;
    let mut report = Report::default();
    let strategy = match strategy
        .map_or_else(|| call.operator.strategy_for(launch.tiling_key, Some(platform)), Ok)
    {
        Ok(strategy) => strategy,
        Err(error) => return Ok(report.with(FindingKind::Key, None, error.message())),
    };

    let (blocks, soc) = (i64::from(launch.block_dim), &platform.soc);
    let (limit, kind, cores) = match strategy.core_type() {
        CoreType::Vector => (platform.aiv_cores, "vector", blocks),
        CoreType::Cube => (platform.aic_cores, "cube", blocks),
        CoreType::Mix => (platform.aic_cores, "cube", 2 * blocks),
    };
    if !(1..=limit).contains(&blocks) {
        let message = format!(
            "the block dim is {blocks}, but must be from 1 to the {limit} {kind} cores of {soc}"
        );
        return Ok(report.with(FindingKind::BlockDim, None, message));
    }
    let data = data.get(..strategy.data().size).unwrap_or(data);
    if let Err(error) = strategy.data().view(data).and_then(|record| record.validate()) {
        return Ok(report.with(FindingKind::Data, None, error));
    }
    let Some(kernel) = strategy.0.kernel else {
        let message =
            format!("`{}` has no `kernel = ...`, so its split is not checked", strategy.name());
        return Ok(report.with(FindingKind::Warning, None, message));
    };

    let tensors = named_tensors(call, &outputs);
    let mut core = Core::new(call, &tensors, cores, &mut report);
    let described = quietly(|| contain(|| kernel(&mut core, data, launch.tiling_key)));
    let stopped_at = core.index();
    if let Err(error) = described {
        return Ok(report.with(FindingKind::Kernel, Some(stopped_at), error));
    }
    report.check_memory(platform, launch);
    tensors.iter().for_each(|tensor| cover::check(tensor, &mut report));
    Ok(report)
}

/// A tensor of the call, by the name that a description uses.
pub(crate) struct Named<'a> {
    name: &'static str,
    /// Its position in a dynamic input or output, and else 0.
    instance: usize,
    desc: &'a TensorDesc,
    /// For an output, whether the kernel writes it.
    written: Option<bool>,
}

fn named_tensors<'a>(call: &'a Call, outputs: &'a [Output]) -> Vec<Named<'a>> {
    let signature = call.operator.signature();
    let inputs = call.inputs.iter().map(|tensors| (tensors, None));
    let outputs = outputs.iter().map(|output| (&output.tensors, Some(output.written)));
    (signature.inputs.iter().zip(inputs).chain(signature.outputs.iter().zip(outputs)))
        .flat_map(|(param, (tensors, written))| {
            let named = move |(instance, desc)| Named { name: param.name, instance, desc, written };
            tensors.iter().enumerate().map(named)
        })
        .collect()
}
