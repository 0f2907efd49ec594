//! Every kind of argument and result, through the operators of the crate `bridge-probes`.

use serde_json::{Value, json};
use tiling_core::DType::{F16, F32, I8, I32};
use tiling_core::{Format, Platform};
use tiling_tests::unhex;

use crate::call::{Call, Tensor, list, quoted};
use crate::rig::{CHECKED, Rig};
use crate::toolkit::{RELEASE, knows};

fn soc() -> Platform {
    Platform::named("Ascend910B3").unwrap()
}

pub(crate) fn vector(length: i64) -> Tensor {
    Tensor::new(F32, &[length])
}

pub(crate) fn probe(op: &str) -> Call {
    Call::new(op, &soc()).with("library", 1)
}

fn unary_on(op: &str, platform: &Platform) -> Call {
    Call::new(op, platform).with("library", 1).input([vector(4)]).output([vector(4)])
}

pub(crate) fn unary(op: &str) -> Call {
    unary_on(op, &soc())
}

/// The text that the probe left in its tiling data, or else what CANN's log got.
pub(crate) fn text(reply: &Value) -> String {
    match reply["tiling_data"].as_str() {
        Some(hex) => String::from_utf8(unhex(hex)).unwrap().trim_end_matches('\0').to_owned(),
        None => reply["log"].as_str().unwrap_or_else(|| panic!("{reply}")).to_owned(),
    }
}

/// The calls run in order in one process, so each also tests what the earlier ones left behind.
#[track_caller]
fn expect<S: AsRef<str>>(cases: impl IntoIterator<Item = (Call, S)>) {
    let (calls, texts): (Vec<Call>, Vec<S>) = cases.into_iter().unzip();
    for (reply, expected) in CHECKED.tile(2, &calls).iter().zip(texts) {
        assert_eq!(text(reply), expected.as_ref());
    }
}

#[test]
fn tensors_land_in_their_slots() {
    let call = |first: &[i64], many: &[i64], pieces: &[i64], extra: &[i64]| {
        let all = |lengths: &[i64]| Vec::from_iter(lengths.iter().map(|&n| Tensor::new(I8, &[n])));
        let call =
            probe("Tensors").input(all(first)).input(all(many)).input([Tensor::new(F16, &[])]);
        call.output(all(pieces)).output(all(extra)).output([Tensor::new(I32, &[2, 3])])
    };
    let without_extra = " | | float16[] | int8[4] | | int32[2, 3]";
    expect([
        (
            call(&[1], &[2, 3], &[4, 5], &[6]),
            " int8[1] | int8[2] int8[3] | float16[] | int8[4] int8[5] | int8[6] | int32[2, 3]",
        ),
        (call(&[], &[], &[4], &[]), without_extra),
        (call(&[], &[], &[4], &[6]).with("null_output", 1), without_extra),
        (
            call(&[], &[7; 40], &[4], &[]),
            &format!(" |{}{}", " int8[7]".repeat(40), &without_extra[2..]),
        ),
        (
            call(&[1, 2], &[], &[4], &[]),
            "Tensors (node_1): first: is a list of 2, but must be one tensor",
        ),
    ]);
}

#[test]
fn nothing_is_read_that_aclnn_leaves_unset() {
    let call = || {
        let call = probe("Optional").input([vector(1)]).with("aclnn", 1);
        call.output([vector(2)]).output([vector(3)]).output([vector(4)])
    };
    let all = " float32[2] | float32[3] | float32[4] []";
    expect([
        (call(), all),
        (call().with("stale_table", 0), all),
        (call().with("stale_table", 0x6162_6364), all),
        (call().with("stale_table", 1).with("null_output", 1), " float32[2] | | float32[4] []"),
        (
            outcome("simt").with("aclnn", 1),
            "Outcome (node_1): the caller has no place for the plan's SIMT dims",
        ),
    ]);
}

