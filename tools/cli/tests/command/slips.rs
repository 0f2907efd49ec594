//! What a case or a platform file gives, but not where or as the command looks for it.

use serde_json::{Value, json};

use crate::*;

fn batch(case: &Value) -> Run {
    piped("batch -", case.to_string())
}

#[test]
fn a_near_miss_or_a_misplaced_key_gets_a_warning() {
    let tensor = |key: &str| json!([{"shape": [1, 4096], "dtype": "half", key: "ND"}]);
    for (changes, warning) in [
        (
            json!({"attributes": {}}),
            "\"attributes\" of the case is not read; did you mean `attrs`?",
        ),
        (json!({"Plan": {}}), "did you mean `plan`?"),
        (json!({"expected": {}}), "did you mean `expect`?"),
        (json!({"output": []}), "did you mean `outputs`?"),
        (json!({"compileInfo": {}}), "did you mean `compile_info`?"),
        (json!({"tiling_key": 7}), "a plan to verify goes under `plan`"),
        (json!({"aiv_cores": 1}), "it belongs in `platform`"),
        (json!({"deterministic": 1}), "it belongs in `extra_info`"),
        (json!({"platform": {"soc": "910b3", "aiv_core": 1}}), "did you mean `aiv_cores`?"),
        (json!({"platform": {"soc": "910b3", "cores": 1}}), "it takes only soc, aiv_cores,"),
        (json!({"inputs": tensor("fromat")}), "of a tensor is not read; did you mean `format`?"),
        (json!({"inputs": [tensor("plan")]}), "it belongs beside `op`"),
        (json!({"extra_info": [{"determinstic": 1}]}), "did you mean `deterministic`?"),
        (json!({"plan": {"workspace": [1]}}), "of `plan` is not read; did you mean `workspaces`?"),
    ] {
        let run = batch(&ones_with(changes));
        run.fails(0, warning);
        assert_eq!(run.replies()[0]["tiling_data"], ONES_DATA);
    }
    piped("batch -", ONES.replace("\"op\"", "\"operator\"")).fails(2, "did you mean `op`?");
}

#[test]
fn keys_of_ones_own_get_none() {
    let tensor = json!({"shape": [4], "dtype": "half", "name": "x", "range": [], "ori_range": []});
    let own = ones_with(json!({"inputs": [tensor], "ok": 1, "name": 1, "tags": 1, "idx": 1}));
    assert_eq!(piped("batch -", lines(&[&sample()[..], &[own]].concat())).stderr, "");
}

#[test]
fn a_warning_is_told_once_with_its_first_case() {
    let slip = |id| ones_with(json!({"id": id, "atrs": {}}));
    let run = piped("batch -", format!("{ONES}\n{}", lines(&Vec::from_iter((5..500).map(slip)))));
    let warning = "warning: standard input: first in case 5: the key \"atrs\" of the case is not \
                   read; did you mean `attrs`?\n";
    assert_eq!(run.stderr, warning);
}

#[test]
fn verify_says_whose_plan_it_checked() {
    let plan = json!({"tiling_key": 0, "block_dim": 2, "workspaces": [16777216], "tiling_data": ONES_DATA});
    let cases = lines(&[ones_with(json!({"Plan": plan})), ones_with(json!({"plan": plan}))]);
    let run = piped("verify - --json", cases);
    run.fails(0, "plans checked: 1 from the Rust tiling, 1 from the case's `plan`");
    let [misplaced, given] = &run.replies()[..] else { panic!("{run:?}") };
    assert_eq!(misplaced["findings"][0]["kind"], "warning");
    assert_eq!((&misplaced["plan_from"], &given["plan_from"]), (&Value::Null, &json!("case")));
}

