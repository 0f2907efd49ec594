//! `OpDef` classes, and `op_build`'s ini.

use tiling_header::opdef::{AttrValue, Config, OpDef, Tensor};
use tiling_header::{Reader, ge};

const ADD: &str = r#"this->AICore().AddConfig("ascend910b");"#;

/// The constructor's `body` is on line 3.
fn file(before: &str, body: &str) -> String {
    format!(
        "namespace ops {{ {before}\nclass Op : public OpDef {{ public: \
         explicit Op(const char* name) : OpDef(name) {{\n{body}\n}} }};\nOP_ADD(Op); }}"
    )
}

fn read(name: &str, text: &str) -> Result<OpDef, String> {
    let defs = Reader::new().read_op_def_bytes(name, text.as_bytes());
    defs.and_then(|defs| defs.find(None).cloned()).map_err(|why| why.to_string())
}

/// Such as `x required float16/ND,int8/ND -> y optional ..`.
fn sketch(config: &Config) -> String {
    let tensor = |it: &Tensor| {
        let cell =
            |(&dtype, &format)| format!("{}/{}", ge::dtype_name(dtype), ge::format_name(format));
        let cells = Vec::from_iter(it.dtypes.iter().zip(&it.formats).map(cell)).join(",");
        format!(
            "{} {}{} {cells}",
            it.name,
            it.arity.name(),
            if it.value_dependent { " read" } else { "" }
        )
    };
    let side = |tensors: &[Tensor]| Vec::from_iter(tensors.iter().map(tensor)).join("; ");
    format!("{} -> {}", side(&config.inputs), side(&config.outputs)).replace("/ND", "")
}

#[track_caller]
fn assert_reads(before: &str, body: &str, expected: &str) {
    let def = read("t.cpp", &file(before, &format!("{body} {ADD}"))).unwrap();
    assert_eq!(sketch(&def.configs[0]), expected);
}

#[test]
fn lists_multiply_out_with_the_last_fastest() {
    assert_reads(
        "",
        r#"Input("a").DataType({ge::DT_INT8, ge::DT_INT16}).FormatList({ge::FORMAT_ND, static_cast<ge::Format>(1)});
           Input("b").ParamType(VIRTUAL).DataTypeList({DT_BOOL, DT_BF16});
           Output("y").ParamType(DYNAMIC).Follow("b", FollowType::DTYPE);"#,
        "a required int8,int8,int8/NHWC,int8/NHWC,int16,int16,int16/NHWC,int16/NHWC; \
         b optional bool,bfloat16,bool,bfloat16,bool,bfloat16,bool,bfloat16 -> \
         y dynamic bool,bfloat16,bool,bfloat16,bool,bfloat16,bool,bfloat16",
    );
}

#[test]
fn values_and_scalars_are_nd() {
    assert_reads(
        "",
        r#"Input("a").ValueDepend(OPTIONAL).DataType({DT_INT64}).Format({FORMAT_NCHW, FORMAT_NHWC});
           Input("b").Scalar().To(DT_FLOAT); Input("c").ScalarList().To("a");"#,
        "a required read int64; b required float32; c required int64 -> ",
    );
}

#[test]
fn a_config_is_copied_when_added_and_merged_by_name() {
    let body = r#"
        Input("x").ParamType(OPTIONAL).ValueDepend(REQUIRED).DataType({DT_INT32});
        Output("y").Follow("x");
        OpAICoreConfig config;
        AICore().AddConfig("b", config).AddConfig("a", config);
        config.Input("extra").DataType({DT_BOOL});
        config.Input("x").DataType({DT_INT64});
        config.ExtendCfgInfo("opFile.value", "op_" "apt");
        AICore().AddConfig("b", config);"#;
    let def = read("t.cpp", &file("", body)).unwrap();
    let [a, b] = &def.configs[..] else { panic!("{def:?}") };
    assert_eq!(sketch(a), "x optional read int32 -> y required int32");
    assert_eq!(sketch(b), "x required read int64; extra required bool -> y required int32");
    assert_eq!((a.kernel_file.as_deref(), b.kernel_file.as_deref()), (None, Some("op_apt")));
    assert_eq!([a.inputs[0].location.line, b.inputs[0].location.line], [4, 9]);
}

