//! Where we depart from CANN: its plan fails on the kernel, and ours does not.

use serde_json::Value;
use tiling_core::DType::*;
use tiling_core::op::Launch;
use tiling_tests::{call_of, jsonl, sample_dir, unhex};

use crate::assert_right;
use crate::calls::{A2, A2_LARGE, A5, A5_SMALL, block_quant, hc};
use crate::corrupted::assert_fault;
use crate::harness::Job;

fn upstream_job(case: &Value) -> Job {
    let plan = &case["upstream_plan"];
    let number = |value: &Value| value.as_u64().unwrap();
    let blocks = number(&plan["block_dim"]).try_into().unwrap();
    let launch =
        Launch::new(number(&plan["tiling_key"]), blocks, &[number(&plan["workspaces"][0])]);
    let data = unhex(plan["tiling_data"].as_str().unwrap());
    Job { call: call_of(case).unwrap(), launch: launch.unwrap(), data, dry: false }
}

#[test]
fn recorded_faults() {
    let cases = jsonl(&sample_dir(), "upstream_faults");
    for (id, fault, dry) in [
        ("fault-0005", "is written twice", true),
        ("fault-0006", "is never written", true),
        ("fault-0045", "do not fit UB", false),
        ("fault-0046", "reads past the end", false),
    ] {
        let upstream = upstream_job(cases.iter().find(|case| case["id"] == id).unwrap());
        assert_right(&[Job { dry, ..Job::planned(upstream.call.clone()) }]);
        assert_fault(Job { dry, ..upstream }, fault);
    }
}

/// Other calls for which CANN's rule gives a plan that its kernel cannot run.
#[test]
fn their_kinds() {
    let calls = [
        // Nothing to do.
        A2.call("OnesLike", F16, &[0, 4096]),
        // A row of 16-bit elements is padded past the end of a buffer.
        A5.ub(8192 + 52 * 104).call("GeluQuant", F16, &[70, 101]),
        // One pass would have more than 1024 scales.
        A2.cores(1).ub(262_144).call("GeluQuant", F32, &[1400, 5]),
        // The slices of a block are rounded up past UB.
        block_quant(A5, F32, &[512, 247], F8E5M2, [512, 256]),
        // Key 0 holds more than CANN's model counts.
        hc(A2_LARGE, &[1562], 256),
        // Key 1001 reads whole steps of a row that is rounded up to 256.
        hc(A5.cores(4), &[700], 33),
        hc(A5_SMALL, &[1100], 101),
        hc(A5.cores(2), &[40], 64),
        hc(A5.cores(2), &[300], 34),
    ];
    assert_right(&calls.map(Job::planned));
}
