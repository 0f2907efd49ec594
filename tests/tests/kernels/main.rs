//! Generated headers give right numbers: runs plans on the CPU kernels of `tests/kernels`, which know
//! nothing else of the operators.

mod calls;
mod harness;
mod manual;
mod rust_kernel;

use std::collections::BTreeSet;

use harness::Job;
use tiling_core::{Call, DType};

/// The calls run right, and between them reach each of the operator's `variants`: every key that is
/// declared for one of their platforms, on the classic and on the regbase architecture.
fn assert_every_variant_right(calls: Vec<Call>, variants: usize) {
    let jobs: Vec<Job> = calls.into_iter().map(Job::planned).collect();
    for (job, verdict) in jobs.iter().zip(harness::run_all(&jobs)) {
        assert_eq!(verdict, "ok", "{}", job.call);
    }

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
fn a_field_in_the_wrong_place_gives_wrong_numbers() {
    let mut job = Job::planned(calls::A2.call("GeluQuant", DType::F16, &[50, 30]));
    let fields = job.call.plan().unwrap().strategy.data().fields;
    let [first, second] = ["quantMode", "approximate"]
        .map(|name| fields.iter().find(|field| field.name == name).unwrap().offset);
    job.data.swap(first, second);
    assert_eq!(harness::run_all(&[job]), ["out_scale[0] differs from the reference"]);
}