#[test]
fn an_output_that_is_left_out_does_not_move_the_next() {
    let call = probe("Optional").input([vector(1)]).output([vector(2)]).output([]);
    expect([(call.output([vector(4)]), " float32[2] | | float32[4] []")]);
}

#[test]
fn only_a_declared_input_takes_a_view() {
    let matrix = || Tensor::new(F32, &[2, 3]);
    let view =
        |strides: &[i64]| Tensor { dims: vec![99], view: Some((strides.into(), 5)), ..matrix() };
    let call = |x, plain, y| probe("Viewed").input([x]).input([plain]).output([y]);
    let refused = |name| {
        format!(
            "Viewed (node_1): {name}: is a view of [2, 3] with strides [1, 2], but must be contiguous"
        )
    };
    expect([
        (call(view(&[1, 2]), view(&[3, 1]), view(&[])), "[2, 3] Some([1, 2]) 5"),
        (call(view(&[3, 1]), matrix(), matrix()), "[2, 3] None 5"),
        (call(matrix(), matrix(), matrix()), "[2, 3] None 0"),
        (call(matrix(), view(&[1, 2]), matrix()), &refused("plain")),
        (call(matrix(), matrix(), view(&[1, 2])), &refused("y")),
        // aclnn copies `plain` before the launch, but still shows its strides.
        (call(view(&[1, 2]), view(&[1, 2]), matrix()).with("aclnn", 1), "[2, 3] Some([1, 2]) 5"),
    ]);
}

#[test]
fn origin_shapes_and_formats_arrive() {
    let formats = [Format::FRACTAL_NZ.with_sub_format(2), Format::NHWC];
    let packed = Tensor { formats, origin_dims: vec![16, 32], ..Tensor::new(F16, &[2, 1, 16, 16]) };
    let unknown = Tensor { dtype: 5, ..vector(1) };
    expect([
        (
            probe("Origin").input([packed]).output([vector(3)]),
            "FRACTAL_NZ/2[2, 1, 16, 16] from NHWC[16, 32], ND/0[3] from ND[3]",
        ),
        (
            probe("Origin").input([vector(1)]).output([unknown]),
            "Origin (node_1): y: has dtype 5, which is no ge::DataType",
        ),
    ]);
}

#[test]
fn values_are_read_from_host_memory_only() {
    let call = |axes: Tensor, lists: &[&[i64]]| {
        let lists = lists.iter().map(|values| Tensor::constant(values));
        probe("Values").input([]).input([axes]).input(lists).output([vector(1)])
    };
    let shaped = |length| Tensor {
        dims: vec![length],
        origin_dims: vec![length],
        ..Tensor::constant(&[1, 2])
    };
    expect([
        (call(Tensor::constant(&[-1, 2]), &[&[3], &[], &[4, 5]]), "[[-1, 2], [3], [], [4, 5]]"),
        (call(shaped(1), &[]), "[[1]]"),
        (
            call(shaped(3), &[]),
            "Values (node_1): axes: has 16 bytes of values, but int64[3] takes 24",
        ),
        (
            call(Tensor { on_host: false, ..shaped(2) }, &[]),
            "Values (node_1): axes: has no values in host memory, but the tiling reads them",
        ),
    ]);
    assert!(CHECKED.describe("Values").starts_with("library 1, value mask 6\n"));
}

fn attrs(int: i64, texts: &[&str], nested: &[&[i64]]) -> Call {
    let call = unary("Attrs").with("bool", 1).with("int", int).with("str", quoted("a\"\u{5f20}"));
    let call = call
        .with("float", 0.5)
        .with("ints", list([i64::MIN, 2]))
        .with("floats", list(["1.5", "nan"]));
    let call =
        call.with("bools", list([0, 1])).with("strs", list(texts.iter().map(|text| quoted(text))));
    call.with("int_lists", list(nested.iter().map(|inner| list(*inner)))).with("ints", list([0, 2]))
}

