use serde_json::json;

use crate::*;

/// [`ONES`] for another length.
fn ones(length: u32) -> Value {
    ones_with(json!({"inputs": [{"shape": [length], "dtype": "float16"}]}))
}

fn statuses(cases: &[Value]) -> Vec<Value> {
    let replies = piped("batch - --runtime", lines(cases)).replies();
    replies.iter().map(|reply| reply["cache"].clone()).collect()
}

/// Each case is sent twice, so that the second is a hit.
fn agrees_with_plain_batch(cases: &[Value]) {
    let input = lines(&Vec::from_iter(cases.iter().flat_map(|case| [case.clone(), case.clone()])));
    let plain = piped("batch -", &input).replies();
    let replies = piped("batch - --runtime", &input).replies();
    assert_eq!([plain.len(), replies.len()], [2 * cases.len(); 2]);
    for (index, (mut expected, reply)) in plain.into_iter().zip(replies).enumerate() {
        expected["cache"] = match expected.get_mut("workspaces").and_then(Value::as_array_mut) {
            None => json!("disabled"),
            Some(sizes) => {
                for size in sizes {
                    *size = json!(size.as_u64().unwrap().next_multiple_of(512));
                }
                json!(if index % 2 == 1 || reply["cache"] == "hit" { "hit" } else { "missed" })
            }
        };
        assert_eq!(reply, expected);
    }
}

#[test]
fn the_runtime_only_rounds_and_caches() {
    agrees_with_plain_batch(&sample());
}

#[test]
#[ignore = "needs the conformance data"]
fn the_runtime_only_rounds_and_caches_all_conformance_cases() {
    agrees_with_plain_batch(&conformance());
}

#[test]
fn cases_share_a_node_by_what_they_mean() {
    let gelu = |soc, attrs| {
        let inputs = json!([{"shape": [4, 64], "dtype": "half"}]);
        ones_with(json!({"op": "GeluQuant", "platform": soc, "inputs": inputs, "attrs": attrs}))
    };
    let cases = [
        gelu("Ascend910B3", json!({})),
        gelu("910b3", json!({"approximate": "none"})),
        gelu("Ascend910B3", json!({"approximate": "tanh"})),
        gelu("Ascend910B1", json!({})),
        gelu("Ascend910B3", json!({"approximate": "cubic"})),
    ];
    assert_eq!(statuses(&cases), ["missed", "hit", "missed", "missed", "disabled"]);
}

#[test]
fn each_dtype_has_a_cache_of_its_own() {
    let wide = |length| ones_with(json!({"inputs": [{"shape": [length], "dtype": "float32"}]}));
    let after =
        |others: Vec<Value>| statuses(&[&[ones(1)], &others[..], &[ones(1)]].concat()).pop();
    assert_eq!(after((2..122).map(wide).collect()).unwrap(), "hit");
    assert_eq!(after((2..122).map(ones).collect()).unwrap(), "missed");
}

#[test]
fn the_256_most_recent_nodes_are_kept() {
    let on = |cores| ones_with(json!({"platform": {"soc": "Ascend910B3", "aiv_cores": cores}}));
    let cases = Vec::from_iter((1..=257).chain([2, 1]).map(on));
    assert_eq!(statuses(&cases)[257..], ["hit", "missed"]);
}

#[test]
fn memcheck_appends_the_sizes() {
    let sizes = ["2020000000000000", "2020000000000000", "0000000100000000"].concat();
    for flags in ["--memcheck", "--runtime --memcheck"] {
        let reply = piped(&format!("batch - {flags}"), ONES).replies().remove(0);
        assert_eq!(reply["tiling_data"], format!("{ONES_DATA}{sizes}"));
    }
}
