//! The four operators beyond the recorded cases: each kind of fault that CANN has, extreme calls,
//! and damaged plans.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tiling_core::prelude::{Bf16, F16, F32, I8, Result};
use tiling_core::verify::{FindingKind, verify};
use tiling_core::{Call, DType, ErrorKind, Platform, TilingData};
use tiling_ops::dynamic_block_quant::DynamicBlockQuantTilingData;
use tiling_ops::gelu_quant::GeluQuantTilingData;
use tiling_ops::hc_pre::HcPreTilingData;
use tiling_ops::ones_like::OnesLikeTilingData;
use tiling_tests::{call_of, cases, sample_dir};

const A2: &str = "Ascend910B3";
const A5: &str = "Ascend950PR_9589";

fn on(operator: &str, soc: &str, dtype: DType, shape: &[i64]) -> Call {
    Call::new(operator, soc).and_then(|call| call.tensor("x", dtype, shape)).unwrap()
}

fn hc_pre(soc: &str, tokens: i64, d: i64) -> Call {
    let weights =
        [("hc_fn", vec![24, d.saturating_mul(4)]), ("hc_scale", vec![3]), ("hc_base", vec![24])];
    let call = on("HcPre", soc, Bf16, &[tokens, 4, d]);
    weights.into_iter().try_fold(call, |call, (name, shape)| call.tensor(name, F32, shape)).unwrap()
}

fn with(mut call: Call, change: impl FnOnce(&mut Platform)) -> Call {
    change(&mut call.setup.platform);
    call
}

/// The key and struct of a plan that verifies.
#[track_caller]
fn proven<T: TilingData>(call: &Call) -> (u64, T) {
    let (plan, report) = (call.plan().unwrap(), call.verify().unwrap());
    assert!(report.is_ok(), "{call}: {report}");
    (plan.launch.tiling_key, plan.read().unwrap())
}

#[track_caller]
fn refusal(call: Call) -> String {
    call.plan().unwrap_err().to_string()
}

#[test]
fn ones_like_keeps_the_kernels_offset_in_32_bits() {
    let (_, data) = proven::<OnesLikeTilingData>(&on("OnesLike", A2, I8, &[(1 << 33) + 1]));
    assert_eq!((data.former_num, data.former_length), (1, 214_748_358));
    assert_eq!((data.tail_num, data.tail_length), (39, 214_748_365));

    let most = 40 * i64::from(u32::MAX);
    assert_eq!(
        proven::<OnesLikeTilingData>(&on("OnesLike", A2, I8, &[most - 1])).1.tail_length,
        u32::MAX
    );
    assert!(
        refusal(on("OnesLike", A2, I8, &[most + 1]))
            .starts_with("x: gives each core 4294967296 elements")
    );
}

#[test]
fn gelu_quant_counts_the_padding_of_a_16_bit_row() {
    let small_ub =
        |dtype| with(on("GeluQuant", A5, dtype, &[4, 24]), |it| it.ub_size = 8192 + 52 * 24);
    assert_eq!(proven::<GeluQuantTilingData>(&small_ub(F32)).0, 1033);
    assert_eq!(proven::<GeluQuantTilingData>(&small_ub(F16)).0, 1042);
}

#[test]
fn gelu_quant_takes_no_more_rows_than_it_has_scales() {
    let elements = |rows_per_core: i64| {
        let call =
            with(on("GeluQuant", A2, F16, &[40 * rows_per_core, 8]), |it| it.ub_size = 262_144);
        proven::<GeluQuantTilingData>(&call).1.coexistent_node_element_num
    };
    assert_eq!([elements(1024), elements(1025)], [10_576, 8192]);
}

#[test]
fn gelu_quant_warns_where_the_regbase_kernel_stores_past_its_scales() {
    let warnings =
        |rows, length| on("GeluQuant", A5, F32, &[rows, length]).verify().unwrap().findings;
    assert!(warnings(1 << 20, 8)[0].message.contains("stores past the"));
    assert_eq!(warnings(1 << 20, 9), []);
    assert_eq!(warnings(4096, 8), []);
}

