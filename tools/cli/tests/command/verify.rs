use serde_json::{Value, json};

use crate::*;

/// Our answers and CANN's right plans pass; CANN's wrong plans do not, nor refusals unless expected.
fn judges(cases: &[Value]) {
    let mut checks = Vec::new();
    for case in cases {
        checks.push((case.clone(), true));
        if case["expect"]["error"].is_string() {
            let mut unexpected = case.clone();
            unexpected["expect"].take();
            checks.push((unexpected, false));
        }
        for (plan, right) in [(&case["expect"], true), (&case["upstream_plan"], false)] {
            if plan["tiling_data"].is_string() {
                let mut case = case.clone();
                case["plan"] = plan.clone();
                checks.push((case, right));
            }
        }
    }
    let (cases, expected): (Vec<Value>, Vec<bool>) = checks.into_iter().unzip();
    let run = piped("verify - --json", lines(&cases));
    assert_eq!((run.status, run.replies().len()), (1, cases.len()));
    for (reply, ok) in run.replies().iter().zip(expected) {
        assert_eq!(reply["ok"], ok, "{reply}");
    }
}

#[test]
fn judges_the_sample() {
    judges(&sample());
}

#[test]
#[ignore = "needs TILING_CONFORMANCE"]
fn judges_all_conformance_cases() {
    judges(&conformance());
}

fn ones_planned(key: &str, value: Value) -> Value {
    let mut plan =
        json!({"tiling_key": 0, "block_dim": 2, "workspaces": [], "tiling_data": ONES_DATA});
    plan[key] = value;
    ones_with(json!({"plan": plan}))
}

#[test]
fn prints_findings_and_a_total() {
    assert_eq!(piped("verify -", ONES).ok(), "1 ok, 0 not ok\n");
    assert_eq!(piped("verify - --json", ONES).ok(), "{\"id\":\"a\",\"ok\":true,\"findings\":[]}\n");
    let run = piped("verify -", format!("{ONES}\n{}", ones_planned("block_dim", json!(1))));
    assert_eq!(run.status, 1);
    assert!(
        run.stdout.starts_with("a: gap: ") && run.stdout.ends_with("\n1 ok, 1 not ok\n"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_plan_that_is_no_plan_is_a_finding() {
    for (key, value, kind) in [
        ("tiling_key", json!(u64::MAX), "key"),
        ("block_dim", json!(u32::MAX), "block_dim"),
        ("block_dim", json!(-1), "plan"),
        ("workspaces", json!(vec![0; 17]), "workspace"),
        ("tiling_data", json!("0200"), "data"),
        ("tiling_data", json!("020"), "data"),
        ("tiling_data", json!("zz"), "data"),
    ] {
        let case = ones_planned(key, value).to_string();
        let run = piped("verify - --json", &case);
        assert_eq!((run.status, &run.replies()[0]["findings"][0]["kind"]), (1, &json!(kind)));
        assert!(piped("batch -", &case).ok().contains(ONES_DATA), "batch ignores `plan`");
    }
}
