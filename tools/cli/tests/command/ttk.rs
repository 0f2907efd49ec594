use serde_json::{Value, json};

use crate::*;

const HEADER: &str =
    "testcase_name,op_name,input_shapes,input_dtypes,attributes,is_enabled,soc_series";
const ROW: &str = r#"用例,gelu_quant,"((4, 1024), (1024,), None)","('float16', 'float32', 'float32')","{'quant_mode': 'static'}",True,"#;

fn batch(contents: impl AsRef<[u8]>) -> Run {
    with_file("a.csv", contents, "batch a.csv --soc 910b3")
}

fn data_of(plan: &str) -> Value {
    tiling(&format!("plan --json --soc 910b3 {plan}")).replies()[0]["tiling_data"].clone()
}

#[test]
fn reads_what_spreadsheets_save() {
    let expected = data_of("GeluQuant x=half:4x1024 input_scale=fp32:1024 quant_mode=static");
    let plain = format!("{HEADER}\n{ROW}\n");
    let row = "用例;gelu_quant;[[4,1024],(1024,),None,];('float16','float32');{‘quant_mode’: ‘static’};TRUE;";
    let semicolons =
        format!("测试用例, 第一版;;\n;;\n{}\n\n{row}\n;;;\n", HEADER.replace(',', ";"));
    let tabs = semicolons.replace(';', "\t").replace("op_name", " Op Name ");
    for bytes in [plain, semicolons, tabs].iter().flat_map(|text| encodings(text)) {
        for run in [batch(&bytes), piped("batch - --soc 910b3", &bytes)] {
            let [reply] = &run.replies()[..] else { panic!("{}", run.stderr) };
            assert_eq!((&reply["id"], &reply["tiling_data"]), (&json!("用例"), &expected));
        }
    }
}

#[test]
fn mends_lost_commas() {
    let rows = [
        r#""((1, 4096),)","('float16',)","((1, 4096),)",('float16')"#,
        r#""(1, 4096)",'float16',"(1, 4096)",float16"#,
        r#""((4096),)",half,ELEWISE,half"#,
    ];
    for row in rows {
        let run = batch(format!(
            "op_name,input_shapes,input_dtypes,output_shapes,output_dtypes\nones_like,{row}"
        ));
        assert_eq!(run.replies()[0]["tiling_data"], ONES_DATA, "{row}");
    }
}

#[test]
fn skips_disabled_rows_and_api_calls() {
    let disabled = ROW.replace("True", "False");
    let api = "testcase_name,api_name,tensor_view_shapes\na,torch.add,()";
    let run = batch(format!("{HEADER}\n{disabled}\n{api}\n{HEADER}\n{ROW}"));
    run.fails(0, "a.csv: skipped API calls");
    assert_eq!(run.replies().len(), 1);
}

#[test]
fn soc_must_be_of_the_rows_family() {
    let text = format!("{HEADER}\n{ROW}\"('Ascend950',)\"");
    assert_eq!(batch(&text).replies()[0]["error"]["culprits"], json!(["platform"]));
    assert_eq!(piped("verify - --soc Ascend950PR_9589", &text).ok(), "1 ok, 0 not ok\n");
}

#[test]
fn a_malformed_row_is_reported_with_its_line() {
    for (row, cause) in [
        (ROW.replace("None)", "None"), "input_shapes: expected `,` or `)`"),
        (ROW.replace("(4,", "(four,"), "input_shapes: a dim is `four`"),
        (ROW.replace("True", "maybe"), "is_enabled: is `maybe`"),
        (ROW.replace('"', ""), "has 13 cells for 7 columns"),
        (format!("{ROW}\"\nb,ones_like"), "a quote is not closed"),
        (format!("{HEADER},attributes"), "the header has the column `attributes` more than once"),
    ] {
        let run = batch(format!("title\r\n{HEADER}\r\n{ROW}\r\n\r\n{row}\r\n"));
        run.fails(2, &format!("a.csv: line 5: {cause}"));
    }
}

#[test]
fn later_columns_of_attrs_continue_and_override_the_first() {
    let run = batch(
        r#"op_name,input_shapes,input_dtypes,attributes9,attributes,attributes1
gelu_quant,"((4,1024),(1024,))",half,"{'approximate':'tanh'}","{'approximate':'none'}","{'quant_mode':'static'}""#,
    );
    let plan = "GeluQuant x=half:4x1024 input_scale=half:1024 quant_mode=static approximate=tanh";
    assert_eq!((&run.replies()[0]["tiling_data"], &*run.stderr), (&data_of(plan), ""));
}

