//! What `tiling import` writes compiles, and means what the C++ means.

use serde_json::Value;

use crate::project::Project;
use crate::tiling;

const INITIALISERS: &str = r#"
    constexpr int DEPTH = 2;
    struct Scan { uint32_t rows = 0, buffers = DEPTH; int32_t axis{-1}; float eps = 1e-5f; bool on = true; };
    struct Outer {
        Scan scans[2];
        int16_t few[3] = {1, 2}, many[2][20] = {{7}};
        half one = 1;
        char tag = 'a';
        int lost = UNKNOWN;
        TCubeTiling cube;
    };
    BEGIN_TILING_DATA_DEF(Host)
        TILING_DATA_FIELD_DEF(uint32_t, batch);
        TILING_DATA_FIELD_DEF_STRUCT(Mc2HcommCfg, comm);
    END_TILING_DATA_DEF"#;

#[test]
fn initialisers_and_library_structs_are_kept() {
    let project = Project::new("initialisers");
    project.write("t.h", INITIALISERS);
    let run = tiling(&project.0, &["import", "t.h"]);
    assert_eq!(
        run.stderr,
        "warning: t.h:9: cannot evaluate `UNKNOWN`, so `lost` has no `default`\n"
    );
    let main = r#"fn main() {
        let Outer { scans: [_, scan], few, many, one, tag, cube, .. } = Outer::default();
        let comm = Host::default().comm;
        println!("{scan:?} {few:?} {:?} {one} {} {} {}", &many[0][..2], tag.0, cube.m, comm.op_type);
    }"#;
    project.write("src/main.rs", run.stdout.replace("data(", "data(matches = \"t.h\", ") + main);
    let expected =
        "Scan { rows: 0, buffers: 2, axis: -1, eps: 1e-5, on: true } [1, 2, 0] [7, 0] 1 97 0 0\n";
    assert_eq!(project.succeed("run"), expected);
}

/// An operator with a kernel and a struct for each of two generations, and awkward names.
const FOLDER: [(&str, &str); 6] = [
    (
        "op_host/mix_def.cpp",
        r#"class Mix : public OpDef { public: explicit Mix(const char* name) : OpDef(name) {
            Input("self").DataType({DT_FLOAT16, DT_FLOAT}).Format({FORMAT_ND, FORMAT_C1HWNCoC0});
            Input("type").ParamType(OPTIONAL).ValueDepend(OPTIONAL).DataType({DT_INT32, DT_INT64});
            Input("platform").ParamType(DYNAMIC).DataTypeList({DT_COMPLEX64});
            Output("self").Follow("self");
            Attr("Pads").AttrType(OPTIONAL).ListListInt({{1, -2}, {}});
            Attr("none").AttrType(OPTIONAL).ListFloat();
            Attr("mode").AttrType(OPTIONAL).String("a\"b");
            Attr("axis").Int();
            OpAICoreConfig config;
            AICore().AddConfig("ascend910b", config);
            config.Input("type").ParamType(OPTIONAL).DataType({DT_INT64, DT_INT64});
            config.ExtendCfgInfo("opFile.value", "mix_apt");
            AICore().AddConfig("ascend950", config);
        } }; OP_ADD(Mix);"#,
    ),
    (
        "op_host/mix_tiling.h",
        "BEGIN_TILING_DATA_DEF(MixTilingData) TILING_DATA_FIELD_DEF(int64_t, n); END_TILING_DATA_DEF",
    ),
    ("op_kernel/arch35/data.h", "struct Plan { uint32_t n; }; struct Unused { int n; };"),
    ("op_kernel/arch35/key.h", include_str!("row_scale/op_kernel/row_scale_tiling_key.h")),
    (
        "op_kernel/mix_apt.cpp",
        "#include \"arch35/data.h\"\n#include \"arch35/key.h\"\nvoid mix() { REGISTER_TILING_DEFAULT(Plan); }",
    ),
    ("tests/copy.h", "struct MixTilingData { char stale; };"),
];

