//! A plan and a cache hit allocate nothing.

use std::collections::BTreeSet;

use allocation_counter::measure;
use tiling_core::op::Launch;
use tiling_core::runtime::{CacheStatus, Node, Options};
use tiling_tests::{call_of, cases, operator_names, sample_dir};

#[test]
fn plans_and_hits_allocate_nothing() {
    let mut operators = BTreeSet::new();
    for case in cases(&sample_dir()) {
        let (call, expect) = (call_of(&case).unwrap(), &case["expect"]);
        if !expect["error"].is_null() || (expect["tiling_data"].is_null() && call.plan().is_err()) {
            continue;
        }
        let name = call.operator.name();
        operators.insert(name);
        call.with_operands(|inputs, given| {
            let tiler = call.operator.prepare(&call.setup).unwrap();
            let (mut data, mut launch) =
                (vec![0; call.operator.max_data_size()], Launch::default());
            let node = |options| Node::with_options(name, &call.setup, options).unwrap();
            let mut uncached = node(Options::default().no_cache());
            let mut cached = node(Options::default());
            let mut checked = node(Options::default().memcheck(true));
            let inferred = tiler.infer(inputs, &[]).is_ok().then_some(&[][..]);
            let forms = [Some(given).filter(|given| !given.is_empty()), inferred];
            for outputs in forms.into_iter().flatten() {
                let miss = measure(|| {
                    cached.tile(inputs, outputs).unwrap();
                    checked.tile(inputs, outputs).unwrap();
                });
                assert_ne!(miss.count_total, 0, "the counter sees the plans being stored");
                let counted = measure(|| {
                    tiler.tile(inputs, outputs, &mut data, &mut launch).unwrap();
                    uncached.tile(inputs, outputs).unwrap();
                    assert_eq!(cached.tile(inputs, outputs).unwrap().cache(), CacheStatus::Hit);
                    assert_eq!(checked.tile(inputs, outputs).unwrap().cache(), CacheStatus::Hit);
                });
                assert_eq!(counted.count_total, 0, "{}", case["id"]);
            }
        });
    }
    assert_eq!(Vec::from_iter(operators), operator_names());
}