#[test]
fn takes_what_do_op_tiling_takes() {
    let gelu = |changes: Value| {
        let mut case = ones_with(changes);
        case["op"] = "GeluQuant".into();
        batch(&case)
    };
    let data = |run: &Run| run.replies()[0]["tiling_data"].as_str().unwrap().to_owned();
    let attr = |name: &str, value: Value| json!({"name": name, "value": value});
    let tanh = attr("approximate", json!("tanh"));
    let expected = data(&gelu(json!({"attrs": [tanh]})));
    let all = [
        attr("quant_mode", json!("dynamic")),
        attr("dst_type", json!(2)),
        attr("round_mode", json!("rint")),
    ];
    for (attrs, warning) in [
        (json!([tanh, attr("_impl", json!({}))]), "the private attr \"_impl\" is not read"),
        (json!({"approximate": "tanh", "_impl": 1}), "the private attr \"_impl\" is not read"),
        (json!([tanh, all[0], all[1], all[2], attr("more", json!(1))]), "it counts as private"),
    ] {
        let run = gelu(json!({"attrs": attrs}));
        run.fails(0, warning);
        assert_eq!(data(&run), expected);
    }

    let cores = |count: &str| json!({"_op_vectorcore_num": count});
    let limited =
        |info| batch(&ones_with(json!({"extra_info": info}))).replies()[0]["block_dim"].clone();
    assert_eq!(limited(json!([cores("9"), cores("1"), {"deterministic": 1}])), 1);

    for format in ["C1HWNCoC0", "fractal_nz_c0_8", "LOOKUP_KEYS", "FORMAT_NYUV_A", "UNDEFINED"] {
        let tensor = json!({"shape": [4096], "dtype": "half", "ori_format": format});
        assert_eq!(data(&batch(&ones_with(json!({"inputs": [[null, tensor]]})))), ONES_DATA);
    }
}

#[test]
fn a_document_on_one_line_has_the_limit_of_a_document() {
    let long = |mib: usize| format!("{}{ONES}", " ".repeat(mib << 20));
    assert_eq!(with_file("a.json", long(17), "batch a.json").replies().len(), 1);
    with_file("a.json", long(64), "batch a.json").fails(2, "limit of 64 MiB");
    with_file("a.txt", long(17), "batch a.txt").fails(2, "limit of 16 MiB");
}

#[test]
fn a_fault_in_a_document_has_its_line_and_column() {
    let text = format!("[\n  {ONES},\n  {{\"op\": 5}}\n]");
    with_file("a.json", text, "batch a.json")
        .fails(2, "line 3: invalid type: integer `5`, expected a string (column 10)");
}

#[test]
fn an_ini_that_lacks_a_key_never_changes_the_plan_in_silence() {
    let ini = "[version]\nSoC_version=Own\nShort_SoC_version=Ascend950\n[SoCInfo]\nai_core_cnt=32\n\
               cube_core_cnt=32\nvector_core_cnt=64\n[AICoreSpec]\nub_size=253952\n";
    let call = "plan GeluQuant x=half:4096x1024 --json";
    let own = |ini: &str| with_file("a.ini", ini, &format!("{call} --ini a.ini"));
    assert_eq!(own(ini).ok(), tiling(&format!("{call} --soc Ascend950PR_9589")).ok());

    let unknown = ini.replace("Ascend950", "Ascend1000");
    own(&unknown).fails(2, "has no `core_type_list` in `[SoCInfo]`");
    own(&unknown.replace("[SoCInfo]", "[SoCInfo]\ncore_type_list=AICore"))
        .fails(0, "has no `NpuArch`");
}

#[test]
fn an_argument_outside_its_place_is_named() {
    let case =
        r#"{"op":"GeluQuant","inputs":[{"shape":[4,8],"dtype":"half"}],"approximate":"tanh"}"#;
    piped("batch - --soc 910b3", case)
        .fails(0, "\"approximate\" of the case is not read; it belongs in `attrs`");

    let sheet = "op_name;input_shapes;input_dtypes;output_dtypes\nones_like;((8,),);half;";
    assert_eq!(piped("batch - --soc 910b3", format!("{sheet}half")).stderr, "");
    piped("batch - --soc 910b3", format!("{sheet}int8"))
        .fails(0, "int8 of `output_dtypes` is not read");
}