#[test]
fn every_kind_of_attr_arrives() {
    let seen = |int: i64, choices: &str, lists: &str| {
        let numbers = "[-9223372036854775808, 2] [1.5, NaN] [false, true]";
        format!("true {int} \"a\\\"\u{5f20}\" 0.5 {choices} {numbers} {lists} [F32, I8]")
    };
    let chosen = || attrs(1, &[], &[]).with("str", "fast").with("int", 27);
    expect([
        (
            attrs(1, &["ab", ""], &[&[1, 2], &[]]),
            seen(1, "Slow float16", r#"["ab", ""] [[1, 2], []]"#),
        ),
        // The same bytes, cut differently, are another node.
        (attrs(1, &["a", "b"], &[&[1], &[2]]), seen(1, "Slow float16", r#"["a", "b"] [[1], [2]]"#)),
        (attrs(1, &[], &[]), seen(1, "Slow float16", "[] []")),
        (chosen(), seen(1, "Fast bfloat16", "[] []")),
        (chosen().with("int", 99), seen(1, "Fast bfloat16", "[] []")),
        (unary("Attrs"), "Attrs (node_1): flag: is missing, but must be true or false".into()),
    ]);
    // More sets of attrs than the bridge keeps nodes for.
    expect(
        (0..40)
            .chain((0..40).rev())
            .map(|int| (attrs(int, &[], &[]), seen(int, "Slow float16", "[] []"))),
    );
}

#[test]
fn every_soc_arrives_whole() {
    let socs = Platform::all().iter().filter(|platform| knows(platform));
    expect(socs.map(|platform| (unary_on("Soc", platform), format!("{platform:?}"))));
}

#[test]
fn a_missing_arch_is_the_familys_or_is_refused() {
    let call = || unary("Soc").ini("version", "NpuArch", "").with("aclnn", 1);
    expect([
        (call(), &*format!("{:?}", soc())),
        (
            call().ini("version", "Short_SoC_version", "Ascend1"),
            "Soc (node_1): platform: has no NpuArch, and that of its family \"Ascend1\" is not known",
        ),
    ]);
}

#[test]
fn a_limit_on_either_kind_of_core_is_noticed() {
    let limited = |(cube, vector)| {
        let mut platform = soc();
        (platform.aic_cores, platform.aiv_cores) = (cube, vector);
        (unary_on("Soc", &platform).with("aclnn", 1).with("patch", 1), format!("{platform:?}"))
    };
    expect([(20, 40), (20, 6), (3, 6), (3, 6), (20, 6), (20, 40)].map(limited));
}

#[test]
fn a_platform_that_changes_in_place_is_noticed() {
    let changes: [fn(&mut Platform); 4] = [
        |it| it.aiv_cores = 6,
        |it| it.aic_cores = 3,
        |it| it.ub_size = 4096,
        |it| it.l2_size = 8192,
    ];
    let mut platforms = vec![soc()];
    for change in changes {
        platforms.push(platforms.last().unwrap().clone());
        change(platforms.last_mut().unwrap());
    }
    let mut shared = Platform::named("Ascend310P3").unwrap();
    platforms.push(shared.clone());
    (shared.aic_cores, shared.aiv_cores) = (2, 2);
    platforms.push(shared);
    expect(platforms.iter().map(|it| (unary_on("Soc", it).with("parse", 0), format!("{it:?}"))));

    let mut compiled_for = soc();
    compiled_for.l0c_size = 1024;
    expect(
        [soc(), compiled_for]
            .map(|it| (unary_on("Soc", &it).with("reparse", 1), format!("{it:?}"))),
    );
}

#[test]
fn a_call_without_a_platform_uses_that_of_its_parse() {
    let call = || unary("Soc").with("has_platform", 0);
    let neither = "Soc (node_1): platform: is in neither the call nor its compile info";
    expect([
        (call(), &*format!("{:?}", soc())),
        (call().with("parse", 0), neither),
        (call().with("foreign_info", 1), neither),
    ]);
}

pub(crate) fn parsed(json: &str) -> Call {
    unary("Parsed").with("bool", 1).with("json", quoted(json))
}

/// Parses in some threads while others tile.
pub(crate) fn check_shared_state(rig: &Rig) {
    let call = |n: usize| parsed(&(n % 7).to_string()).with("reparse", n % 2);
    for (n, reply) in rig.tile(4, &Vec::from_iter((0..200).map(call))).iter().enumerate() {
        assert_eq!(text(reply), format!("<{}> on 40 cores", n % 7));
    }
}

#[test]
fn threads_may_parse_and_tile_at_once() {
    check_shared_state(&CHECKED);
}

#[test]
fn bad_compile_info_fails_the_parse() {
    let log = "Parsed (node_1): compile_info: is [], but must be an object";
    assert_eq!(CHECKED.tile(1, &[parsed("[]")]), [json!({"parse_log": log})]);
}

#[test]
fn compile_info_is_the_nodes_own() {
    expect([
        (parsed(r#"{"a":1}"#), r#"<{"a":1}> on 40 cores"#),
        (parsed("{}"), "<{}> on 40 cores"),
        (parsed("{}").ini("SoCInfo", "vector_core_cnt", 8), "<{}> on 8 cores"),
        (parsed("{}").with("has_json", 0), "<> on 40 cores"),
        (parsed("{}").with("parse", 0), "<> on 40 cores"),
        (parsed("{}").with("foreign_info", 1), "<> on 40 cores"),
    ]);
}

#[test]
fn determinism_arrives_from_every_kind_of_caller() {
    let call = |flag: i32, level: i32| {
        unary("Repeatable").with("deterministic", flag).with("level", level)
    };
    let absent = i32::MAX;
    expect([
        (call(0, 0), "false 0"),
        (call(1, 0), if *RELEASE > 850 { "true 0" } else { "true 1" }),
        (call(1, 3), if *RELEASE > 850 { "true 3" } else { "true 1" }),
        (call(2, absent), "true 2"),
        (call(absent, absent), "false 0"),
    ]);
}

pub(crate) fn outcome(want: &str) -> Call {
    unary("Outcome").with("str", quoted(want))
}

#[test]
fn a_plan_without_data_or_work_is_one_that_cann_can_launch() {
    let call = probe("Idle").input([vector(0)]).output([vector(0)]).with("stale", 1);
    let reply = &CHECKED.tile(1, &[call])[0];
    assert_eq!((&reply["tiling_data"], &reply["block_dim"]), (&json!(""), &json!(1)), "{reply}");
}

#[test]
fn every_result_is_written_back() {
    let calls = ["everything", "plain"].map(|want| outcome(want).with("stale", 1));
    let mut replies = CHECKED.tile(1, &calls);
    for reply in &mut replies {
        assert_eq!(reply["tiling_data"].take().as_str().unwrap().len(), 2 * 512);
    }
    let everything = json!({
        "tiling_key": 0, "block_dim": 3, "workspaces": [1u64 << 40, 0, 7], "tiling_data": null,
        "need_atomic": true, "tiling_cond": -4, "schedule_mode": 1, "local_memory": 4096,
        "aicpu_block_dim": 5, "simt_block": [0, 0, 0], "simt_grid": [0, 0, 0],
    });
    // Callers differ in their default for the cond, so it stays as the caller had it.
    let plain = json!({
        "tiling_key": 0, "block_dim": 1, "workspaces": [], "tiling_data": null,
        "need_atomic": false, "tiling_cond": 77, "schedule_mode": 0, "local_memory": 0,
        "aicpu_block_dim": 0, "simt_block": [0, 0, 0], "simt_grid": [0, 0, 0],
    });
    assert_eq!(replies, [everything, plain]);
}

#[test]
fn simt_dims_are_written_where_the_release_has_them() {
    let reply = &CHECKED.tile(1, &[outcome("simt")])[0];
    if *RELEASE >= 900 {
        assert_eq!(
            [&reply["simt_block"], &reply["simt_grid"]],
            [&json!([6, 7, 8]), &json!([9, 10, 11])]
        );
    } else {
        assert!(text(reply).ends_with("no place for the plan's SIMT block dim"), "{reply}");
    }
}

#[test]
fn a_result_that_does_not_fit_is_refused() {
    let no_place =
        |what| format!("Outcome (node_1): the caller has no place for the plan's {what}");
    expect([
        (outcome("plain").with("capacity", 512).with("has_simt", 0), "plain".to_owned()),
        (
            outcome("plain").with("capacity", 511),
            "Outcome (node_1): capacity: is 511 bytes, but `Text` has 512".into(),
        ),
        (outcome("everything").with("workspaces", 2), no_place("3 workspaces")),
        (outcome("simt").with("has_simt", 0), no_place("SIMT block dim")),
    ]);
}

#[test]
fn a_panic_is_a_failure_and_the_next_call_works() {
    expect([
        (outcome("panic"), "Outcome (node_1): x: the operator panicked: as asked"),
        (outcome("plain"), "plain"),
    ]);
}

#[test]
fn a_refusal_reaches_the_log_and_the_report_as_text() {
    let message = "Outcome (node_1): want, platform: cannot do %s%n";
    let expected = json!({"log": message, "report": format!("EZ9999 {message}"), "data_size": 0});
    assert_eq!(CHECKED.tile(1, &[outcome("%s%n")]), [expected]);
}

#[test]
fn two_libraries_keep_their_own_operators() {
    let [stock, probes] = CHECKED.libraries.each_ref().map(|library| &**library);
    for (libraries, stock_at) in [([stock, probes], 0), ([probes, stock], 1)] {
        let calls = [
            ("OnesLike", stock_at),
            ("OnesLike", 1 - stock_at),
            ("Soc", stock_at),
            ("HcPre", 1 - stock_at),
        ];
        let replies =
            CHECKED.tile_with(&libraries, 2, &calls.map(|(op, at)| unary(op).with("library", at)));
        assert_eq!(replies[0]["workspaces"], json!([16 << 20]));
        assert_eq!(text(&replies[1]), "the probes' own");
        assert_eq!(replies[2..], [json!({"unknown": true}), json!({"unknown": true})]);
    }
}

#[test]
fn structs_are_registered_for_the_kernel_compiler() {
    let inner = "class Inner, size 8\nuint32_t count\nuint8_t InnerPH[4]\n";
    let outer = "class Outer, size 32\nbool flag\nuint8_t innerPH[7]\nstruct inner: Inner, size 8\n\
                 uint8_t small\nuint8_t gridPH[1]\nuint16_t grid[3]\nfloat last\nuint8_t OuterPH[4]\n";
    assert_eq!(CHECKED.describe("TwoStructs"), format!("library 1, value mask 0\n{outer}"));
    assert_eq!(CHECKED.describe("TwoStructs_20"), "");
    assert_eq!(CHECKED.describe("InnerOp"), inner);
    assert_eq!(CHECKED.describe("TwoStructs_10"), inner);
    assert_eq!(CHECKED.describe("NoClass"), "library 1, value mask 0\n");

    let call = |length| probe("TwoStructs").input([vector(length)]).output([vector(1)]);
    let replies = CHECKED.tile(1, &[call(8), call(9)]);
    let summary = |reply: &Value| {
        (reply["tiling_key"].clone(), text(reply), reply["tiling_data"].as_str().unwrap().len() / 2)
    };
    assert_eq!(
        Vec::from_iter(replies.iter().map(summary)),
        [(json!(10), "\u{1}".into(), 8), (json!(20), "\u{1}".into(), 32)]
    );
}