#[test]
fn gelu_quant_does_not_count_more_tiles_than_32_bits_hold() -> Result<()> {
    let call = on("GeluQuant", A2, F16, &[1 << 34, 3000]).tensor("input_scale", F16, [3000])?;
    assert_eq!(proven::<GeluQuantTilingData>(&call.attr("quant_mode", "static")).0, 1011);
    Ok(())
}

#[test]
fn dynamic_block_quant_makes_the_kernel_slice_finer_only_where_it_must() {
    let told = |cols| {
        let call = on("DynamicBlockQuant", A5, F32, &[512, cols]);
        let call = call.attr("row_block_size", 512).attr("col_block_size", 256);
        proven::<DynamicBlockQuantTilingData>(&call).1.ub_size
    };
    assert_eq!([told(256), told(247)], [253_952, 251_200]);
}

#[test]
fn dynamic_block_quant_refuses_what_its_kernels_cannot_index() {
    let wide = on("DynamicBlockQuant", A5, F32, &[2, 1 << 31]).attr("row_block_size", 64);
    assert!(refusal(wide).ends_with("a row must be under 4 GiB"));
    let int8 = |rows| {
        with(on("DynamicBlockQuant", A2, F16, &[rows, 128]).attr("dst_type", I8), |it| {
            it.aiv_cores = 64
        })
    };
    assert_eq!(proven::<DynamicBlockQuantTilingData>(&int8(50)).1.used_core_num, 50);
    assert_eq!(refusal(int8(64)), "platform: aiv_cores is 64, but the kernel has slots for 50");
}

#[test]
fn hc_pre_falls_back_on_one_token_a_pass_where_canns_overflows() {
    let (_, data) = proven::<HcPreTilingData>(&hc_pre("Ascend910B1", 1562, 256));
    assert_eq!((data.stage2_row_factor, data.d_loop), (1, 1));
    let (_, data) = proven::<HcPreTilingData>(&hc_pre("Ascend910B4", 1, 4608));
    assert_eq!((data.d_loop, data.d_factor), (2, 2304));
}

#[test]
fn hc_pre_makes_the_widest_runs_that_the_classic_kernel_weighs_rightly() {
    for (d, runs) in [
        (8, (1, 8, 8)),
        (63, (8, 8, 7)),
        (200, (2, 192, 8)),
        (1024, (1, 1024, 1024)),
        (2040, (255, 8, 8)),
        (2041, (1, 2041, 2041)),
        (4901, (2, 4773, 128)),
    ] {
        let (_, data) = proven::<HcPreTilingData>(&hc_pre(A2, 4000, d));
        assert_eq!((data.d_loop, data.d_factor, data.tail_d_factor), runs, "d is {d}");
        assert_eq!(data.stage2_row_factor, 1, "d is {d}");
    }
}

#[test]
fn hc_pre_refuses_a_token_that_the_classic_kernel_cannot_step_over() {
    proven::<HcPreTilingData>(&hc_pre(A2, 2, 16_383));
    proven::<HcPreTilingData>(&hc_pre(A5, 2, 16_384));
    let message = refusal(hc_pre(A2, 2, 16_384));
    assert!(message.starts_with("x: ") && message.contains("under 2^16 values"), "{message}");
}

#[test]
fn hc_pre_never_reads_past_a_token() {
    assert_eq!(proven::<HcPreTilingData>(&hc_pre(A5, 8192, 96)).0, 1000);
    let (key, data) = proven::<HcPreTilingData>(&hc_pre(A5, 8193, 100));
    assert_eq!(
        (key, data.mult_core_split_k_size, data.k_l1_size, data.k_ub_size),
        (1001, 400, 16, 16)
    );
}

#[test]
fn hc_pre_gives_tokens_only_to_cores_that_are_launched() {
    let call = with(hc_pre(A2, 400, 4096), |it| it.aic_cores = 4);
    assert_eq!(proven::<HcPreTilingData>(&call).1.second_used_core_num, 8);
}

fn extreme() -> impl Strategy<Value = i64> {
    let near_a_power = (0..63u32, -1..=1i64).prop_map(|(bits, off)| (1 << bits) + off);
    prop_oneof![4 => 1..5000i64, 4 => near_a_power, 1 => select(vec![0, -1, i64::MAX, i64::MIN])]
}

