use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::*;

fn meets_expectations(cases: &[Value]) {
    let run = piped("batch -", lines(cases));
    let replies = run.replies();
    assert_eq!((run.status, replies.len()), (1, cases.len()), "{}", run.stderr);
    for (case, reply) in cases.iter().zip(replies) {
        let (id, expect) = (&case["id"], case["expect"].as_object().unwrap());
        assert_eq!(&reply["id"], id);
        let allowed = expect.get("or_error").filter(|_| reply["error"].is_object());
        if let Some(culprit) = expect.get("error").or(allowed) {
            assert!(reply["error"]["culprits"].as_array().unwrap().contains(culprit), "{reply}");
        } else if expect.contains_key("tiling_data") {
            expect.iter().for_each(|(key, value)| assert_eq!(&reply[key], value, "{id}"));
        } else {
            assert!(reply["tiling_data"].is_string(), "{reply}");
        }
    }
}

#[test]
fn answers_the_sample() {
    meets_expectations(&sample());
}

#[test]
#[ignore = "needs TILING_CONFORMANCE"]
fn answers_all_conformance_cases() {
    meets_expectations(&conformance());
}

#[test]
fn an_unknown_name_is_a_refusal_that_blames_it() {
    let cases = [
        (json!({"op": "OnesLik"}), "op"),
        (json!({"platform": "Ascend1"}), "platform"),
        (json!({"platform": null}), "platform"),
        (json!({"platform": {"soc": "910b3", "aiv_cores": 0}}), "platform"),
        (json!({"inputs": [{"shape": [1], "dtype": "float17"}]}), "x"),
        (json!({"inputs": [{"dtype": "float16"}]}), "x"),
        (json!({"outputs": [{"shape": [1], "dtype": "half", "format": "NQ"}]}), "y"),
        (json!({"attrs": {"axis": 1}}), "axis"),
        (json!({"op": "GeluQuant", "attrs": {"quant_mode": {"a": 1}}}), "quant_mode"),
        (json!({"op": "DynamicBlockQuant", "attrs": {"min_scale": 1e300}}), "min_scale"),
        (json!({"extra_info": {"_op_vectorcore_num": "many"}}), "_op_vectorcore_num"),
    ];
    for (changes, culprit) in cases {
        let run = piped("batch -", format!("{}\n{ONES}", ones_with(changes)));
        let replies = run.replies();
        assert_eq!((run.status, &replies[0]["error"]["culprits"]), (1, &json!([culprit])));
        assert_eq!(replies[1]["tiling_data"], ONES_DATA);
    }
}

#[test]
fn many_lines_are_answered_in_order_up_to_a_malformed_one() {
    let case =
        |length| ones_with(json!({"id": null, "inputs": [{"shape": [length], "dtype": "half"}]}));
    let cases: String = (1..=5000).map(|length| format!("{}\n\n", case(length))).collect();
    let run = piped("batch -", format!("{cases}oops\n{cases}"));
    run.fails(2, "line 10001: expected a case");
    let replies = run.replies();
    assert_eq!(replies.len(), 5000);
    for (reply, length) in replies.iter().zip(1u32..) {
        assert_eq!(reply["id"], length);
        // Up to 4,096 bytes go to one core, whose length is the second field.
        let field = &reply["tiling_data"].as_str().unwrap()[8..16];
        assert!(length > 2048 || field == format!("{:08x}", length.swap_bytes()), "{reply}");
    }
}

