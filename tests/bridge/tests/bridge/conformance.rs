//! The conformance cases, through the bridge.

use std::path::Path;

use serde_json::{Value, json};
use tiling_core::OperandDesc;
use tiling_tests::{CASE_FILES, call_of, conformance_dir, jsonl, sample_dir};

use crate::call::{Call, Tensor, quoted};
use crate::rig::{CHECKED, Rig};
use crate::toolkit::knows;

const PLAN: [&str; 4] = ["tiling_key", "block_dim", "workspaces", "tiling_data"];

/// The attrs in the order and with the defaults of CANN's `OpDef`s, which fill in every attr.
fn declared_attrs(op: &str) -> Vec<(&'static str, Value)> {
    match op {
        "GeluQuant" => vec![
            ("approximate", json!("none")),
            ("quant_mode", json!("dynamic")),
            ("dst_type", json!(2)),
            ("round_mode", json!("rint")),
        ],
        "DynamicBlockQuant" => vec![
            ("min_scale", json!(0.0)),
            ("round_mode", json!("rint")),
            ("dst_type", json!(35)),
            ("row_block_size", json!(1)),
            ("col_block_size", json!(128)),
            ("dst_type_max", json!(0.0)),
        ],
        "HcPre" => vec![
            ("hc_mult", json!(4)),
            ("hc_sinkhorn_iters", json!(20)),
            ("hc_eps", json!(1e-6)),
            ("norm_eps", json!(1e-6)),
        ],
        _ => Vec::new(),
    }
}

fn call(case: &Value) -> Call {
    let (op, given) = (case["op"].as_str().unwrap(), call_of(case).unwrap());
    let slot =
        |slot: &OperandDesc| Vec::from_iter(slot.iter().map(|it| Tensor::new(it.dtype, &it.shape)));
    let call = Call::new(op, &given.setup.platform);
    let call = given.inputs.iter().map(slot).fold(call, Call::input);
    let call = given.outputs.iter().map(slot).fold(call, Call::output);
    declared_attrs(op).iter().fold(call, |call, (name, default)| {
        let value = case["attrs"].get(name).unwrap_or(default);
        match default {
            Value::String(_) => call.with("str", quoted(value.as_str().unwrap())),
            _ => call.with(if default.is_f64() { "float" } else { "int" }, value),
        }
    })
}

fn is_right(case: &Value, reply: &Value) -> bool {
    let expect = &case["expect"];
    let has_plan = |plan: &Value| PLAN.iter().all(|key| reply[key] == plan[key]);
    let allowed = expect["or_error"].as_str().filter(|_| call_of(case).unwrap().plan().is_err());
    if let Some(culprit) = expect["error"].as_str().or(allowed) {
        let log = reply["log"].as_str().unwrap_or("");
        let culprits = log.split(": ").nth(1).unwrap_or("");
        culprits.split(", ").any(|name| name == culprit)
    } else if expect["tiling_data"].is_string() {
        has_plan(expect)
    } else {
        // Any valid plan will do, and the operators' own tests judge the direct one.
        let direct = call_of(case).unwrap().plan().unwrap();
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
    let mut cases = CASE_FILES.map(|name| jsonl(directory, name)).concat();
    cases.retain(|case| knows(&call_of(case).unwrap().setup.platform));
    let calls: Vec<Call> =
        cases.iter().enumerate().map(|(n, case)| call(case).with("aclnn", n % 2)).collect();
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
    let cases = CASE_FILES.map(|name| jsonl(&sample_dir(), name)).concat();
    let calls = Vec::from_iter(cases.iter().map(|case| call(case).with("repeat", 2)));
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
