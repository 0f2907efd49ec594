//! The macros against CANN's real structs and template keys, each written out as Rust and built.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tiling_core::DType;
use tiling_tests::{conformance_dir, jsonl, root};

/// Runs `main` as a crate whose only dependency is the core, and returns its folder and output.
fn build_and_run(name: &str, main: &str) -> (PathBuf, String) {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("corpus");
    let (dir, core) = (scratch.join(name), root().join("tiling-core"));
    let manifest = format!(
        "[package]\nname = {name:?}\nedition = \"2024\"\n[workspace]\n[profile.dev]\ndebug = false\n\
         [dependencies]\ntiling-core.path = {core:?}\n"
    );
    fs::create_dir_all(dir.join("src")).unwrap();
    fs::write(dir.join("Cargo.toml"), manifest).unwrap();
    fs::write(dir.join("src/main.rs"), main).unwrap();
    fs::copy(root().join("Cargo.lock"), dir.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--offline", "--target-dir"]).arg(scratch.join("target"));
    let output = succeed(cargo.current_dir(&dir));
    (dir, output)
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// Defines the struct as `rust_name`, and those that it holds, with every size and offset pinned.
fn pinned(layout: &Value, rust_name: &str, out: &mut String) {
    let mut fields = String::new();
    for (index, field) in items(&layout["fields"]).iter().enumerate() {
        let mut ty = match field["type"].as_str() {
            Some("char") => "CChar".to_owned(),
            Some(scalar) => scalar.to_owned(),
            None => {
                let inner = format!("{rust_name}F{index}");
                pinned(&field["struct"], &inner, out);
                inner
            }
        };
        if let Some(len) = field["len"].as_u64() {
            ty = format!("[{ty}; {len}]");
        }
        let (name, offset) = (&field["name"], &field["offset"]);
        fields += &format!("#[tiling(name = {name}, offset = {offset})] f{index}: {ty},\n");
    }
    let (name, size) = (&layout["name"], &layout["size"]);
    *out += &format!("#[tiling_data(name = {name}, size = {size})]\n");
    *out += &format!("struct {rust_name} {{\n{fields}}}\n");
}

#[test]
#[ignore = "needs TILING_CONFORMANCE"]
fn every_real_struct_has_canns_layout_in_rust_and_in_c() {
    let layouts = jsonl(&conformance_dir(), "layouts");
    assert_eq!(layouts.len(), 566);
    let (mut main, mut all) =
        (String::from("use tiling_core::{cpp, prelude::*};\n"), String::new());
    for (index, layout) in layouts.iter().enumerate() {
        pinned(layout, &format!("S{index}"), &mut main);
        all += &format!("S{index}::LAYOUT, ");
    }
    main += &format!("const ALL: &[&tiling_core::layout::StructLayout] = &[{all}];\n");
    main += r#"
        fn main() -> Result<()> {
            for (index, &layout) in ALL.iter().enumerate() {
                std::fs::write(format!("{index}.h"), cpp::header(layout)?).unwrap();
                std::fs::write(format!("{index}_cann.h"), cpp::registration(layout)?).unwrap();
            }
            Ok(())
        }"#;
    let (dir, _) = build_and_run("layouts", &main);

    let mut compiler = Command::new(std::env::var("CXX").unwrap_or("c++".into()));
    compiler.args(["-xc++", "-std=c++11", "-fsyntax-only", "-Wall", "-Wextra", "-Werror"]);
    succeed(compiler.current_dir(dir).args((0..layouts.len()).map(|index| format!("{index}.h"))));
}

/// The type that stands for an argument, and one of its values.
fn typed(argument: &Value, value: &Value) -> (&'static str, String) {
    match argument["kind"].as_str().unwrap() {
        "bool" => ("bool", (value == 1).to_string()),
        "dtype" => {
            ("DType", format!("DType::{:?}", DType::from_code(value.as_i64().unwrap()).unwrap()))
        }
        "format" => ("Format", format!("Format::from_code({value})")),
        "kernel_type" => ("u8", value.to_string()),
        "uint" => ("u64", value.to_string()),
        other => panic!("unknown kind {other}"),
    }
}

#[test]
#[ignore = "needs TILING_CONFORMANCE"]
fn every_real_template_key_encodes_and_decodes() {
    let (mut main, mut expected) = (String::new(), String::new());
    for (index, declaration) in jsonl(&conformance_dir(), "tpl_keys").iter().enumerate() {
        let arguments = items(&declaration["args"]);
        main += &format!("#[tiling_key(template)]\nstruct K{index} {{\n");
        for (at, argument) in arguments.iter().enumerate() {
            if let Some(bits) = argument["bits"].as_u64() {
                main += &format!("#[key(bits = {bits})] ");
            }
            if let Some(values) = argument["values"].as_array() {
                let values = Vec::from_iter(values.iter().map(|value| typed(argument, value).1));
                main += &format!("#[key(values = [{}])] ", values.join(", "));
            }
            main += &format!("a{at}: {},\n", typed(argument, &0.into()).0);
        }
        main += "}\n";
        for case in items(&declaration["cases"]) {
            let values = arguments.iter().zip(items(&case["values"])).enumerate();
            let fields: String = values
                .map(|(at, (it, value))| format!("a{at}: {}, ", typed(it, value).1))
                .collect();
            main += &format!("round_trip(K{index} {{ {fields}}});\n");
            expected += &format!("{}\n", case["key"]);
        }
    }
    let helpers = r#"
        use tiling_core::prelude::*;
        fn round_trip<K: TilingKey + PartialEq + std::fmt::Debug>(key: K) {
            let number = key.encode().unwrap();
            assert_eq!(K::decode(number).unwrap(), key);
            println!("{number}");
        }"#;
    assert_eq!(expected.lines().count(), 78);
    assert_eq!(build_and_run("keys", &format!("{helpers}\nfn main() {{\n{main}}}\n")).1, expected);
}
