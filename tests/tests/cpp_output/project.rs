//! The generated OpDef and key header say what the Rust does, and a folder's copies stay fresh.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tiling_core::cpp::Project;
use tiling_core::op::{Operator, Registry};
use tiling_core::prelude::*;
use tiling_header::Reader;

#[tiling_enum]
enum Schedule {
    Rows = 7,
    Columns = 3,
}

#[tiling_key(template, only = Self { padded: false, .. } | Self { tile: 8, dtype: F16, .. })]
struct Key {
    #[key(bits = 3, values = [8, 2..=4])]
    tile: u32,
    padded: bool,
    #[key(values = [F16, Bf16])]
    dtype: DType,
    #[key(values = [Format::ND, Format::FRACTAL_NZ])]
    format: Format,
    #[key(bits = 1)]
    schedule: Schedule,
}

#[tiling_data]
struct ByRows {
    rows: i64,
}

#[tiling_data]
struct ByColumns {
    columns: u32,
}

/// A doc comment that ends in a backslash \
#[op_args(MLAEverything2D)]
#[allow(dead_code, reason = "only the declaration matters")]
struct Everything<'a> {
    #[input(name = "X", dtype = [F16, Bf16], format = [Format::ND, Format::FRACTAL_NZ])]
    x: Tensor<'a>,
    #[input(dtype = F32)]
    bias: Option<Tensor<'a>>,
    #[input(dtype = x)]
    parts: TensorList<'a>,
    #[input(dtype = I64)]
    lengths: HostTensor<'a>,
    #[output(in_place = x)]
    updated: Tensor<'a>,
    #[output(dtype = dst_type, shape = x)]
    y: Tensor<'a>,
    #[attr]
    axis: i64,
    #[attr(default = -5_000_000_000)]
    floor: i64,
    #[attr(default = 1e-6)]
    epsilon: f32,
    #[attr(default = true)]
    keep: bool,
    #[attr(default = "none")]
    label: &'a str,
    #[attr(default = Schedule::Columns)]
    schedule: Schedule,
    #[attr(default = I8, one_of = [I8, F8E5M2])]
    dst_type: DType,
    #[attr(default = [1, -2])]
    axes: &'a [i64],
}

#[op_tiling(MLAEverything2D, soc = [Ascend910B], keys = Key { schedule: Schedule::Rows, .. })]
fn by_rows(_: &Everything) -> Result<Plan<ByRows, Key>> {
    unreachable!("only the declaration matters")
}

#[op_tiling(MLAEverything2D, soc = [Ascend950], kernel_file = "apt", keys = Key { schedule: Schedule::Columns, .. })]
fn by_columns(_: &Everything) -> Result<Plan<ByColumns, Key>> {
    unreachable!("only the declaration matters")
}

#[op_tiling(Wordy)]
fn wordy(#[input(dtype = F32)] _x: Tensor, #[attr] words: &[String]) -> Result<Plan<ByRows>> {
    Ok(Plan::new(1, ByRows { rows: words.len() as i64 }))
}

#[op_tiling(Labelled)]
fn labelled(
    #[input(dtype = F32)] _x: Tensor,
    #[attr(default = "a\"b\\??/\u{7b97}1")] label: &str,
) -> Result<Plan<ByRows>> {
    Ok(Plan::new(1, ByRows { rows: label.len() as i64 }))
}

#[op_args(Namesakes)]
struct Namesakes<'a> {
    #[input(dtype = F32)]
    _x: Tensor<'a>,
}

#[op_tiling(Namesakes, soc = [Ascend910B])]
fn classic(_: &Namesakes) -> Result<Plan<ByRows, Key>> {
    unreachable!("only the declaration matters")
}

mod arch35 {
    use super::*;

    #[tiling_key(template)]
    struct Key {
        padded: bool,
    }

    #[op_tiling(Namesakes, soc = [Ascend950])]
    fn regbase(_: &Namesakes) -> Result<Plan<ByRows, Key>> {
        unreachable!("only the declaration matters")
    }
}

const OP: &str = "MLAEverything2D";
const DEF: &str = "op_host/mla_everything2_d_def.cpp";
const KEY: &str = "op_kernel/mla_everything2_d_tiling_key.h";

fn operator(name: &str) -> &'static Operator {
    Registry::linked().unwrap().find(name).unwrap()
}

fn generated(name: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    Project::of(name).unwrap().write(&folder).unwrap();
    folder
}

fn edit(path: &Path, change: impl Fn(String) -> String) {
    fs::write(path, change(fs::read_to_string(path).unwrap())).unwrap();
}

#[test]
fn the_op_def_has_each_familys_columns() {
    for name in [OP, "GeluQuant"] {
        let (operator, folder) = (operator(name), generated(name));
        let path = fs::read_dir(folder.path().join("op_host")).unwrap().next().unwrap().unwrap();
        let defs = Reader::new().read_op_def(path.path()).unwrap();
        let def = defs.find(Some(name)).unwrap();
        assert_eq!(def.configs.len(), operator.families().len());
        for family in operator.families() {
            let soc = family.to_string().to_lowercase();
            let config = def.configs.iter().find(|config| config.soc == soc).unwrap();
            let columns = operator.columns(family).unwrap();
            for (index, tensor) in config.inputs.iter().chain(&config.outputs).enumerate() {
                let dtypes = columns.iter().map(|column| column.dtypes[index] as u8);
                let formats = columns.iter().map(|column| column.formats[index].code() as u8);
                assert_eq!(tensor.dtypes, Vec::from_iter(dtypes), "{name} {soc}");
                assert_eq!(tensor.formats, Vec::from_iter(formats), "{name} {soc}");
            }
        }
    }
}

