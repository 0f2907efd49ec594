//! Plans with one wrong value. The harness catches each kind, and the verifier misses none.

use tiling_core::DType::*;
use tiling_core::op::Launch;
use tiling_core::verify::verify;

use crate::calls::{A2, A5, Chip, block_quant, hc};
use crate::harness::{Job, run_all};

impl Job {
    /// Adds `change` to the integer field with this C name, or to an array's first element.
    fn shifted(mut self, name: &str, change: i64) -> Self {
        let layout = self.call.plan().unwrap().strategy.data();
        let field = layout.fields.iter().find(|field| field.name == name).unwrap();
        let size = field.ty.innermost().size();
        let stored = &mut self.data[field.offset..][..size];
        let mut bytes = [0; 8];
        bytes[..size].copy_from_slice(stored);
        stored.copy_from_slice(&(i64::from_le_bytes(bytes) + change).to_le_bytes()[..size]);
        self
    }

    fn relaunched(mut self, change: impl FnOnce(&mut u64, &mut u32, &mut u64)) -> Self {
        let Launch { mut tiling_key, mut block_dim, .. } = self.launch;
        let mut workspace = self.launch.workspaces()[0];
        change(&mut tiling_key, &mut block_dim, &mut workspace);
        self.launch = Launch::new(tiling_key, block_dim, &[workspace]).unwrap();
        self
    }
}

#[track_caller]
pub(crate) fn assert_fault(job: Job, expected: &str) {
    let fault = job.run().fault.unwrap_or_else(|| panic!("{} ran without a fault", job.call));
    assert!(fault.contains(expected), "{}: expected `{expected}`, got: {fault}", job.call);
}

fn ones() -> Job {
    Job::planned(A2.call("OnesLike", F32, &[10_007]))
}

fn gelu(shape: &[i64]) -> Job {
    Job::planned(A2.cores(2).call("GeluQuant", F16, shape))
}

#[test]
fn wrong_cover() {
    assert_fault(ones().shifted("formerLastTileLength", -1), "y[1000] is never written");
    assert_fault(ones().shifted("formerLength", -1), "y[1000] is written twice");
    assert_fault(ones().relaunched(|_, blocks, _| *blocks -= 1), "is never written");
    assert_fault(ones().shifted("tailLength", 1), "core 9 writes past the end of y");
}

#[test]
fn wrong_key() {
    assert_fault(ones().relaunched(|key, _, _| *key = 1), "no kernel has this key");
    assert_fault(gelu(&[3, 50]).relaunched(|key, _, _| *key += 1), "x with the wrong dtype");
}

#[test]
fn wrong_numbers() {
    assert_fault(gelu(&[3, 50]).shifted("approximate", 1), "differs from the reference");
    let blocks = Job::planned(block_quant(A5, F16, &[3, 200], I8, [1, 128]));
    assert_fault(blocks.shifted("blockSizeCol", -1), "differs from the reference");
    // The last of 1200 columns is left out of the sums.
    let tokens = Job::planned(hc(A5, &[5], 300));
    assert_fault(tokens.shifted("k", -1), "differs from the reference");
}

#[test]
fn too_little_memory() {
    assert_fault(gelu(&[3, 50]).shifted("coexistentNodeElementNum", 400), "do not fit UB");
    let short = gelu(&[2, 9000]).relaunched(|_, _, bytes| *bytes = (16 << 20) + 2 * 4 * 9000 - 1);
    assert_fault(short, "core 1 writes past the end of workspace");
}

#[test]
fn sanitizers_are_on() {
    assert_fault(ones().shifted("formerTileLength", -1), "AddressSanitizer: use-after-poison");
    let blocks = Job::planned(block_quant(A5, F16, &[3, 100], I8, [1, 128]));
    assert_fault(blocks.shifted("colTileNum", -1), "division by zero");
}

