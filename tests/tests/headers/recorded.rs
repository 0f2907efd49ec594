//! What CANN's own code holds for real `OpDef`s and key headers.

use std::fmt::Write;
use std::path::Path;

use serde_json::{Value, json};
use tiling_tests::{conformance_dir, jsonl};

use crate::project::Project;
use crate::tiling;

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// A record without what only says where it is from.
fn facts(mut record: Value) -> Value {
    for key in ["repo", "commit", "path", "includes", "include_first", "quirk"] {
        record.as_object_mut().unwrap().remove(key);
    }
    record
}

fn op_def(record: &Value) -> String {
    let mut body = String::new();
    for attr in items(&record["attrs"]) {
        let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
        let setter = String::from_iter(
            text(&attr["type"]).replace("str", "string").split('_').map(capitalised),
        );
        let (option, default) = match &attr["default"] {
            Value::Null => ("REQUIRED", String::new()),
            list @ Value::Array(_) => {
                ("OPTIONAL", list.to_string().replace('[', "{").replace(']', "}"))
            }
            other => ("OPTIONAL", other.to_string()),
        };
        writeln!(body, "Attr({}).AttrType({option}).{setter}({default});", attr["name"]).unwrap();
    }
    for (soc, tensors) in record["socs"].as_object().unwrap() {
        writeln!(body, "OpAICoreConfig {soc};").unwrap();
        for (side, list) in [("Input", "inputs"), ("Output", "outputs")] {
            for tensor in items(&tensors[list]) {
                let enumerators = |key: &str, prefix: &str| {
                    let names = items(&tensor[key])
                        .iter()
                        .map(|it| format!("ge::{prefix}{},", text(it).to_uppercase()));
                    String::from_iter(names).replace("FLOAT32", "FLOAT").replace("BFLOAT16", "BF16")
                };
                let (dtypes, formats) =
                    (enumerators("dtypes", "DT_"), enumerators("formats", "FORMAT_"));
                let (name, arity) = (&tensor["name"], text(&tensor["arity"]).to_uppercase());
                let depend =
                    if tensor["value_dependent"] == true { ".ValueDepend(REQUIRED)" } else { "" };
                writeln!(body, "{soc}.{side}({name}).ParamType({arity}).DataType({{{dtypes}}}).Format({{{formats}}}){depend};").unwrap();
            }
        }
        writeln!(body, "AICore().AddConfig(\"{soc}\", {soc});").unwrap();
    }
    let op = text(&record["op"]);
    format!(
        "class {op} : public OpDef {{ {op}(const char* name) : OpDef(name) {{\n{body}}} }};\nOP_ADD({op});"
    )
}

/// It has one group for each recorded key.
fn key_header(record: &Value) -> String {
    let (mut declared, mut groups) =
        (String::new(), vec![String::new(); items(&record["keys"]).len()]);
    let mut shift = 0;
    for part in items(&record["parts"]) {
        let (name, kind, bits) = (
            text(&part["name"]),
            text(&part["kind"]).to_uppercase(),
            part["bits"].as_u64().unwrap(),
        );
        let (width, list) = if kind == "UINT" {
            (format!("{bits},"), "ASCENDC_TPL_UI_LIST,")
        } else {
            Default::default()
        };
        let values = String::from_iter(items(&part["values"]).iter().map(|it| format!("{it},")));
        let input =
            part["input"].as_u64().map(|it| format!("ASCENDC_TPL_INPUT({it})")).unwrap_or_default();
        writeln!(declared, "ASCENDC_TPL_{kind}_DECL({name}, {width}{list}{values}{input}),")
            .unwrap();
        for (group, key) in groups.iter_mut().zip(items(&record["keys"])) {
            let code = key.as_u64().unwrap() >> shift & ((1 << bits) - 1);
            let value =
                if kind == "UINT" { part["values"][code as usize].clone() } else { json!(code) };
            write!(group, "ASCENDC_TPL_{kind}_SEL({name}, {list}{value}),").unwrap();
        }
        shift += bits;
    }
    let groups =
        String::from_iter(groups.iter().map(|group| format!("ASCENDC_TPL_ARGS_SEL({group}),\n")));
    format!(
        "ASCENDC_TPL_ARGS_DECL({},\n{declared});\nASCENDC_TPL_SEL(\n{groups});",
        text(&record["op"])
    )
}

#[test]
#[ignore = "needs the conformance data in TILING_CONFORMANCE"]
fn every_record_is_read_back_and_imports_as_rust_that_matches() {
    let [defs, keys] = ["opdefs", "key_headers"].map(|name| jsonl(&conformance_dir(), name));
    assert_eq!((defs.len(), keys.len()), (200, 120));
    let project = Project::new("recorded_operators");
    project.write("src/lib.rs", "");
    let mut modules = String::new();
    for (index, def) in defs.into_iter().enumerate() {
        let mut files = vec![("def.cpp", op_def(&def), facts(def))];
        files.extend(keys.get(index).map(|key| {
            let mut expected = facts(key.clone());
            expected["key_count"] = items(&key["keys"]).len().into();
            ("key.h", key_header(key), expected)
        }));
        for (name, text, expected) in files {
            let file = format!("{index}/{name}");
            project.write(&file, text);
            let described = tiling(&project.0, &["describe", &file, "--json"]).ok();
            assert_eq!(serde_json::from_str::<Value>(&described).unwrap(), expected);
        }
        let rust = tiling(&project.0, &["import", &index.to_string()]).ok();
        writeln!(modules, "pub mod m{index} {{\n{rust}}}").unwrap();
    }
    project.write("src/lib.rs", format!("#![deny(warnings)]\n{modules}"));
    project.succeed("check");
}

#[test]
#[ignore = "needs TILING_CONFORMANCE, and the recorded repositories side by side in TILING_SOURCES"]
fn nine_in_ten_real_files_are_read_and_none_is_misread() {
    let Some(sources) = std::env::var_os("TILING_SOURCES") else {
        // Past the harness, which would hide this for a test that passes.
        let note = b"skipped: TILING_SOURCES is not set, so no real OpDef or key header was read\n";
        return std::io::Write::write_all(&mut std::io::stderr(), note).unwrap();
    };
    for records in ["opdefs", "key_headers"].map(|name| jsonl(&conformance_dir(), name)) {
        let mut read = 0;
        for record in &records {
            let file = format!("{}/{}", text(&record["repo"]), text(&record["path"]));
            let mut arguments = vec!["describe", &file, "--json"];
            for (key, flag) in [("includes", "-I"), ("include_first", "--include")] {
                arguments.extend(items(&record[key]).iter().flat_map(|path| [flag, text(path)]));
            }
            let run = tiling(Path::new(&sources), &arguments);
            if run.status == 0 {
                let mut described: Value = serde_json::from_str(&run.stdout).unwrap();
                if let Some(Value::Array(keys)) = described.get_mut("keys") {
                    keys.truncate(items(&record["keys"]).len());
                }
                assert_eq!(described, facts(record.clone()), "{file}");
                read += 1;
            }
        }
        assert!(10 * read >= 9 * records.len(), "only {read} of {} were read", records.len());
    }
}