fn extreme_call() -> impl Strategy<Value = Call> {
    let platform = (
        proptest::option::of(-1..90i64),
        proptest::option::of(0..50i64),
        proptest::option::of(extreme()),
    );
    let blocks = (select(vec![1, 64, 512]), select(vec![64, 128, 256]));
    let choices = (0..6, select(vec![A2, A5, "Ascend310P3"]), select(vec![F16, Bf16, F32]));
    (choices, [extreme(), extreme()], blocks, platform).prop_map(
        |((kind, soc, dtype), [rows, cols], (height, width), (aiv, aic, ub))| {
            let plain = |operator| on(operator, soc, dtype, &[rows, cols]);
            let call = match kind {
                0 => plain("OnesLike"),
                1 => plain("GeluQuant"),
                2 => plain("GeluQuant")
                    .attr("quant_mode", "static")
                    .tensor("input_scale", F32, [cols])
                    .unwrap(),
                3 => plain("DynamicBlockQuant").attr("dst_type", I8),
                4 => plain("DynamicBlockQuant")
                    .attr("row_block_size", height)
                    .attr("col_block_size", width),
                _ => hc_pre(soc, rows, cols),
            };
            with(call, |it| {
                it.aiv_cores = aiv.unwrap_or(it.aiv_cores);
                it.aic_cores = aic.unwrap_or(it.aic_cores);
                it.ub_size = ub.unwrap_or(it.ub_size);
            })
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Tests are built with overflow checks, so a wrap-around would show as a panic.
    #[test]
    fn an_extreme_call_is_refused_or_proven(call in extreme_call()) {
        match call.verify() {
            Ok(report) => prop_assert!(report.is_ok(), "{call}: {report}"),
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::Refused, "{}: {}", call, error),
        }
    }

    /// A plain tensor that is given passes a quick check, and one that is inferred the careful one.
    #[test]
    fn given_and_inferred_outputs_agree(call in extreme_call()) {
        let outputs = call.operator.prepare(&call.setup).and_then(|tiler| {
            call.with_operands(|inputs, outputs| tiler.infer(inputs, outputs))
        });
        let mut given = call.clone();
        given.outputs = outputs.into_iter().flatten().map(|output| output.tensors).collect();
        let outcome = |call: &Call| call.plan().map_err(|error| error.to_string());
        prop_assert_eq!(outcome(&given), outcome(&call));
    }
}

/// Sets each field of one plan for each kernel to extremes, alone and with its neighbour.
#[test]
fn damaged_plans_get_findings_and_no_panic() {
    let (mut seen, mut kinds) = (HashSet::new(), HashSet::new());
    for case in cases(&sample_dir()) {
        let mut call = call_of(&case).unwrap();
        // A description runs once for each core.
        call.setup.platform.aiv_cores = call.setup.platform.aiv_cores.min(4);
        let Ok(plan) = call.plan() else { continue };
        let key = plan.launch.tiling_key;
        let variant = if call.operator.name() == "GeluQuant" { key / 10 } else { key % 10 };
        if !seen.insert((plan.strategy.name(), call.operator.name(), variant)) {
            continue;
        }
        let fields = plan.strategy.data().fields;
        for damaged in fields.chunks(1).chain(fields.windows(2)) {
            for value in [0, 1, -1, 1 << 31, 1 << 40, i64::MAX, i64::MIN] {
                let mut data = plan.data.clone();
                for field in damaged {
                    let size = field.ty.size().min(8);
                    data[field.offset..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
                }
                let report = verify(&call, &plan.launch, &data).unwrap();
                assert!(
                    !report.to_string().contains("panicked"),
                    "{} = {value}: {report}",
                    damaged[0].name
                );
                kinds.extend(report.faults().map(|finding| finding.kind));
            }
        }
    }
    use FindingKind::{Bounds, Buffer, Data, Field, Gap, Kernel, Overlap, Ub, Workspace, Wrap};
    assert!(
        kinds.is_superset(&HashSet::from([
            Bounds, Buffer, Data, Field, Gap, Kernel, Overlap, Ub, Workspace, Wrap
        ])),
        "{kinds:?}"
    );
}