#[test]
fn constants_helpers_and_loops_run() {
    let before = r#"
        static const std::vector<ge::DataType> HALVES = {ge::DT_FLOAT16, ge::DT_BF16};
        static const std::vector<ge::Format> FORMAT_NHWC(HALVES.size(), ge::FORMAT_NHWC);
        DataType Widen(DataType dtype);
        DataType Widen(DataType dtype) {
            switch (dtype) { case DT_FLOAT16: case DT_INT8: return DT_FLOAT; default: break; }
            return dtype;
        }
        template <typename T> void Add(T& to, const char* name, std::vector<DataType> dtypes = HALVES) {
            to.Input(name).DataType(dtypes).Format(FORMAT_NHWC);
        }
        graphStatus Tiling(Context* context) { while (true) { goto elsewhere; } }"#;
    let body = r#"
        static const char* names[] = {"a", "b"};
        for (auto each : names) { Add(*this, each); }
        std::vector<DataType> wide;
        auto untouched = wide;
        std::for_each(HALVES.cbegin(), HALVES.cend(), [&wide](DataType it) { wide.push_back(Widen(it)); });
        untouched.push_back(DT_BOOL);
        auto output = [this, wide](const char* name) -> void { this->Output(name).DataType(wide); };
        wide.push_back(DT_BOOL);
        output("y");
        AICore().SetTiling(Tiling);"#;
    let half = "required float16/NHWC,bfloat16/NHWC";
    assert_reads(before, body, &format!("a {half}; b {half} -> y required float32,bfloat16"));
}

