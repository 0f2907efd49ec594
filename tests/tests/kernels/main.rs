//! Runs plans on the CPU kernels of `tests/kernels`, which know only the generated headers.

mod calls;
mod corrupted;
mod description;
mod harness;
mod manual;
mod mended;
mod rust_kernel;
mod trace;

use std::collections::BTreeSet;

use harness::Job;
use tiling_core::Call;

/// Each job's result equals the reference, and its kernel does what the description says.
fn assert_right(jobs: &[Job]) {
    for (job, trace) in jobs.iter().zip(harness::run_all(jobs)) {
        if let Some(fault) = &trace.fault {
            panic!("{}: {fault}", job.call);
        }
        description::assert_matches(job, &trace);
    }
}

/// The calls run right, and between them reach each of the operator's `variants`: every key that is
/// declared for one of their platforms, on the classic and on the regbase architecture.
fn assert_every_variant_right(calls: Vec<Call>, variants: usize) {
    let jobs: Vec<Job> = calls.into_iter().map(Job::planned).collect();
    assert_right(&jobs);

    let (mut declared, mut reached) = (BTreeSet::new(), BTreeSet::new());
    for Job { call, launch, .. } in &jobs {
        let platform = &call.setup.platform;
        reached.insert((platform.is_regbase(), launch.tiling_key));
        let strategy = call.plan().unwrap().strategy;
        declared.extend(strategy.keys().unwrap().iter().map(|&key| (platform.is_regbase(), key)));
    }
    assert_eq!(reached, declared);
    assert_eq!(reached.len(), variants);
}

#[test]
fn ones_like() {
    assert_every_variant_right(calls::ones_like(), 2);
}

#[test]
fn gelu_quant() {
    assert_every_variant_right(calls::gelu_quant(), 2 * 25);
}

#[test]
fn dynamic_block_quant() {
    assert_every_variant_right(calls::dynamic_block_quant(), 2 + 36);
}

#[test]
fn hc_pre() {
    assert_every_variant_right(calls::hc_pre(), 3);
}

#[test]
#[ignore = "needs TILING_CONFORMANCE"]
fn small_conformance_cases() {
    let cases = tiling_tests::CASE_FILES
        .iter()
        .flat_map(|name| tiling_tests::jsonl(&tiling_tests::conformance_dir(), name));
    let is_planned =
        |expect: &serde_json::Value| expect["tiling_data"].is_string() || expect["valid"] == true;
    let calls: Vec<_> = cases
        .filter(|case| is_planned(&case["expect"]))
        .map(|case| tiling_tests::call_of(&case).unwrap())
        .filter(|call| call.inputs[0][0].shape.iter().product::<i64>() <= 30_000)
        .filter(|call| call.plan().is_ok())
        .collect();
    for operator in ["OnesLike", "GeluQuant", "DynamicBlockQuant", "HcPre"] {
        let own = calls.iter().filter(|call| call.operator.name() == operator);
        let jobs = Vec::from_iter(own.cloned().map(Job::planned));
        assert!(jobs.len() >= 50, "{operator} has only {} small cases", jobs.len());
        assert_right(&jobs);
    }
}
