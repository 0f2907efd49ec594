//! Whether the SoC and the launch give the cores what they need.

use std::cmp::Reverse;

use super::{CoreUse, FindingKind, Report, Stage};
use crate::Platform;
use crate::op::{CoreType, Launch};
use crate::platform::MAX_CORES;
use crate::split::Buffer;

/// The cores of the SoC that each run one block at a time, and what they are called.
fn units(platform: &Platform, core_type: CoreType) -> (i64, &'static str) {
    match core_type {
        CoreType::Vector => (platform.aiv_cores, "vector"),
        CoreType::Cube | CoreType::Mix => (platform.aic_cores, "cube"),
    }
}

/// Why no kernel can be launched with this block dim, if none can.
pub(super) fn block_dim_fault(
    platform: &Platform,
    launch: &Launch,
    core_type: CoreType,
) -> Option<String> {
    let (blocks, (cores, kind)) = (i64::from(launch.block_dim), units(platform, core_type));
    if !(1..=MAX_CORES).contains(&blocks) {
        return Some(format!("the block dim is {blocks}, but must be from 1 to {MAX_CORES}"));
    }
    (cores == 0).then(|| format!("the kernel needs a {kind} core, but {} has none", platform.soc))
}

impl Report {
    /// Checks the block dim and the schedule mode against the barriers that the
    /// [`cores`](Self::cores) reach.
    pub fn check_blocks(&mut self, platform: &Platform, launch: &Launch, core_type: CoreType) {
        if let Some(fault) = block_dim_fault(platform, launch, core_type) {
            return self.add(FindingKind::BlockDim, None, fault);
        }
        let (blocks, (cores, kind)) = (i64::from(launch.block_dim), units(platform, core_type));
        let has_barrier = self.cores.iter().any(|core| core.barriers > 0);
        if blocks > cores {
            let (finding, effect) = match has_barrier {
                true => (FindingKind::BlockDim, "wait at a barrier for blocks that cannot start"),
                false => (FindingKind::Warning, "run the blocks in turns"),
            };
            let soc = &platform.soc;
            let message =
                format!("the block dim is {blocks}, so the {cores} {kind} cores of {soc} {effect}");
            self.add(finding, None, message);
        }
        if has_barrier && blocks > 1 && launch.schedule_mode != Some(1) {
            // Mixed kernels that are in use, such as HcPre's, are launched without the mode.
            let finding = if core_type == CoreType::Mix {
                FindingKind::Warning
            } else {
                FindingKind::Barrier
            };
            let message = "the cores meet at a barrier, but the schedule mode is not 1, so they can \
                           deadlock with a kernel of another stream";
            self.add(finding, None, message);
        }
    }

    /// For a plan that skips its launch: a host that does launch it must get the same result.
    pub(super) fn check_nothing_is_written(&mut self) {
        let mut written = (0..).zip(self.cores.iter().map(CoreUse::elements_written));
        if let Some((core, count)) = written.find(|&(_, count)| count > 0) {
            let message = format!("writes {count} elements, but the plan skips the launch");
            self.add(FindingKind::Gap, Some(core), message);
        }
    }

    /// All cores must reach each barrier.
    pub(super) fn check_barriers(&mut self) {
        let counts = || self.cores.iter().map(|core| core.barriers).zip(0..);
        let (fewest, most) = (counts().min(), counts().min_by_key(|&(count, _)| Reverse(count)));
        if let Some(((reached, core), (count, other))) = fewest.zip(most)
            && reached < count
        {
            let missed = reached + 1;
            let message =
                format!("never reaches barrier {missed}, at which core {other} waits for it");
            self.add(FindingKind::Barrier, Some(core), message);
        }
    }

    pub(super) fn check_memory(&mut self, platform: &Platform, launch: &Launch) {
        let (cores, size) = (std::mem::take(&mut self.cores), platform.ub_size);
        let given = launch.workspaces().first().copied().unwrap_or(0);
        for (core, index) in cores.iter().zip(0..) {
            let kept = (core.kept_free > 0).then(|| Buffer::new("kept free", core.kept_free));
            let needs = |stage: &Stage| stage.bytes().saturating_add(core.kept_free);
            for stage in core.stages.iter().filter(|stage| needs(stage) > size) {
                let buffers =
                    Vec::from_iter(stage.buffers.iter().chain(&kept).map(Buffer::to_string));
                let (bytes, buffers) = (needs(stage), buffers.join(", "));
                let name = if stage.name.is_empty() { "the kernel" } else { stage.name };
                let message =
                    format!("{name} needs {bytes} bytes of UB, but has {size} ({buffers})");
                self.add(FindingKind::Ub, Some(index), message);
            }
            // A plan without a workspace suits a kernel that happens to need none of it.
            let (user, library) = (core.workspace, platform.lib_workspace);
            let is_used = user > 0 || (core.takes_workspace && given > 0);
            if is_used && i128::from(user) + i128::from(library) > given.into() {
                let message = match user {
                    0 => format!(
                        "the workspace has {given} bytes, but CANN's libraries take the first {library}"
                    ),
                    _ => format!(
                        "reaches {user} bytes past the {library} of CANN's libraries, but the workspace has {given}"
                    ),
                };
                self.add(FindingKind::Workspace, Some(index), message);
            }
        }
        self.cores = cores;
    }
}