#[test]
fn attrs_take_values_as_cpp_converts_them() {
    use AttrValue::{Bool, Float, Int, List};
    for (calls, expected) in [
        ("Int(3)", None),
        ("AttrType(OPTIONAL).Int()", Some(Int(0))),
        ("AttrType(OPTIONAL).Int(ge::DT_INT8)", Some(Int(2))),
        ("AttrType(OPTIONAL).Int(-WRAPPED * 2)", Some(Int(-510))),
        ("AttrType(OPTIONAL).Int(static_cast<int64_t>(2.9))", Some(Int(2))),
        ("AttrType(OPTIONAL).Float(1.0f / 6)", Some(Float(1.0 / 6.0))),
        ("AttrType(OPTIONAL).Float(1 / 6)", Some(Float(0.0))),
        ("AttrType(OPTIONAL).Bool(2)", Some(Bool(true))),
        (r#"AttrType(OPTIONAL).String("a\"b")"#, Some(AttrValue::String("a\"b".into()))),
        (
            "AttrType(OPTIONAL).ListListInt({{1}, {}})",
            Some(List(vec![List(vec![Int(1)]), List(vec![])])),
        ),
    ] {
        let text = file("constexpr uint8_t WRAPPED = -1;", &format!(r#"Attr("a").{calls}; {ADD}"#));
        assert_eq!(read("t.cpp", &text).unwrap().attrs[0].default, expected, "{calls}");
    }
}

#[test]
fn the_rest_is_refused_with_its_line() {
    for (before, body, line, cause) in [
        ("", "if (true) {}", 3, "`if` is beyond the reader; give it the ini"),
        ("", "for (int i = 0; i < 2; ++i) {}", 3, "a loop other than"),
        ("", "std::vector<DataType> v; v = {DT_INT8};", 3, "`=` in this place"),
        ("", "std::set<DataType> sorted = {DT_INT8, DT_BOOL};", 3, "make a `set`"),
        ("", r#"Input("x").Shiny();"#, 3, "this use of `Shiny`"),
        ("", r#"Input("x").DataType(TYPES);"#, 3, "`TYPES` is unknown"),
        ("", r#"Input("x");"#, 3, "`x` is given no dtypes"),
        ("", r#"Output("y").Follow("x");"#, 3, "follows `x`, which is no input"),
        (
            "",
            r#"Input("x").DataType({DT_INT8}).Format({FORMAT_ND, FORMAT_ND});"#,
            3,
            "has 2 columns",
        ),
        ("", r#"Attr("a");"#, 3, "is given no type"),
        ("void f(int) {} void f(float) {}", "f(1);", 3, "a choice between several `f`"),
        ("void f() { f(); }", "f();", 1, "limit"),
        ("", "std::vector<Format> many(1LL << 40, FORMAT_ND);", 3, "limit"),
        ("", "#ifdef __aarch64__\nAttr(\"a\").Int();\n#endif\n", 4, "undecided conditional"),
    ] {
        let why = read("t.cpp", &file(before, &format!("{body} {ADD}"))).unwrap_err();
        assert!(why.starts_with(&format!("t.cpp:{line}: ")) && why.contains(cause), "{why}");
    }
    assert!(read("t.cpp", &file("", "")).unwrap_err().contains("never calls"));
    let list = "DataTypeList({DT_INT8, DT_INT16, DT_INT32, DT_INT64})";
    let inputs: String = (0..40).map(|index| format!(r#"Input("x{index}").{list};"#)).collect();
    assert!(
        read("t.cpp", &file("", &(inputs + ADD))).unwrap_err().contains("limit of 65536 columns")
    );
}

const INI_NAME: &str = "aic-ascend910b-ops-info.ini";
const INI: &str = "[Op]
input0.name=x
input0.dtype=float16,int8
input0.format=ND,FRACTAL_NZ
input0.paramType=optional
input0.valueDepend=required
output0.name=y
output0.dtype=float32,bfloat16
output0.format=ND,ND
output0.paramType=dynamic
attr.list=pads,mode
attr_pads.type=listListInt
attr_pads.paramType=optional
attr_pads.defaultValue=[[1,-2],[]]
attr_mode.type=str
attr_mode.paramType=required
";

#[test]
fn an_ini_stands_for_the_class() {
    use AttrValue::{Int, List};
    for text in [
        INI.to_owned(),
        format!("\u{feff}# note\r\n{}", INI.replace('\n', " \r\n").replace('=', " = ")),
    ] {
        let def = read(INI_NAME, &text).unwrap();
        assert_eq!(def.configs[0].soc, "ascend910b");
        assert_eq!(
            sketch(&def.configs[0]),
            "x optional read float16,int8/FRACTAL_NZ -> y dynamic float32,bfloat16"
        );
        let pads = List(vec![List(vec![Int(1), Int(-2)]), List(vec![])]);
        assert_eq!(Vec::from_iter(def.attrs.into_iter().map(|it| it.default)), [Some(pads), None]);
    }
    for (old, new, cause) in [
        ("float16,int8", "float16,int7", ":3: `input0.dtype` is `float16,int7`"),
        ("float32,bfloat16", "float32", ":8: `y` must have 2 dtypes"),
        ("name=x", "name=x # note", ":2: `input0.name` is `x # note`"),
        ("output0", "output1", ":1: `[Op]` has no `output0.name`"),
        ("[[1,-2],[]]", "[1]", ":14: `attr_pads.defaultValue` is `[1]`"),
        ("attr.list=", "attr.list ", ":11: expected `[Operator]`"),
    ] {
        let why = read(INI_NAME, &INI.replace(old, new)).unwrap_err();
        assert!(why.contains(cause), "{why}");
    }
    assert!(read("op.ini", INI).unwrap_err().contains("only its name says which SoC"));
}

#[test]
fn damaged_files_are_read_or_refused() {
    let body = r#"auto f = [&](auto&& t) { t.DataType(V).Format({FORMAT_ND}); }; f(Input("x"));
        for (auto d : V) { switch (d) { case DT_INT8: break; } } Attr("a").Float((float)-1 * 2);"#;
    let whole =
        file("using A = B; const std::vector<DataType> V{DT_INT8};", &format!("{body} {ADD}"));
    assert!(read("t.cpp", &whole).is_ok());
    for text in crate::damaged(&whole) {
        assert!(read("t.cpp", &text).err().is_none_or(|why| why.starts_with("t.cpp")), "{text}");
    }
}
