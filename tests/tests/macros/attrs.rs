//! `#[attr]`, `#[compile_info]` and the parameters without an attribute.

use tiling_core::op::AttrValue;
use tiling_core::prelude::*;

use crate::{Seen, call, refusal, report, seen};

#[tiling_enum]
enum Rounding {
    HalfEven,
    #[tiling(name = "RTZ")]
    TowardZero,
}

#[op_tiling(Scalars)]
fn scalars(
    #[attr(range = 1..=64)] groups: i64,
    #[attr(default = 0.5, range = 0.0..1.0, examples = [0.25])] ratio: f32,
    #[attr(default = false)] transpose: bool,
    #[attr(default = "BSND", one_of = ["BSND", "TND"])] layout: &str,
    #[attr(default = Rounding::HalfEven)] rounding: Rounding,
    #[attr(default = I8, one_of = [I8, I4])] r#type: DType,
) -> Result<Plan<Seen>> {
    let (percent, letters) = ((ratio * 100.0) as i64, layout.len() as i64);
    report([groups, percent, transpose.into(), letters, rounding.value(), r#type.code()])
}

#[test]
fn scalars_take_their_defaults_or_what_is_given() {
    let call = call("Scalars").attr("groups", 64);
    assert_eq!(seen(&call), [64, 50, 0, 4, 0, 2]);
    let call = call.attr("ratio", 0.25).attr("transpose", true).attr("layout", "TND");
    assert_eq!(seen(&call.attr("rounding", "RTZ").attr("type", 29)), [64, 25, 1, 3, 1, 29]);
}

#[test]
fn a_wrong_attr_is_told_what_is_allowed() {
    let integer = "but must be an integer that is at least 1 and at most 64";
    let float = "but must be a float that is at least 0.0 and below 1.0";
    assert_eq!(refusal(&call("Scalars")), format!("groups: is missing, {integer}"));
    let cases: [(&str, AttrValue, &str); 8] = [
        ("groups", 65.into(), &format!("65, {integer}")),
        ("groups", 1.5.into(), &format!("1.5, {integer}")),
        ("ratio", 1.0.into(), &format!("1.0, {float}")),
        ("ratio", f32::NAN.into(), &format!("NaN, {float}")),
        ("transpose", 2.into(), "2, but must be true or false"),
        ("layout", "BSH".into(), r#""BSH", but must be "BSND" or "TND""#),
        (
            "rounding",
            "rtz".into(),
            r#""rtz", but must be "half_even" or "RTZ"; did you mean "RTZ"?"#,
        ),
        ("type", F16.into(), "float16 (1), but must be int8 (2) or int4 (29)"),
    ];
    for (name, value, expected) in cases {
        let call = call("Scalars").attr("groups", 1).attr(name, value);
        assert_eq!(refusal(&call), format!("{name}: is {expected}"));
    }
    assert!(refusal(&call("Scalars").attr("group", 1)).ends_with("did you mean `groups`?"));
}

#[op_tiling(Lists)]
fn lists(
    #[attr(default = [1, 2])] ints: &[i64],
    #[attr(default = [])] floats: &[f32],
    #[attr(default = [true])] flags: &[bool],
    #[attr(default = [])] names: &[String],
    #[attr(default = [F16])] dtypes: &[DType],
    #[attr(default = [vec![7]])] pads: &[Vec<i64>],
    #[attr(default = [1, 1], one_of = [[1, 1], [2, 2, 2]])] strides: &[i64],
    #[attr(default = [0; 3], examples = [[1], [1, 2]])] offsets: &[i64],
) -> Result<Plan<Seen>> {
    report([
        ints.iter().sum(),
        floats.iter().sum::<f32>() as i64,
        flags.iter().map(|&flag| i64::from(flag)).sum(),
        names.concat().len() as i64,
        dtypes.iter().map(|dtype| dtype.size()).sum(),
        pads.iter().flatten().sum(),
        strides.iter().product(),
        offsets.len() as i64,
    ])
}

#[test]
fn lists_take_their_defaults_or_what_is_given() {
    assert_eq!(seen(&call("Lists")), [3, 0, 1, 0, 2, 7, 1, 3]);
    let call = (call("Lists").attr("ints", vec![-4]).attr("floats", vec![1.5, 2.5]))
        .attr("flags", vec![true, false, true])
        .attr("names", vec!["ab", "c"])
        .attr("dtypes", vec![F32, I8])
        .attr("pads", vec![vec![1, 2], vec![], vec![3]])
        .attr("strides", vec![2, 2, 2]);
    assert_eq!(seen(&call), [-4, 4, 2, 3, 5, 6, 8]);
    assert_eq!(
        refusal(&call.clone().attr("ints", vec![0.5])),
        "ints: is [0.5], but must be a list, each item an integer"
    );
    assert_eq!(
        refusal(&call.attr("strides", vec![2])),
        "strides: is [2], but must be [1,1] or [2,2,2]"
    );
}

struct Budget(i64);

impl CompileInfo for Budget {
    fn parse(json: &str, platform: &Platform) -> Result<Self> {
        match json.parse::<i64>() {
            Ok(reserved) => Ok(Self(platform.ub_size - reserved)),
            Err(_) => refuse!([], "must be a number"),
        }
    }
}

#[op_tiling(Context)]
fn context(
    platform: &Platform,
    determinism: Determinism,
    #[compile_info] budget: &Budget,
) -> Result<Plan<Seen>> {
    report([platform.aiv_cores, determinism.enabled.into(), budget.0])
}

#[test]
fn the_setup_reaches_the_tiling() {
    let mut call = call("Context");
    assert_eq!(refusal(&call), "compile_info: must be a number");
    call.setup.compile_info = "24".into();
    call.setup.determinism.enabled = true;
    (call.setup.platform.aiv_cores, call.setup.platform.ub_size) = (7, 1024);
    assert_eq!(seen(&call), [7, 1, 1000]);
}

#[op_tiling(Scale)]
#[allow(non_snake_case, reason = "some of CANN's attrs are in camel case")]
fn scale(#[attr] scale: i64, #[attr(default = 3)] mut groupSize: i64) -> Result<Plan<Seen>> {
    groupSize += scale;
    report([groupSize])
}

#[test]
fn a_parameter_may_have_the_functions_name() {
    assert_eq!(seen(&call("Scale").attr("scale", 2).attr("groupSize", 5)), [7]);
}
