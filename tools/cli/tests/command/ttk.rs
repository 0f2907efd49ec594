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
