//! Compares an operator's description of its kernel with what the C++ kernel touched.

use std::collections::BTreeMap;
use std::ops::Range;

use tiling_core::verify::{self, Access, CoreUse};

use crate::harness::Job;
use crate::trace::{self, Trace};

type Runs = Vec<Range<i64>>;
type Tensors = BTreeMap<String, Runs>;

pub(crate) fn assert_matches(job: &Job, trace: &Trace) {
    let report = verify::verify(&job.call, &job.launch, &job.data).unwrap();
    assert!(report.is_ok(), "{}: {:#?}", job.call, report.findings);
    let launched = trace.buffers.iter().map(|buffers| buffers.core + 1).max();
    assert_eq!(Some(report.cores.len() as i64), launched, "{}: cores", job.call);

    for (core, described) in (0..).zip(report.cores.chunks(1)) {
        let place = format!("{}: core {core}", job.call);
        let mut writes = traced(&trace.writes, core..core + 1, 0..2);
        writes.remove("workspace");
        assert_eq!(regions(described, Access::Write), writes, "{place}: writes");

        let stages = &described[0].stages;
        let bytes: Vec<i64> = stages.iter().map(verify::Stage::bytes).collect();
        assert_eq!(bytes, ub_bytes(trace, core), "{place}: UB of {stages:#?}");
    }

    // A cube core reads for two vector cores, so reads are compared a block at a time.
    let per_block = report.cores.len() / job.launch.block_dim as usize;
    for (first, described) in (0..).step_by(per_block).zip(report.cores.chunks(per_block)) {
        let place = format!("{}: the block of core {first}", job.call);
        let cores = first..first + per_block as i64;
        // A description need not mention every input. Each kernel reduces before its barrier.
        for (access, stages) in [(Access::Read, 0..2), (Access::Reduce, 0..1)] {
            let reads = traced(&trace.reads, cores.clone(), stages);
            for (tensor, runs) in regions(described, access) {
                assert_eq!(Some(&runs), reads.get(&tensor), "{place}: {access:?} of {tensor}");
            }
        }
    }
    assert_workspace(job, &report.cores, trace);
}

fn assert_workspace(job: &Job, cores: &[CoreUse], trace: &Trace) {
    let extent = |cores: Range<i64>| {
        let ends = [&trace.reads, &trace.writes].map(|accesses| {
            Some(traced(accesses, cores.clone(), 0..2).get("workspace")?.last()?.end)
        });
        ends.into_iter()
            .flatten()
            .max()
            .map_or(0, |end| end - job.call.setup.platform.lib_workspace)
    };
    if job.call.operator.name() == "HcPre" {
        // Its cores share one layout, whose end each of them gives. Key 0 pads its last part to 16
        // tokens of 64 bytes.
        let (extent, padding) =
            (extent(0..i64::MAX), if job.launch.tiling_key == 0 { 1023 } else { 0 });
        for CoreUse { workspace, .. } in cores {
            let agrees = (extent..=extent + padding).contains(workspace);
            assert!(agrees, "{}: {workspace} bytes described, {extent} touched", job.call);
        }
    } else {
        for (core, described) in (0..).zip(cores) {
            assert_eq!(described.workspace, extent(core..core + 1), "{}: core {core}", job.call);
        }
    }
}

fn traced(accesses: &[trace::Access], cores: Range<i64>, stages: Range<usize>) -> Tensors {
    let own = accesses.iter().filter(|it| cores.contains(&it.core) && stages.contains(&it.stage));
    by_tensor(own.map(|it| (it.tensor.clone(), it.runs.clone())))
}

fn regions(cores: &[CoreUse], access: Access) -> Tensors {
    let touches = cores.iter().flat_map(|core| &core.touches).filter(|it| it.access == access);
    by_tensor(touches.map(|touch| (touch.tensor.to_owned(), touch.region.runs().collect())))
}

/// The union of each tensor's runs, in as few as possible.
fn by_tensor(touches: impl Iterator<Item = (String, Runs)>) -> Tensors {
    let mut tensors = Tensors::new();
    for (tensor, runs) in touches.filter(|(_, runs)| !runs.is_empty()) {
        tensors.entry(tensor).or_default().extend(runs);
    }
    for runs in tensors.values_mut() {
        runs.sort_by_key(|run| run.start);
        runs.dedup_by(|next, kept| {
            let joined = next.start <= kept.end;
            if joined {
                kept.end = kept.end.max(next.end);
            }
            joined
        });
    }
    tensors
}

/// The bytes of UB that the core held in each stage. A pool counts as the one buffer that it is.
fn ub_bytes(trace: &Trace, core: i64) -> Vec<i64> {
    let own = || trace.buffers.iter().filter(|buffers| buffers.core == core);
    own()
        .filter(|pool| {
            !own().any(|outer| outer.capacity > pool.capacity && outer.stage == pool.stage)
        })
        .map(|buffers| buffers.sizes.iter().sum())
        .collect()
}