#[test]
fn the_op_def_has_each_kind_of_tensor_and_attr() {
    let def = fs::read_to_string(generated(OP).path().join(DEF)).unwrap();
    let is_column = |line: &&str| {
        line.contains("ge::FORMAT_") || line.contains("ge::DT_") && !line.contains("Attr")
    };
    let def: String = def.lines().filter(|line| !is_column(line)).map(str::trim).collect();
    for expected in [
        r#"Input("X").ParamType(REQUIRED).AutoContiguous();"#,
        r#"Input("bias").ParamType(OPTIONAL)"#,
        r#"Input("parts").ParamType(DYNAMIC)"#,
        r#"Input("lengths").ParamType(REQUIRED).ValueDepend(REQUIRED);this->Output("X")"#,
        r#"Attr("axis").AttrType(REQUIRED).Int();"#,
        r#"Attr("floor").AttrType(OPTIONAL).Int(-5000000000);"#,
        r#".Float(1e-6f);"#,
        r#".Bool(true);"#,
        r#".String("none");"#,
        r#".String("columns");"#,
        r#".Int(ge::DT_INT8);"#,
        r#".ListInt({1, -2});"#,
        r#"ascend950.ExtendCfgInfo("opFile.value", "apt");"#,
    ] {
        assert!(def.contains(expected), "no {expected} in {def}");
    }
}

#[test]
fn a_default_stays_text() {
    let def = fs::read_to_string(generated("Labelled").path().join("op_host/labelled_def.cpp"));
    assert!(def.unwrap().contains(r#".String("a\"b\\\?\?/\347\256\2271");"#));
}

#[test]
fn the_key_header_selects_our_keys_with_their_structs() {
    let header = Reader::new().read_key(generated(OP).path().join(KEY)).unwrap().unwrap();
    let mut ours = BTreeSet::new();
    for strategy in operator(OP).strategies() {
        for key in strategy.keys().unwrap() {
            let instance = header.decode(key).unwrap();
            let values = Key::LAYOUT.values(key).map(|(_, value)| value.unwrap().number);
            assert_eq!(instance.values, Vec::from_iter(values));
            assert_eq!(instance.tiling_struct.as_deref(), Some(strategy.data().name));
            ours.insert(key);
        }
    }
    assert_eq!(ours.len(), 36);
    assert_eq!(BTreeSet::from_iter(header.keys().unwrap()), ours);
    assert!(header.selections.len() <= 6, "the keys are merged into products");
}

#[test]
fn own_lines_outlive_generation_however_the_file_is_saved() {
    let (project, folder) = (Project::of(OP).unwrap(), generated(OP));
    let (def, own) = (folder.path().join(DEF), "        this->MC2().HcclGroup(\"group\");\n");
    let end = "        // Your own lines end";
    edit(&def, |text| text.replace(end, &format!("{own}{end}")));
    let mine = fs::read_to_string(&def).unwrap();
    edit(&def, |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")));
    project.check(&folder).unwrap();

    edit(&def, |text| text.replace("1e-6f", "1e-5f"));
    assert!(project.check(&folder).unwrap_err().to_string().contains(DEF));
    assert_eq!(project.write(&folder).unwrap().len(), 1);
    assert_eq!(fs::read_to_string(&def).unwrap(), mine);

    edit(&def, |text| text.replace(end, "//"));
    assert!(project.write(&folder).unwrap_err().to_string().contains("must have the line"));
    assert!(fs::read_to_string(&def).unwrap().contains(own));
}

#[test]
fn a_key_header_goes_when_the_key_is_no_longer_a_template() {
    let (project, folder) = (Project::of("OnesLike").unwrap(), generated("OnesLike"));
    let [data, key] =
        ["data", "key"].map(|it| folder.path().join(format!("op_kernel/ones_like_tiling_{it}.h")));
    fs::write(&key, "// Written by hand.").unwrap();
    project.check(&folder).unwrap();
    fs::copy(data, &key).unwrap();
    project.write(&folder).unwrap();
    assert!(!key.exists());
}

#[test]
fn an_attr_that_no_op_def_can_have_is_named() {
    let error = Project::of("Wordy").unwrap_err();
    assert_eq!(error.culprits(), ["words"]);
}

#[test]
fn two_keys_of_one_name_need_a_choice_of_soc() {
    assert_eq!(Project::of("Namesakes").unwrap_err().culprits(), ["Key"]);
    assert!(Project::new(operator("Namesakes"), &[Family::Ascend950]).is_ok());
}

#[test]
fn a_family_without_a_tiling_is_refused() {
    let error = Project::new(operator(OP), &[Family::Ascend310P]).unwrap_err().to_string();
    assert!(
        error.contains("is Ascend310P") && error.ends_with("Ascend910B or Ascend950"),
        "{error}"
    );
}
