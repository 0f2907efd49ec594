//! A case's `expect`, in `tiling verify` and in an author's test.

use serde_json::{Value, json};
use tiling_ops as _;

use crate::*;

/// [`ONES_DATA`] as CANN's unit tests print it.
const LONG_WORDS: &str = "8796093022210 8796093022209 2048 4294969344 8796093024256 ";
const SHORT_WORDS: &str = "2 2048 1 2048 2048 0 2048 1 2048 2048";

/// The findings of a case, each as `kind: message`.
fn findings(case: &Value) -> String {
    let run = piped("verify - --json", case.to_string());
    let reply = run.replies().remove(0);
    let text = |found: &Value, key| found[key].as_str().unwrap().to_owned();
    let all = reply["findings"].as_array().unwrap().iter();
    let all: Vec<_> =
        all.map(|it| format!("{}: {}", text(it, "kind"), text(it, "message"))).collect();
    assert_eq!((run.status == 0, reply["ok"] == true), (all.is_empty(), all.is_empty()));
    all.join("\n")
}

fn expecting(expect: Value) -> String {
    findings(&ones_with(json!({"expect": expect})))
}

#[test]
fn every_form_of_a_right_plan_passes() {
    for expect in [
        json!(null),
        json!({}),
        json!({"valid": true}),
        json!({"valid": true, "or_error": "x"}),
        json!({"tiling_key": 0, "block_dim": 2, "workspaces": [16777216], "tiling_data": ONES_DATA}),
        json!({"schedule_mode": 0, "atomic_clean": true, "simt_grid_dim": [0, 0, 0]}),
        json!({"tiling_data": LONG_WORDS}),
        json!({"tiling_data": SHORT_WORDS}),
        json!({"tiling_data": [2, 2048, 1, 2048, 2048, 0, 2048, 1, 2048, 2048]}),
    ] {
        assert_eq!(expecting(expect.clone()), "", "{expect}");
    }
}

#[test]
fn a_difference_is_named() {
    for (expect, finding) in [
        (json!({"tiling_key": 1, "block_dim": 3}), "tiling_key is 0, not 1; block_dim is 2, not 3"),
        (json!({"workspaces": []}), "workspaces is [16777216], not []"),
        (json!({"schedule_mode": 1}), "schedule_mode is 0, not 1"),
        (json!({"tiling_data": ONES_DATA.replacen("02", "03", 1)}), "formerNum is 2, not 3"),
        (json!({"tiling_data": SHORT_WORDS.replacen('2', "3", 1)}), "formerNum is 2, not 3"),
        (json!({"tiling_data": format!("{ONES_DATA}00")}), "the size of the data is 40, not 41"),
        (json!({"error": "x"}), "the call is planned, but a refusal should blame `x`"),
        (json!({"error": true}), "the call is planned, but should be refused"),
        (json!({"empty": true}), "the plan should have nothing to do, but no tensor is empty"),
    ] {
        assert_eq!(expecting(expect), format!("expect: {finding}"));
    }
}

#[test]
fn any_changed_byte_of_the_sample_is_found() {
    let mut spoiled = Vec::new();
    for case in sample().iter().step_by(9) {
        let data = hex::decode(case["expect"]["tiling_data"].as_str().unwrap_or("")).unwrap();
        for at in (0..data.len()).rev().take(120) {
            let (mut case, mut data) = (case.clone(), data.clone());
            data[at] ^= 1;
            case["expect"]["tiling_data"] = hex::encode(data).into();
            spoiled.push(case);
        }
    }
    let replies = piped("verify - --json", lines(&spoiled)).replies();
    assert!(replies.len() > 500);
    assert!(replies.iter().all(|reply| reply["findings"][0]["kind"] == "expect"));
}

#[test]
fn a_refusal_must_blame_what_is_expected() {
    let refused = |expect| {
        findings(&ones_with(
            json!({"inputs": [{"shape": [-4], "dtype": "half"}], "expect": expect}),
        ))
    };
    for expect in [json!({"error": "x"}), json!({"error": true}), json!({"or_error": "x"})] {
        assert_eq!(refused(expect), "");
    }
    assert!(refused(json!({"error": "y"})).starts_with("expect: the refusal should blame `y`"));
    assert!(refused(json!({"valid": true})).starts_with("refused: "));
    assert!(refused(json!({"block_dim": 1})).starts_with("refused: "));

    let misspelt = ones_with(json!({"op": "OnesLik", "expect": {"error": true}}));
    assert!(findings(&misspelt).contains("unknown operator"));
}

#[test]
fn an_expect_that_would_check_nothing_fails() {
    for (expect, cause) in [
        (json!("ok"), "is \"ok\", but must be an object"),
        (json!({"blockdim": 2}), "has the key \"blockdim\", but takes only error,"),
        (json!({"valid": false}), "`valid` is false, but must be true"),
        (json!({"error": 1}), "`error` is 1, but must be a name or true"),
        (json!({"error": "x", "block_dim": 2}), "has `error` beside other keys"),
        (json!({"tiling_data": 5}), "`tiling_data` is 5, but must be a string or an array"),
        (json!({"tiling_data": "1 2 3"}), "`tiling_data` has 3 words, but the plan's 40 bytes"),
    ] {
        let found = expecting(expect);
        assert!(found.starts_with(&format!("expect: {cause}")), "{found}");
    }
}

#[test]
fn one_line_does_the_same_in_a_test() {
    tiling_cli::check(["verify", "../../tests/cases/gelu_quant.jsonl"]).unwrap();

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, ones_with(json!({"expect": {"block_dim": 3}})).to_string()).unwrap();
    let failure = tiling_cli::check(["verify".as_ref(), file.path().as_os_str()]).unwrap_err();
    assert_eq!(format!("{failure:?}"), "a: expect: block_dim is 2, not 3\n0 ok, 1 not ok");

    let failure = |arguments: [&str; 2]| tiling_cli::check(arguments).unwrap_err().to_string();
    assert!(failure(["verify", "missing.jsonl"]).starts_with("error: missing.jsonl: "));
    assert!(failure(["verify", "--jsno"]).contains("unexpected argument '--jsno'"));
}