#[test]
fn a_malformed_line_is_reported_with_its_number() {
    for (line, cause) in [
        ("oops", "expected a case"),
        (r#"{"op":"OnesLike""#, "EOF while parsing"),
        (r#"{"id":1}"#, "missing field `op`"),
        (r#"{"op":"OnesLike","inputs":[{"shape":[1.5]}]}"#, "invalid type: floating point `1.5`"),
        (&format!("{{{}", " ".repeat(16 << 20)), "is longer than the limit of 16 MiB"),
    ] {
        let run = piped("batch -", format!("{ONES}\n\n{line}\n{ONES}\n"));
        run.fails(2, &format!("standard input: line 3: {cause}"));
        assert_eq!(run.replies().len(), 1);
    }
    piped("batch -", "\noops\n").fails(2, "line 2: expected a JSON case, or a csv header");
    piped("batch -", format!("{ONES}\r{ONES}")).fails(2, "not in CR");
    tiling("batch absent.jsonl").fails(2, "absent.jsonl: ");
}

#[test]
fn soc_applies_only_to_cases_that_name_none() {
    let large = json!([{"shape": [1 << 24], "dtype": "float16"}]);
    let cases = [json!("910b3"), json!(null), json!({"aiv_cores": 7})]
        .map(|platform| ones_with(json!({"inputs": large, "platform": platform})));
    let replies = piped("batch - --soc 910b1", lines(&cases)).replies();
    assert_eq!(Vec::from_iter(replies.iter().map(|it| &it["block_dim"])), [40, 48, 7]);
}

#[test]
fn reads_any_encoding() {
    let case = ones_with(json!({"id": "用例一"}));
    for bytes in encodings(&format!("{case}\n\n{case}\n")) {
        let replies = piped("batch -", bytes).replies();
        assert_eq!(replies.len(), 2);
        assert!(replies.iter().all(|it| it["id"] == "用例一" && it["tiling_data"] == ONES_DATA));
    }
}

#[test]
fn reads_indented_json_and_arrays() {
    let (case, reply) = (ones_with(json!({})), piped("batch -", ONES).ok());
    assert_eq!(piped("batch -", format!("{case:#}\n{case:#}")).ok(), reply.repeat(2));
    assert_eq!(piped("batch -", format!("{:#}", json!([case, case]))).ok(), reply.repeat(2));
    assert_eq!(with_file("a.json", ONES.replace(',', ",\n"), "batch a.json").ok(), reply);
    piped("batch -", "\n[\n{\"op\": 1}]").fails(2, "line 3: invalid type: integer `1`");
}

#[test]
fn reads_the_tensors_and_attr_lists_of_do_op_tiling() {
    let attrs = |first: &str| {
        let case = json!({
            "op_type": "GeluQuant",
            "inputs": [
                {"shape": [64, 512], "ori_shape": [64, 512], "dtype": "FLOAT16", "format": "ND", "range": []},
                {"shape": [512], "dtype": "float"},
                null,
            ],
            "attrs": [
                {"name": first, "dtype": "str", "value": "tanh"},
                {"name": "op_para_size", "dtype": "int", "value": 1024},
                {"name": "mode", "dtype": "str", "value": "static"},
            ],
            "extra_info": {"_op_vectorcore_num": "8"},
        });
        piped("batch - --soc 910b3", case.to_string()).replies().remove(0)
    };
    let plan = "plan GeluQuant --soc 910b3 --aiv-cores 8 --json x=half:64x512 input_scale=fp32:512 \
                approximate=tanh quant_mode=static";
    assert_eq!(attrs("approximate")["tiling_data"], tiling(plan).replies()[0]["tiling_data"]);
    assert_eq!(attrs("round_mode")["error"]["culprits"], json!(["round_mode", "approximate"]));
}

#[test]
fn replies_before_the_next_line_arrives() {
    let mut child = command("batch -").spawn().unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, replies) = mpsc::channel();
    std::thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|it| sender.send(it)));
    for (before, after) in [("", "\n"), ("", "\n\n"), ("", "\n{"), ("\"k\":1,", "\n")] {
        let case = if before.is_empty() { ONES } else { &ONES[1..] };
        stdin.write_all(format!("{before}{case}{after}").as_bytes()).unwrap();
        let reply = replies.recv_timeout(Duration::from_secs(60)).expect("a reply").unwrap();
        assert!(reply.contains(ONES_DATA));
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn bench_times_each_case_and_reports_refusals() {
    let run = piped("bench - --calls 10", format!("{ONES}\n{}", ones_with(json!({"inputs": []}))));
    let words: Vec<&str> = run.stdout.split_whitespace().collect();
    assert_eq!(
        (run.status, &words[..2], &words[3..7]),
        (1, &["a", "OnesLike"][..], &["ns", "a", "refused:", "x:"][..])
    );
    assert!(words[2].parse::<f64>().unwrap() > 0.0);
    tiling("bench - --calls 0").fails(2, "--calls");
}

#[test]
fn a_file_without_cases_is_not_passed_over_in_silence() {
    for text in ["", "[]", "op_name,input_shapes\n"] {
        piped("batch -", text).fails(0, "warning: standard input: has no cases");
        piped("verify -", text).fails(2, "there is no case to verify");
    }
}

#[test]
fn says_how_to_write_a_float_that_is_not_finite() {
    for float in ["NaN", "Infinity", "-Infinity"] {
        for gap in ["", "\n"] {
            let case = format!(r#"{{{gap}"op":"OnesLike","attrs":{{"a":{float}}}}}"#);
            piped("batch -", case).fails(2, r#"not finite as "NaN", "inf" or "-inf""#);
        }
    }
}

#[test]
fn escapes_and_tabs_give_the_same_reply() {
    let other = ONES.replace("OnesLike", r"\u004fnesLike").replace(',', ",\t");
    assert_eq!(piped("batch -", other).ok(), piped("batch -", ONES).ok());
}