/// The CPU kernels are wider than CANN's here, or the tensors too large to run.
#[test]
fn the_verifier_knows_narrow_variables() {
    let tiles = A2.call("GeluQuant", F16, &[100, 8]).attr("quant_mode", "static");
    let blocks = block_quant(A5.cores(1), F16, &[2, 64], I8, [64, 64]);
    let wide = |job: Job| job.shifted("colNum", 1 << 31).shifted("colBlockLoopNum", 1 << 25);
    for (job, expected) in [
        (
            Job::planned(tiles.tensor("input_scale", F16, [8]).unwrap())
                .shifted("rowOuter", 1 << 32),
            "rowOuter",
        ),
        (wide(Job::planned(blocks)), "between a block's rows"),
        (Job::planned(hc(A2, &[1], 64)).shifted("bs", 1 << 22), "cubeBlockDimK times bs"),
        (Job::planned(hc(A5, &[1], 64)).shifted("iterTimes", 1 << 16), "iterTimes less one"),
    ] {
        let findings = verify(&job.call, &job.launch, &job.data).unwrap().findings;
        let named = |message: &str| message.contains(expected) && message.contains("under 2^");
        assert!(findings.iter().any(|it| named(&it.message)), "{}: {findings:?}", job.call);
    }
}

/// Fields that repeat an attr. A description follows the split, and not the arithmetic.
const ATTRS: &[&str] = &[
    "approximate",
    "blockSizeRow",
    "blockSizeCol",
    "dstType",
    "minScale",
    "dstTypeMax",
    "iterTimes",
    "hcEps",
    "normEps",
];

#[test]
fn whatever_verifies_runs_right() {
    let tight = |chip: Chip| chip.cores(3).ub(12_000);
    let scaled = |chip: Chip, shape: [i64; 2], scales: i64| {
        let call = tight(chip).call("GeluQuant", F16, &shape).attr("quant_mode", "static");
        call.tensor("input_scale", F16, [scales]).unwrap()
    };
    let mut calls = vec![
        A2.cores(3).ub(1000).call("OnesLike", F32, &[3001]),
        block_quant(A2.cores(3), F16, &[5, 300], I8, [1, 128]),
        block_quant(A5.cores(4).ub(3000), F16, &[7, 330], I8, [1, 64]),
        block_quant(A5.cores(2), F16, &[2, 65, 70], I8, [64, 64]),
        block_quant(A5.cores(2).ub(9000), F16, &[70, 70], I8, [64, 64]),
        hc(A2.cores(4), &[7], 100),
        hc(A5.cores(4), &[7], 100),
        hc(A5.cores(2), &[19], 256),
    ];
    for chip in [A2, A5] {
        calls.extend([scaled(chip, [5, 170], 1), scaled(chip, [5, 170], 170)]);
        calls.extend([scaled(chip, [23, 19], 19), scaled(chip, [1, 700], 700)]);
        calls.extend([[23, 19], [5, 170]].map(|shape| tight(chip).call("GeluQuant", F16, &shape)));
    }

    let mut wrong = Vec::new();
    for job in calls.into_iter().map(Job::planned) {
        let fields = job.call.plan().unwrap().strategy.data().fields;
        let (mut changes, mut accepted) = (Vec::new(), Vec::new());
        for field in fields.iter().filter(|field| !ATTRS.contains(&field.name)) {
            for change in [-8, -1, 1, 8] {
                let job = job.clone().shifted(field.name, change);
                if verify(&job.call, &job.launch, &job.data).unwrap().is_ok() {
                    changes.push(format!("{} {change:+}", field.name));
                    accepted.push(job);
                }
            }
        }
        assert!(!accepted.is_empty(), "{}: every change is refused", job.call);
        for (change, trace) in changes.iter().zip(run_all(&accepted)) {
            wrong.extend(trace.fault.map(|fault| format!("{} with {change}: {fault}", job.call)));
        }
    }
    assert!(wrong.is_empty(), "these verify, but do not run:\n{}", wrong.join("\n"));
}
