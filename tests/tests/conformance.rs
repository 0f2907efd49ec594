//! The stock operators against CANN's recorded results, through the library.

use std::path::Path;

use serde_json::Value;
use tiling_core::op::Launch;
use tiling_core::verify::verify;
use tiling_core::{ErrorKind, Platform};
use tiling_tests::{call_of, cases, conformance_dir, jsonl, sample_dir, unhex};

fn recorded(plan: &Value) -> (Launch, Vec<u8>) {
    let number = |name: &str| plan[name].as_u64().unwrap();
    let workspaces: Vec<u64> = serde_json::from_value(plan["workspaces"].clone()).unwrap();
    let mut launch =
        Launch::new(number("tiling_key"), number("block_dim") as u32, &workspaces).unwrap();
    let option = |name: &str| plan[name].as_u64().map(|value| value.try_into().unwrap());
    launch.schedule_mode = option("schedule_mode");
    launch.local_memory_size = option("local_memory_size");
    (launch, unhex(plan["tiling_data"].as_str().unwrap()))
}

fn check(case: &Value) -> Result<(), String> {
    let (mut call, expect) = (call_of(case).unwrap(), &case["expect"]);
    // A fault without an `expect` may be mended or refused, and may be beyond a description.
    if expect.is_null() && call.plan().is_err_and(|error| error.kind() == ErrorKind::Refused) {
        return Ok(());
    }
    if let Some(wrong) = case.get("upstream_plan").filter(|_| !expect.is_null()) {
        let (launch, data) = recorded(wrong);
        if verify(&call, &launch, &data).is_ok_and(|report| report.is_ok()) {
            return Err("CANN's wrong plan passes".into());
        }
    }
    let culprit = expect["error"].as_str().or(expect["or_error"].as_str());
    let plan = match call.plan() {
        Err(error) if error.culprits().iter().any(|it| Some(&**it) == culprit) => return Ok(()),
        Ok(plan) if expect.get("error").is_none() => plan,
        other => return Err(format!("{call}: {:?}, not {culprit:?}", other.err())),
    };
    let report = call.verify().unwrap();
    if !report.is_ok() {
        return Err(format!("our plan fails: {report}"));
    }
    if expect.get("empty").is_some() && plan.launch.block_dim != 1 {
        return Err(format!("{} blocks for nothing", plan.launch.block_dim));
    }
    if expect.get("tiling_data").is_some() {
        let (launch, data) = recorded(expect);
        if (&launch, &data) != (&plan.launch, &plan.data) {
            let (ours, theirs) =
                (plan.record().unwrap(), plan.strategy.data().view(&data).unwrap());
            return Err(format!("{:?}\n{ours}\nCANN: {launch:?}\n{theirs}", plan.launch));
        }
        call.outputs.clear();
        if call.plan().ok() != Some(plan) {
            return Err("the plan differs when the outputs are inferred".into());
        }
    }
    Ok(())
}

fn check_all(dir: &Path) -> usize {
    let cases = cases(dir);
    let failure = |case: &Value| Some(format!("{}: {}", case["id"], check(case).err()?));
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    let shown = &failures[..failures.len().min(8)];
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), shown.join("\n"));
    cases.len()
}

#[test]
fn the_sample_conforms_and_verifies() {
    assert!(check_all(&sample_dir()) > 200);
}

#[test]
#[ignore = "needs the full conformance data"]
fn all_cases_conform_and_verify() {
    assert!(check_all(&conformance_dir()) >= 3438);
}

#[test]
#[ignore = "needs the full conformance data"]
fn the_built_in_socs_are_canns() {
    let recorded = jsonl(&conformance_dir(), "platforms");
    let ascend = Platform::all().iter().filter(|it| it.soc.starts_with("Ascend"));
    assert_eq!(recorded.len(), ascend.count());
    for expected in recorded {
        let it = Platform::named(expected["soc"].as_str().unwrap()).unwrap();
        let ours = serde_json::json!({
            "soc": it.soc, "family": it.family.to_string(), "npu_arch": it.npu_arch,
            "aic_cores": it.aic_cores, "aiv_cores": it.aiv_cores, "ub_size": it.ub_size,
            "l1_size": it.l1_size, "l0a_size": it.l0a_size, "l0b_size": it.l0b_size,
            "l0c_size": it.l0c_size, "l2_size": it.l2_size, "ub_block_size": it.ub_block_size,
            "vreg_size": it.vreg_size, "lib_workspace": it.lib_workspace,
        });
        assert_eq!(ours, expected);
    }
}