#[test]
fn a_folder_becomes_an_operator_with_the_interface_of_its_op_def() {
    let project = Project::new("folder");
    FOLDER.iter().for_each(|(name, text)| project.write(&format!("mix/{name}"), text));
    project.write("src/main.rs", "");
    let rust = tiling(&project.0, &["import", "mix"]).ok();
    for expected in [
        "fn mix_ascend910b(args: &MixArgs) -> Result<Plan<MixTilingData>>",
        "fn mix_ascend950(args: &MixArgs) -> Result<Plan<Plan2, RowScaleKey>>",
        "matches = \"mix/op_host/mix_def.cpp\"",
        "matches = \"mix/op_kernel/arch35/key.h\"",
        "matches = \"mix/op_kernel/arch35/data.h\"",
    ] {
        assert!(
            rust.contains(expected) && !rust.contains("Unused") && !rust.contains("stale"),
            "{rust}"
        );
    }

    let main =
        r#"fn main() { tiling_core::cpp::Project::of("Mix").unwrap().write("again").unwrap(); }"#;
    project.write("src/main.rs", rust + main);
    project.succeed("run");
    let [original, again] = ["mix/op_host/mix_def.cpp", "again/op_host/mix_def.cpp"]
        .map(|file| interface(&tiling(&project.0, &["describe", file, "--json"]).ok()));
    assert_eq!(original, again);
}

/// The JSON of an `OpDef`, with each SoC's columns sorted.
fn interface(json: &str) -> Value {
    let mut def: Value = serde_json::from_str(json).unwrap();
    for soc in def["socs"].as_object_mut().unwrap().values_mut() {
        let mut columns = Vec::new();
        for tensor in
            soc.as_object_mut().unwrap().values_mut().flat_map(|it| it.as_array_mut().unwrap())
        {
            for cells in [tensor["dtypes"].take(), tensor["formats"].take()] {
                let cells = cells.as_array().unwrap();
                columns.resize(cells.len(), String::new());
                columns
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(column, cell)| *column += &cell.to_string());
            }
        }
        columns.sort();
        soc["columns"] = columns.into();
    }
    def
}

#[test]
fn a_registered_operator_is_described_as_its_op_def_is() {
    let project = Project::new("described");
    tiling(&project.0, &["generate", "ScaleRows", "-o", "."]).ok();
    let describe = |source| tiling(&project.0, &["describe", source, "--json"]).ok();
    assert_eq!(describe("ScaleRows"), describe("op_host/scale_rows_def.cpp"));
}

#[test]
fn a_folder_without_a_readable_op_def_takes_an_ini() {
    let project = Project::new("ini");
    project
        .write("op/op_def.cpp", FOLDER[0].1.replace("Attr(\"axis\")", "if (true) Attr(\"axis\")"));
    project.write("op/op_tiling.h", FOLDER[1].1);
    let ini =
        "[Mix]\ninput0.name=x\ninput0.dtype=int8\ninput0.format=ND\ninput0.paramType=required";
    project.write("aic-ascend910b-ops-info.ini", ini);
    let run = tiling(&project.0, &["import", "op"]);
    assert!(run.status == 1 && run.stdout.contains("struct MixTilingData"), "{run:?}");
    assert!(run.stderr.contains("op/op_def.cpp:9: `if` is beyond the reader"), "{run:?}");
    let rust = tiling(&project.0, &["import", "op", "--def", "aic-ascend910b-ops-info.ini"]).ok();
    assert!(
        rust.contains("#[input(dtype = I8)] x: Tensor,\n) -> Result<Plan<MixTilingData>>"),
        "{rust}"
    );
}

#[test]
fn the_manual_shows_the_import_of_a_folder() {
    let rust =
        tiling(env!("CARGO_MANIFEST_DIR").as_ref(), &["import", "tests/headers/row_scale"]).ok();
    assert!(include_str!("../../../docs/checking-definitions.md").contains(&rust), "{rust}");
}
