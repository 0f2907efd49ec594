//! The conformance cases, through the bridge.

use std::path::Path;

use serde_json::{Value, json};
use tiling_tests::{call_of, cases, conformance_dir, sample_dir};

use crate::call::Call;
use crate::rig::{CHECKED, Rig};
use crate::toolkit::knows;

const PLAN: [&str; 4] = ["tiling_key", "block_dim", "workspaces", "tiling_data"];

fn is_right(case: &Value, reply: &Value) -> bool {
    let expect = &case["expect"];
    let has_plan = |plan: &Value| {
        let is = |ours: &str, key: &str| plan[key].is_null() || reply[ours] == plan[key];
        PLAN.iter().all(|key| reply[key] == plan[key])
            && is("schedule_mode", "schedule_mode")
            && is("local_memory", "local_memory_size")
    };
    let direct = call_of(case).unwrap().plan();
    let own = direct.as_ref().err().filter(|_| expect["tiling_data"].is_null());
    if let Some(culprit) = expect["error"].as_str().or(own.map(|error| &*error.culprits()[0])) {
        let log = reply["log"].as_str().unwrap_or("");
        let culprits = log.split(": ").nth(1).unwrap_or("");
        culprits.split(", ").any(|name| name == culprit)
    } else if expect["tiling_data"].is_string() {
        has_plan(expect)
    } else {
        // Any valid plan will do, and the operators' own tests judge the direct one.
        let direct = direct.unwrap();
        has_plan(&json!({
            "tiling_key": direct.launch.tiling_key,
            "block_dim": direct.launch.block_dim,
            "workspaces": direct.launch.workspaces(),
            "tiling_data": String::from_iter(direct.data.iter().map(|byte| format!("{byte:02x}"))),
        }))
    }
}

/// Every other case comes as from aclnn. Returns how many were for SoCs of this release.
fn check(rig: &Rig, directory: &Path) -> usize {
    let mut cases = cases(directory);
    cases.retain(|case| knows(&call_of(case).unwrap().setup.platform));
    let calls: Vec<Call> = cases
        .iter()
        .enumerate()
        .map(|(n, case)| Call::of_case(case).with("aclnn", n % 2))
        .collect();
    for (case, reply) in cases.iter().zip(rig.tile(4, &calls)) {
        assert!(is_right(case, &reply), "{case}\ngot {reply}");
    }
    cases.len()
}

#[test]
fn the_sample_passes() {
    assert!(check(&CHECKED, &sample_dir()) > 50);
}

#[test]
fn a_call_allocates_nothing_once_its_node_exists() {
    let cases = cases(&sample_dir());
    let calls = Vec::from_iter(cases.iter().map(|case| Call::of_case(case).with("repeat", 2)));
    let replies = CHECKED.tile(1, &calls);
    let plans = Vec::from_iter(replies.iter().filter(|reply| reply["tiling_data"].is_string()));
    assert!(plans.len() > 50);
    for plan in plans {
        assert_eq!(plan["allocations"], 0, "{plan}");
    }
}

#[test]
#[ignore = "needs the conformance data in TILING_CONFORMANCE"]
fn all_cases_pass() {
    let passed = check(&CHECKED, &conformance_dir());
    assert!(passed > 1000, "only {passed} cases were found");
}

#[test]
#[ignore = "ThreadSanitizer does not start on every kernel"]
fn threads_do_not_race() {
    let rig = Rig::new("thread");
    check(&rig, &sample_dir());
    crate::probes::check_shared_state(&rig);
}
