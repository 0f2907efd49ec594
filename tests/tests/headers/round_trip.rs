//! Header, `tiling import`, Rust, generated header: the layout stays the same.

use std::fmt::Write;
use std::path::PathBuf;

use serde_json::Value;

use crate::project::Project;
use crate::tiling;

/// Imports each header as a module, in which every struct must match the header, and generates a
/// header for each struct again. Returns the paths of those of each module.
fn round_trip(project: &Project, headers: &[String]) -> Vec<Vec<PathBuf>> {
    let (mut modules, mut writes, mut generated) = (String::new(), String::new(), Vec::new());
    for (index, header) in headers.iter().enumerate() {
        let input = format!("in/{index}.h");
        project.write(&input, header);
        let rust = tiling(&project.0, &["import", &input]).ok();
        let names =
            rust.lines().filter_map(|line| line.strip_prefix("pub struct ")?.strip_suffix(" {"));
        let paths = names.map(|name| {
            let path = project.0.join(format!("in/{index}.{name}.h"));
            writeln!(
                writes,
                "write({path:?}, <m{index}::{name} as tiling_core::TilingData>::LAYOUT);"
            )
            .unwrap();
            path
        });
        generated.push(paths.collect());
        // Two structs of one name cannot be told apart by it.
        let matches = format!("#[tiling_data(matches = {input:?}, ");
        let rust = if header.contains("namespace") {
            rust
        } else {
            rust.replace("#[tiling_data(", &matches)
        };
        writeln!(modules, "pub mod m{index} {{\n{rust}}}").unwrap();
    }
    project.write("src/lib.rs", format!("#![deny(warnings)]\n{modules}"));
    let name = project.0.file_name().unwrap().display();
    project.write(
        "src/main.rs",
        format!(
            "use {name}::*;
            fn write(path: &str, layout: &'static tiling_core::layout::StructLayout) {{
                std::fs::write(path, tiling_core::cpp::header(layout).unwrap()).unwrap();
            }}
            fn main() {{\n{writes}}}"
        ),
    );
    project.succeed("run");
    generated
}

/// Appends a struct in the form of `layout --json` in the macro dialect, after those that it holds.
fn declare(layout: &Value, header: &mut String) {
    let mut text = format!("BEGIN_TILING_DATA_DEF({})\n", layout["name"].as_str().unwrap());
    for field in layout["fields"].as_array().unwrap() {
        let name = field["name"].as_str().unwrap();
        let Some(ty) = field["type"].as_str() else {
            declare(&field["struct"], header);
            let nested = field["struct"]["name"].as_str().unwrap();
            writeln!(text, "TILING_DATA_FIELD_DEF_STRUCT({nested}, {name});").unwrap();
            continue;
        };
        let ty = match ty.split_at(1) {
            ("f", "32") => "float".into(),
            ("i", bits) => format!("int{bits}_t"),
            ("u", bits) => format!("uint{bits}_t"),
            _ => ty.to_owned(),
        };
        match field["len"].as_u64() {
            Some(len) => writeln!(text, "TILING_DATA_FIELD_DEF_ARR({ty}, {len}, {name});").unwrap(),
            None => writeln!(text, "TILING_DATA_FIELD_DEF({ty}, {name});").unwrap(),
        }
    }
    if !header.contains(&text) {
        writeln!(header, "{text}END_TILING_DATA_DEF").unwrap();
    }
}

/// Both the first header and the last must print as the line that the first was made from.
fn assert_layouts_survive(project: &Project, lines: &[&str]) {
    let layouts: Vec<Value> =
        lines.iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut headers = vec![String::new(); lines.len()];
    layouts.iter().zip(&mut headers).for_each(|(layout, header)| declare(layout, header));
    for (index, generated) in round_trip(project, &headers).iter().enumerate() {
        let name = layouts[index]["name"].as_str().unwrap();
        for header in [&format!("in/{index}.h"), generated.last().unwrap().to_str().unwrap()] {
            let json = tiling(&project.0, &["layout", header, "--json", "--struct", name]).ok();
            assert_eq!(json.trim_end(), lines[index], "{header}");
        }
    }
}

#[test]
fn a_struct_with_every_kind_of_gap_survives() {
    let line = concat!(
        r#"{"name":"Outer","size":32,"fields":[{"name":"loop","type":"bool","offset":0},"#,
        r#"{"name":"inner","struct":{"name":"TCubeTiling","size":8,"fields":["#,
        r#"{"name":"N","type":"u16","offset":0}]},"offset":8},"#,
        r#"{"name":"op_name","type":"char","len":3,"offset":16},"#,
        r#"{"name":"scales","type":"f32","len":2,"offset":20}]}"#,
    );
    assert_layouts_survive(&Project::new("small"), &[line]);
}

#[test]
#[ignore = "needs the conformance data in TILING_CONFORMANCE"]
fn every_recorded_layout_survives() {
    let text =
        std::fs::read_to_string(tiling_tests::conformance_dir().join("layouts.jsonl")).unwrap();
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines.len(), 566);
    assert_layouts_survive(&Project::new("recorded"), &lines);
}

#[test]
fn awkward_structs_compile_and_survive() {
    let project = Project::new("awkward");
    let twins = "namespace a { struct Twin { int a; }; } namespace b { struct Twin { char b; }; }";
    let generated = round_trip(&project, &[include_str!("awkward.h").into(), twins.into()]);
    assert_eq!(generated.iter().map(Vec::len).collect::<Vec<_>>(), [23, 2]);
    for header in &generated[0] {
        tiling(&project.0, &["diff", "in/0.h", header.to_str().unwrap()]).ok();
    }
    // The fence in a comment has not become a doctest.
    assert!(!project.succeed("test").contains("running 1 test"));
}
