//! Sweeps catch faulty tilings and shrink them, and find nothing in the stock operators.

use std::hint::black_box;
use std::num::NonZero;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tiling_core::prelude::*;
use tiling_core::sweep::{self, Cause, Failure, Sweep};
use tiling_core::verify::{FindingKind, Report};
use tiling_core::{Call, TensorDesc};
use tiling_tests as _;

/// The plan of a kernel that copies `x` to `y`, each core a run, through two double buffers.
#[tiling_data]
struct CopyTilingData {
    per_core: i64,
    last_core: i64,
    tile: i64,
}

fn copy_kernel(core: &mut Core, data: &CopyTilingData, _: ()) -> Result<()> {
    let start = checked!(core.index() * data.per_core)?;
    let length = if core.index() + 1 == core.count() { data.last_core } else { data.per_core };
    let bytes = checked!(data.tile * 4)?;
    core.hold([Buffer::new("x", bytes).double(), Buffer::new("y", bytes).double()]);
    core.write("y", start..checked!(start + length)?)
}

fn copy(cores: Tiles, tile: i64) -> Result<Plan<CopyTilingData>> {
    Ok(Plan::new(cores.count, CopyTilingData { per_core: cores.size, last_core: cores.tail, tile }))
}

fn tile(platform: &Platform) -> Result<i64> {
    Ub::of(platform).items([Buffer::new("x", 4).double(), Buffer::new("y", 4).double()], 8)
}

/// Operators with that kernel, which differ in their tilings alone.
macro_rules! copies {
    ($($operator:ident: fn $name:ident($platform:ident, $x:ident) $body:block)*) => {$(
        #[op_tiling($operator, kernel = copy_kernel)]
        fn $name(
            $platform: &Platform,
            #[input(dtype = F32)] $x: Tensor,
            #[output(shape = $x, dtype = F32)] y: Tensor,
        ) -> Result<Plan<CopyTilingData>> $body
    )*};
}

copies! {
    Sound: fn sound(platform, x) {
        copy(Tiles::deal(x.elements(), platform.aiv_cores), tile(platform)?)
    }
    LostTail: fn lost_tail(platform, x) {
        let count = platform.aiv_cores.min(x.elements()).max(1);
        let size = x.elements() / count;
        copy(Tiles { size, count, tail: size }, tile(platform)?)
    }
    NegativeTail: fn negative_tail(platform, x) {
        let count = platform.aiv_cores.min(x.elements()).max(1);
        let size = x.elements().ceil_div(count);
        let tail = x.elements() - (count - 1) * size;
        copy(Tiles { size, count, tail }, tile(platform)?)
    }
    ForgottenBuffer: fn forgotten_buffer(platform, x) {
        let cores = Tiles::deal(x.elements(), platform.aiv_cores);
        copy(cores, Ub::of(platform).items([Buffer::new("x", 4).double()], 8)?.min(cores.size))
    }
    NarrowProduct: fn narrow_product(platform, x) {
        let elements = x.shape().iter().fold(1u32, |all, &dim| all.wrapping_mul(dim as u32));
        copy(Tiles::deal(elements.into(), platform.aiv_cores), tile(platform)?)
    }
    EmptyDivisor: fn empty_divisor(platform, x) {
        let rows = x.elements() / x.dim_or_one(-1);
        copy(Tiles::deal(rows * x.dim_or_one(-1), platform.aiv_cores), tile(platform)?)
    }
    WrongName: fn wrong_name(platform, x) {
        ensure!(x.rank() < 3, [input], "has too many axes");
        copy(Tiles::deal(x.elements(), platform.aiv_cores), tile(platform)?)
    }
    Picky: fn picky(platform, x) {
        ensure!(x.shape() == [12_345, 54_321], [x], "is not the one shape allowed");
        copy(Tiles::deal(x.elements(), platform.aiv_cores), tile(platform)?)
    }
}

/// On a SoC with 40 vector cores and 196,352 bytes of UB.
fn sweep_of(operator: &str) -> Sweep {
    Sweep::new(operator).unwrap().soc(Platform::named("Ascend910B3").unwrap()).calls(1000)
}

/// Asserts that two seeds end at the same minimal call, and returns the failure.
#[track_caller]
fn shrinks_to(operator: &str, cause: Cause, arguments: &str) -> Failure {
    let failures = (0..2).map(|seed| {
        let summary = sweep_of(operator).seed(seed).run();
        assert!(!summary.passed(), "{summary}");
        let failure = summary.failures.iter().find(|failure| failure.cause == cause);
        let failure = failure.unwrap_or_else(|| panic!("no {cause:?} in {summary}"));
        assert_eq!(failure.call.to_string(), format!("{operator} --soc Ascend910B3 {arguments}"));
        failure.clone()
    });
    Vec::from_iter(failures).remove(0)
}