#[test]
fn shapes_may_be_computed_or_left_to_inference() {
    for (input, output) in [
        ("((4*1024,),)", "ELEWISE(0,)"),
        ("((2**12,),)", "ELEWISE(1, None)"),
        ("((1,) + (4096,),)", "REDUCE"),
        ("((4096,),)*1", "((8192//2,),)"),
    ] {
        let header = "op_name,input_shapes,input_dtypes,output_shapes,output_dtypes";
        let run = batch(format!("{header}\nones_like,\"{input}\",half,\"{output}\",half"));
        assert_eq!(run.replies()[0]["tiling_data"], ONES_DATA, "{input}: {}", run.stderr);
    }
}

#[test]
fn an_attr_or_a_column_that_is_not_read_is_named() {
    let run = batch(
        r#"op_name,input_shapes,input_dtypes,attributes,input_format,precision_tolerances
ones_like,"((4096,),)",half,"{'impl_mode':'high_precision'}"
gelu_quant,"((4,64),)",half,"{'aproximate':'tanh', 'input_scale': 2}""#,
    );
    assert_eq!(run.replies()[0]["tiling_data"], ONES_DATA);
    run.fails(0, "first in case 1: OnesLike has no attr `impl_mode`, so it is not read\n");
    run.fails(0, "no attr `aproximate`, so it is not read; did you mean `approximate`?");
    run.fails(0, "the input `input_scale` is absent, so its values are not read");
    run.fails(0, "the column \"input_format\" is not read; did you mean `input_formats`?");
    assert_eq!(run.stderr.lines().count(), 4);
}

#[test]
fn attrs_and_values_go_by_their_aliases() {
    let folder = tempfile::tempdir().unwrap();
    let definition = r#"
        class Sum : public OpDef { public: explicit Sum(const char *name) : OpDef(name) {
            Input("x").DataType({ge::DT_INT8}); Output("y").Follow("x");
            Attr("axes").ListInt(); AICore().AddConfig("ascend910b"); } };
        OP_ADD(Sum);"#;
    let rows = r#"op_name,input_shapes,input_dtypes,output_shapes,output_dtypes,attributes
sum,"((2,),)",int8,"((),)",int8,"{'axis': 'wrong'}"
sum,"((2,),)",int8,"((),)",int8,"{'axes': [0], 'x_in__': [1, 300]}"
sum,"((2,),)",int8,"((),)",int8,"{'axes': [0], 'axis': 'wrong'}""#;
    std::fs::write(folder.path().join("sum_def.cpp"), definition).unwrap();
    std::fs::write(folder.path().join("a.csv"), rows).unwrap();
    let run = in_folder(&folder, "verify a.csv --def sum_def.cpp --soc 910b3");
    let [attr, values, both, _] = Vec::from_iter(run.stdout.lines())[..] else { panic!("{run:?}") };
    assert!(attr.starts_with("1: refused: axes: is \"wrong\""), "{attr}");
    assert!(values.starts_with("2: refused: x: ") && values.contains("300"), "{values}");
    assert!(both.starts_with("3: plan: the operator has only a definition"), "{both}");
    run.fails(1, "first in case 3: Sum has no attr `axis`");
}

#[test]
fn no_row_vanishes_unmentioned() {
    let row = |name: &str, rest: &str| format!("{name},ones_like,\"((4096,),)\",half,{rest}\n");
    let rows = [
        row("early", ""),
        "testcase_name,op_name,input_shapes,input_dtypes,is_enabled,soc_series,remark\n".into(),
        row("off", "0"),
        row("not here", ",\"('-Ascend310P', '-Ascend910B')\""),
        row("not there", ",\"('-Ascend310P',)\""),
        row("both", ",\"('Ascend910B', '-Ascend910B')\""),
        row("odd_shape", ",,API name"),
        row("off", "False").repeat(30),
    ];
    let run = batch(rows.concat());
    assert_eq!(
        Vec::from_iter(run.replies().iter().map(|it| it["id"].clone())),
        ["not there", "odd_shape"]
    );
    run.fails(0, "skipped the rows above the header: line 1\n");
    run.fails(0, "excludes this SoC: line 4 \"not here\", line 6 \"both\"\n");
    run.fails(0, "turns off: line 3 \"off\", line 8 \"off\",");
    run.fails(0, "line 26 \"off\", and 11 more\n");
}

#[test]
fn unknown_origin_dims_are_those_of_the_storage() {
    let header = "op_name,input_shapes,input_dtypes,input_ori_shapes,input_ori_formats";
    let row = |format| format!("ones_like,\"((1,4096),)\",half,\"((-1,-1),)\",{format}");
    let replies = batch(format!("{header}\n{}\n{}", row("ND"), row("NC"))).replies();
    assert_eq!(replies[0]["tiling_data"], ONES_DATA);
    assert_eq!(replies[1]["error"]["culprits"], json!(["x"]));
}
