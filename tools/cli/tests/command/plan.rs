use serde_json::json;

use crate::*;

const GELU: &str = "plan GeluQuant --soc Ascend910B3 x=bf16:2048x14336 quant_mode=dynamic";

#[test]
fn shows_outputs_key_cores_workspaces_and_fields() {
    // Pictures of the cores and of UB follow the fields.
    let text = tiling(GELU).ok();
    insta::assert_snapshot!(text.split("\n\n").take(3).collect::<Vec<_>>().join("\n\n"));
}

#[test]
fn json_adds_to_the_keys_of_batch() {
    let plan = tiling("plan OnesLike --soc 910b3 x=half:1x4096 --json").replies().remove(0);
    let reply = piped("batch -", ONES).replies().remove(0);
    for (key, value) in reply.as_object().unwrap().iter().filter(|(key, _)| *key != "id") {
        assert_eq!(&plan[key], value);
    }
    let y = json!({"name": "y", "shape": [1, 4096], "dtype": "float16", "format": "ND"});
    assert_eq!((&plan["outputs"], &plan["fields"]["formerNum"]), (&json!([y]), &json!(2)));

    let packed = "plan OnesLike --soc 910b3 --json x=half:2x8@16 y=half:2x8@16";
    assert_eq!(tiling(packed).replies()[0]["outputs"][0]["ori_shape"], json!([16]));

    let refused = tiling("plan OnesLike --soc 910b3 x=int64:4 --json");
    assert_eq!((refused.status, &refused.replies()[0]["error"]["culprits"]), (1, &json!(["x"])));
}

#[test]
fn takes_common_spellings() {
    let expected = tiling("plan GeluQuant --soc Ascend910B3 x=float16:2048x14336").ok();
    for x in ["fp16:[2048,14336]", "half:2048,14336", "FLOAT16[2048,14336]", "f16:(2048X14336):nd"]
    {
        assert_eq!(
            tiling(&format!("plan gelu_quant x={x} dst_type=int8 --soc 910b3")).ok(),
            expected
        );
    }
}

#[test]
fn a_typo_gets_a_suggestion() {
    for (right, typo) in [
        ("GeluQuant", "GeluQaunt"),
        ("Ascend910B3", "Acsend910B3"),
        ("bf16", "bf61"),
        ("quant_mode", "quant_mod"),
    ] {
        tiling(&GELU.replace(right, typo)).fails(2, &format!("did you mean `{right}`?"));
    }
    tiling(&GELU.replace("dynamic", "dinamic")).fails(1, "did you mean \"dynamic\"?");
}

#[test]
fn says_what_is_wrong_with_an_argument() {
    for (arguments, status, message) in [
        ("x", 2, "`x` must be NAME=VALUE"),
        ("x=4x4", 2, "x: is `4x4`, but must be DTYPE:DIMS"),
        ("x=half:", 2, "x: has no dims"),
        ("x=half:4x1.5", 2, "x: a dim is `1.5`"),
        ("x=half:4x", 2, "x: a dim is ``"),
        ("x=half:None", 2, "x: a dim is `None`"),
        ("x=half:4x4 --ub-size 192K", 2, "must be a whole number in decimal digits"),
        ("x=half:99999999999999999999", 2, "must be an integer of 64 bits"),
        ("x=int8:1=300", 2, "x: 300 cannot be given as int8"),
        ("", 1, "x: "),
        ("x=half:-1x4", 1, "x: "),
        ("x=half:4x4 x=half:4x4", 1, "x: "),
        ("x=half:4x4 dst_type=2 dst_type=2", 1, "dst_type: is given twice"),
        ("x=half:4x4 --aiv-cores -1", 1, "platform: aiv_cores is -1"),
    ] {
        tiling(&format!("plan GeluQuant --soc 910b3 {arguments}")).fails(status, message);
    }
    tiling("plan OnesLike x=half:4").fails(2, "give --soc or --ini");
}

#[test]
fn reads_a_platform_file() {
    let ini = "# 平台\n[version]\nSoC_version=Mine\n[SoCInfo]\nai_core_cnt=3\n[AICoreSpec]\nub_size=4096\n";
    let plan = |ini| with_file("a.ini", ini, "plan OnesLike --ini a.ini x=half:1000000");
    for bytes in encodings(ini) {
        assert!(plan(bytes).ok().contains("3 of 3 vector cores"));
    }
    plan(ini.replace("=3", "=three").into()).fails(2, "a.ini: `ai_core_cnt` is `three` on line 5");
}

#[test]
fn lists_and_describes() {
    let list = tiling("list").ok();
    let names = Vec::from_iter(list.lines().map(|line| line.split(' ').next().unwrap()));
    assert!(names.is_sorted() && ["DynamicQuant", "HcPre"].iter().all(|it| names.contains(it)));
    insta::assert_snapshot!(tiling("describe ones_like").ok());
    assert!(tiling("describe GeluQuant").ok().contains(r#""none" or "tanh"; default "none""#));

    let socs = tiling("socs").ok();
    let row = socs.lines().find(|line| line.starts_with("Ascend910B3 ")).unwrap();
    assert_eq!(
        Vec::from_iter(row.split_whitespace())[1..6],
        ["Ascend910B", "2201", "20", "40", "196352"]
    );
    assert_eq!(socs.lines().count(), 1 + 69);
}