#[test]
fn a_sound_tiling_passes() -> Result<()> {
    sweep_of("Sound").run().check()
}

#[test]
fn catches_a_lost_tail() {
    let failure = shrinks_to("LostTail", Cause::Fault(FindingKind::Gap), "x=float32:41");
    assert!(failure.message.starts_with("gap: no core writes elements 40..41 of y"), "{failure}");
    assert_eq!(failure.call.verify().unwrap().to_string(), failure.message);
}

#[test]
fn catches_a_negative_tail() {
    let failure = shrinks_to("NegativeTail", Cause::Fault(FindingKind::Bounds), "x=float32:41");
    let plan = failure.call.plan().unwrap();
    assert_eq!(plan.read::<CopyTilingData>().unwrap().last_core, -37);
}

#[test]
fn catches_a_forgotten_buffer() {
    // The first size that gives a core more than a quarter of UB.
    let arguments = format!("x=float32:{}", 196_352 / 16 * 40 + 1);
    shrinks_to("ForgottenBuffer", Cause::Fault(FindingKind::Ub), &arguments);
}

#[test]
fn catches_a_32_bit_product() {
    shrinks_to("NarrowProduct", Cause::Fault(FindingKind::Gap), "x=float32:4294967296");
}

#[test]
fn catches_a_division_by_an_empty_dim() {
    let failure = shrinks_to("EmptyDivisor", Cause::Bug, "x=float32:0");
    assert!(failure.message.contains("sweep.rs") && failure.message.ends_with("divide by zero"));
}

#[test]
fn catches_a_culprit_that_the_operator_lacks() {
    let failure = shrinks_to("WrongName", Cause::UnknownCulprit, "x=float32:0x0x0");
    assert!(failure.message.contains("blames `input`"), "{failure}");
}

#[test]
fn the_one_line_check_shows_how_to_repeat_a_failure() {
    let message = sweep::check("LostTail").unwrap_err().to_string();
    assert!(message.contains("\n  tiling plan LostTail --soc "), "{message}");
}

#[test]
fn the_summary_says_how_many_of_a_strategys_plans_failed() {
    let summary = sweep_of("LostTail").run();
    let plans: u64 = summary.strategies[0].keys.values().sum();
    let line = format!("lost_tail: {plans} plans ({} of them failed)\n", plans - summary.planned);
    assert!(summary.to_string().contains(&line), "{summary}");
}

#[op_tiling(Undescribed)]
fn undescribed(#[input] x: Tensor) -> Result<Plan<CopyTilingData>> {
    copy(Tiles::new(x.elements(), i64::MAX), 8)
}

#[test]
fn a_sweep_that_proves_nothing_does_not_pass() {
    for (sweep, reason) in [
        (sweep_of("Picky"), "no call was planned"),
        (sweep_of("Sound").calls(0), "no call was planned"),
        (sweep_of("Undescribed"), "`undescribed` has no `kernel = ...`"),
    ] {
        let summary = sweep.run();
        assert!(summary.failures.is_empty(), "{summary}");
        assert!(summary.check().unwrap_err().to_string().contains(reason), "{summary}");
    }
}

#[test]
fn the_summary_depends_on_the_seed_and_not_on_the_threads() {
    let run = |seed, threads| {
        let done = AtomicU64::new(0);
        let sweep = sweep_of("LostTail").seed(seed).threads(NonZero::new(threads).unwrap());
        let summary = sweep.run_with(|calls| _ = done.fetch_add(calls, Ordering::Relaxed));
        let refused: u64 = summary.refusals.values().sum();
        assert_eq!(summary.planned + refused + summary.failures[0].count, 1000);
        assert_eq!(done.into_inner(), 1000);
        summary.to_string().replace(&format!("seed {seed}"), "")
    };
    assert_eq!(run(1, 1), run(1, 5));
    assert_ne!(run(1, 1), run(2, 1));
}

#[tiling_enum]
enum Mode {
    Plain,
    Fused,
    Never,
}

fn demanding_kernel(core: &mut Core, data: &CopyTilingData, _: Mode) -> Result<()> {
    core.write("y", 0..data.last_core)
}

