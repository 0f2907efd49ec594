//! Checks a plan without an NPU.
//!
//! A tiling with the option `kernel = function` describes what its kernel does with the plan's
//! struct. That function is called once for each [`Core`]. It says which [`Region`]s of the tensors
//! the core touches, and which buffers it holds in its unified buffer (UB). From that, [`verify`]
//! checks that
//!
//! - each output element is written exactly once, and each reduced element read exactly once;
//! - nothing is out of bounds, no copy loses part of a block, and no integer wraps;
//! - each core's buffers fit UB, and the workspace is large enough;
//! - the fields agree with the call's attrs and dims;
//! - a plan that skips its launch leaves nothing unwritten;
//! - the block dim and the schedule mode suit the kernel's barriers, and the key is a declared one.
//!
//! The time for a check grows with the number of cores, and not with the size of the tensors.
//!
//! A tool that learns what the cores do in another way fills a [`Report`] itself, and checks it
//! with [`cover`], [`Report::check_blocks`] and [`Report::compare`].

mod launch;

pub use crate::kernel::{
    Access, Core, CoreUse, Coverage, Finding, FindingKind, Region, Report, Stage, Touch, cover,
};

use crate::kernel::Tensors;
use crate::op::{CoreType, Launch, Strategy, Tiler};
use crate::unwind::{contain, quietly};
use crate::{Call, Result};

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

    let core_type = strategy.core_type();
    if let Some(fault) = launch::block_dim_fault(platform, launch, core_type) {
        return Ok(report.with(FindingKind::BlockDim, None, fault));
    }
    let data = data.get(..strategy.data().size).unwrap_or(data);
    if let Err(error) = strategy.data().view(data).and_then(|record| record.validate()) {
        return Ok(report.with(FindingKind::Data, None, error));
    }
    let signature = call.operator.signature();
    let tensors = Tensors::new(signature, &call.inputs, &outputs);
    let is_skipped = launch.skip_launch == Some(true);
    if is_skipped {
        tensors.check_nothing_is_due(&mut report);
    }
    let Some(kernel) = strategy.0.kernel else {
        let message = format!(
            "`{}` has no `kernel = ...`, so its split is not checked; describe the kernel there, \
             or trace its source with --kernel",
            strategy.name()
        );
        report.check_blocks(platform, launch, core_type);
        return Ok(report.with(FindingKind::Warning, None, message));
    };

    let attrs = call.setup.resolved_attrs(signature)?;
    let cores = i64::from(launch.block_dim) * if core_type == CoreType::Mix { 2 } else { 1 };
    let mut core = Core::new(platform, &tensors, &attrs, cores, &mut report);
    let described = quietly(|| contain(|| kernel(&mut core, data, launch.tiling_key)));
    let stopped_at = core.index();
    if let Err(error) = described {
        return Ok(report.with(FindingKind::Kernel, Some(stopped_at), error));
    }
    report.check_blocks(platform, launch, core_type);
    if is_skipped {
        report.check_nothing_is_written();
    }
    report.check_barriers();
    report.check_memory(platform, launch);
    let cores = std::mem::take(&mut report.cores);
    tensors.check_cover(&cores, launch.atomic_clean != Some(false), &mut report);
    Ok(Report { cores, ..report })
}