/// Has one argument of every kind, and fails only when all are there at once.
#[op_tiling(Demanding, kernel = demanding_kernel)]
fn demanding(
    #[input(dtype = [F16, Bf16], rank = 2, format = [ND, FRACTAL_NZ])] x: Tensor,
    #[input(dtype = x, shape = [x.dim(1), 3])] weight: Option<Tensor>,
    #[input(dtype = I8)] parts: TensorList,
    #[input(dtype = I64, shape = [2])] lengths: HostTensor,
    #[output(shape = x, dtype = [I8, I32])] y: Tensor,
    #[attr(range = 10..1000)] groups: i64,
    #[attr(default = "", examples = ["fused"])] label: &str,
    #[attr(default = [])] axes: &[i64],
) -> Result<Plan<CopyTilingData, Mode>> {
    let long = lengths.ints()?.next().is_some_and(|length| length > 5);
    let tensors = weight.is_some() && parts.len() > 1 && x.dim(1) > 6 && y.dtype() == I32;
    assert!(!(tensors && long && groups > 20 && label == "fused" && !axes.is_empty()));
    let mode = if label == "fused" { Mode::Fused } else { Mode::Plain };
    Ok(copy(Tiles::new(x.elements(), i64::MAX), 8)?.key(mode))
}

#[test]
fn draws_and_shrinks_every_kind_of_argument() {
    let summary = sweep_of("Demanding").calls(2000).run();
    let [failure] = &summary.failures[..] else { panic!("{summary}") };
    let mut words = Vec::from_iter(failure.call.to_string().split(' ').skip(3).map(str::to_owned));
    words.sort();
    assert_eq!(
        words.join(" "),
        "axes='[0]' groups=21 label=fused lengths=int64:2=6,0 parts=int8:scalar parts=int8:scalar \
         weight=float16:7x3 x=float16:0x7 y=int32:0x7"
    );
    assert_eq!(Vec::from_iter(summary.strategies[0].keys.keys()), [&0, &1]);
    assert_eq!(summary.strategies[0].missed_keys, Some(vec![Mode::Never as u64]));
    assert!(summary.to_string().contains("keys not reached: 2"), "{summary}");
}

#[tiling_data]
struct ForeachTilingData {
    count: u32,
    lengths: [i64; 100],
}

fn foreach_kernel(core: &mut Core, data: &ForeachTilingData, _: ()) -> Result<()> {
    let mut lengths = data.lengths.iter().take(data.count as usize).enumerate();
    lengths.try_for_each(|(index, &length)| {
        core.write("ys", Region::from(0..length).of_instance(index))
    })
}

/// Forgets that the struct has room for only so many tensors.
#[op_tiling(Foreach, kernel = foreach_kernel)]
fn foreach(
    #[input(dtype = [F16, F32], nonempty)] xs: TensorList,
    #[input(dtype = xs, shape = xs)] others: TensorList,
    #[output(dtype = xs, shape = xs)] ys: TensorList,
) -> Result<Plan<ForeachTilingData>> {
    let dtype = xs.get(0).map(Tensor::dtype);
    ensure!(xs.iter().all(|x| Some(x.dtype()) == dtype), [xs], "has several dtypes");
    let mut data = ForeachTilingData { count: xs.len() as u32, ..Default::default() };
    xs.iter().enumerate().for_each(|(index, x)| data.lengths[index] = x.elements());
    Ok(Plan::new(1, data))
}

#[test]
fn pairs_lists_up_and_overfills_their_arrays() {
    let summary = sweep_of("Foreach").run();
    let [failure] = &summary.failures[..] else { panic!("{summary}") };
    assert_eq!(failure.call.inputs[0].len(), 101, "{summary}");
    assert!(summary.planned > 900, "{summary}");
}

#[test]
fn the_stock_operators_pass_and_every_strategy_is_reached() {
    for operator in ["OnesLike", "GeluQuant", "DynamicBlockQuant", "HcPre"] {
        let summary = Sweep::new(operator).unwrap().calls(2000).run();
        assert!(summary.passed() && summary.planned > summary.calls / 2, "{summary}");
        for reach in &summary.strategies {
            let missed = reach.missed_keys.as_ref().unwrap();
            assert!(reach.keys.len() > 4 * missed.len(), "{summary}");
        }
    }
}

#[test]
fn keeps_to_real_socs_small_tensors_and_calls_that_are_not_skipped() {
    let is_matrix = |call: &Call| call.inputs[0].iter().any(|x| x.shape.len() == 2);
    let sweep = sweep_of("Sound").real_socs().max_elements(5000).skip(is_matrix);
    let (summary, calls) = (sweep.run(), Vec::from_iter(sweep.draw()));
    assert!(summary.passed() && summary.skipped > 100 && summary.planned > 600, "{summary}");
    assert_eq!(calls.len() as u64 + summary.skipped, 1000);
    for call in calls {
        assert_eq!(call.setup.platform, Platform::named("Ascend910B3").unwrap());
        let elements =
            |x: &TensorDesc| x.shape.iter().fold(1i64, |all, &dim| all.saturating_mul(dim));
        assert!(!is_matrix(&call) && call.inputs[0].iter().all(|x| elements(x) <= 5000), "{call}");
    }
}

#[test]
fn shrinking_does_not_enter_skipped_calls() {
    let is_known = |call: &Call| call.inputs[0].iter().any(|x| x.shape == [41]);
    let summary = sweep_of("LostTail").real_socs().skip(is_known).run();
    assert!(summary.failures[0].call.to_string().ends_with("x=float32:42"), "{summary}");
}

#[test]
fn another_verifier_takes_the_place_of_the_description() {
    let summary = sweep_of("Undescribed").verify_with(|call, _| {
        let mut report = Report::default();
        if call.inputs[0][0].shape.contains(&7) {
            report.add(FindingKind::Crash, None, "sevens are unlucky");
        }
        Ok(report)
    });
    let summary = summary.run().to_string();
    assert!(
        summary.contains("crash: sevens are unlucky\n") && !summary.contains("unproven"),
        "{summary}"
    );
}

fn lopsided_kernel(core: &mut Core, data: &CopyTilingData, _: ()) -> Result<()> {
    if data.last_core % 2 == 1 {
        core.warn(format_args!("{} elements are odd", data.last_core));
    }
    ensure!(core.platform().family != Family::KirinX90, [], "always broken on Kirin");
    core.write("y", 0..if core.index() == 0 { data.last_core } else { 0 })
}

/// Launches all cores, and gives the first all the work.
#[op_tiling(Lopsided, soc = [Ascend910B, KirinX90], kernel = lopsided_kernel)]
fn lopsided(
    platform: &Platform,
    #[input(dtype = F32)] x: Tensor,
    #[output(shape = x, dtype = x)] y: Tensor,
) -> Result<Plan<CopyTilingData>> {
    copy(Tiles { size: 0, count: platform.aiv_cores, tail: y.elements() }, 8)
}

#[test]
fn the_summary_shows_warnings_imbalance_and_families_that_are_left_out() {
    let summary = sweep_of("Lopsided").real_socs().run();
    let ([warning], Some(imbalance)) = (&summary.warnings[..], &summary.imbalance) else {
        panic!("{summary}")
    };
    assert_eq!(warning.count, summary.warned);
    assert_eq!(warning.call.verify().unwrap().findings[0].message, warning.message);
    assert_eq!((imbalance.cores, imbalance.least, imbalance.ratio().round()), (40, 0, 40.0));
    assert!(imbalance.most >= 40 * 1024, "{summary}");
    for line in [
        "families not swept: KirinX90\n",
        "elements are odd\n  tiling plan Lopsided",
        "40.00 times the mean",
    ] {
        assert!(summary.to_string().contains(line), "{summary}");
    }
}

#[test]
fn a_declared_kirin_is_swept() {
    let summary = Sweep::new("Lopsided").unwrap().calls(300).run();
    assert_eq!(summary.strategies[0].missed_families, []);
    assert_eq!(summary.failures[0].call.setup.platform, Platform::named("kirin-x90").unwrap());
}

fn bottomless(depth: u64) -> u64 {
    if black_box(true) { black_box(bottomless(depth + 1)) + 1 } else { depth }
}

copies! {
    Hangs: fn hangs(platform, x) {
        while x.shape() == [1, 1] {
            std::thread::park();
        }
        copy(Tiles::deal(x.elements(), platform.aiv_cores), tile(platform)?)
    }
    Overflows: fn overflows(platform, x) {
        let depth = if x.shape() == [1, 1] { bottomless(0) } else { 0 };
        copy(Tiles::deal(x.elements(), platform.aiv_cores), tile(platform)? - depth as i64)
    }
    Aborts: fn aborts(platform, x) {
        if x.shape() == [1, 1] {
            std::process::abort();
        }
        copy(Tiles::deal(x.elements(), platform.aiv_cores), tile(platform)?)
    }
}

#[test]
fn a_hang_names_its_call() {
    let summary = sweep_of("Hangs").timeout(Duration::from_secs(1)).run();
    let [failure] = &summary.failures[..] else { panic!("{summary}") };
    assert_eq!((failure.cause, &failure.call.inputs[0][0].shape[..]), (Cause::Hang, &[1, 1][..]));
}

/// Runs itself again, to sweep an operator that ends the process.
#[test]
#[cfg(unix)]
fn a_stack_overflow_or_an_abort_names_its_call() -> Result<()> {
    const OPERATOR: &str = "TILING_TEST_FATAL_OPERATOR";
    if let Ok(operator) = std::env::var(OPERATOR) {
        return sweep::check(&operator);
    }
    for operator in ["Overflows", "Aborts"] {
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again.arg("a_stack_overflow_or").env(OPERATOR, operator).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{stderr}");
        let command = stderr.lines().last().unwrap();
        assert!(command.starts_with(&format!("  tiling plan {operator} --soc ")), "{stderr}");
        assert!(command.contains(" x=float32:1x1"), "{stderr}");
    }
    Ok(())
}
