//! Several strategies for one operator, and what a plan carries.

use std::sync::atomic::{AtomicUsize, Ordering};

use tiling_core::op::{CoreType, Launch, Registry};
use tiling_core::prelude::*;
use tiling_core::{Call, ErrorKind};
use tiling_ops as _;

use crate::{Seen, call, refusal};

#[tiling_data]
struct Short {
    length: u8,
}

#[tiling_data]
struct Long {
    length: i64,
    tiles: i64,
}

#[tiling_enum]
enum Path {
    Short = 1,
    Long = 2,
    Register = 3,
}

/// Counts how often it is parsed with the text `count`.
struct Counted;

static PARSES: AtomicUsize = AtomicUsize::new(0);

impl CompileInfo for Counted {
    fn parse(json: &str, _: &Platform) -> Result<Self> {
        PARSES.fetch_add((json == "count").into(), Ordering::Relaxed);
        Ok(Self)
    }
}

#[op_args(Choice)]
struct Choice<'a> {
    platform: &'a Platform,
    #[compile_info]
    counted: &'a Counted,
    #[input]
    x: Tensor<'a>,
    #[output(shape = x, dtype = x)]
    y: Tensor<'a>,
    #[attr(default = "")]
    note: &'a str,
}

#[op_tiling(Choice, priority = 20, soc = [Ascend910B, Ascend950], keys = Path::Long, kernel = copy)]
fn long(args: &Choice) -> Result<Plan<Long, Path>> {
    if args.x.rank() > 1 {
        decline!("takes only vectors");
    }
    let key = if args.note == "stray" { Path::Short } else { Path::Long };
    Ok(Plan::new(1, Long { length: args.x.elements(), tiles: 1 }).key(key))
}

fn copy(core: &mut Core, data: &Long, _: Path) -> Result<()> {
    core.write("y", 0..data.length.min(1000))
}

#[op_tiling(Choice, priority = -1, keys = Path::Short)]
fn short<'a>(&Choice { x, .. }: &'a Choice<'a>) -> Result<Plan<Short, Path>> {
    ensure!(x.elements() != 13, [x], "is unlucky");
    let Ok(length) = x.elements().try_into() else { decline!("takes under 256 elements") };
    Ok(Plan::new(1, Short { length }).key(Path::Short))
}

#[op_tiling(Choice, when = Platform::is_regbase, keys = Path::Register, core_type = Mix)]
fn register(args: &Choice) -> Result<Plan<Long, Path>> {
    Ok(Plan::new(args.platform.aic_cores, Long::default()).key(Path::Register))
}

fn choice(soc: &str, shape: &[i64]) -> Call {
    Call::new("Choice", soc).unwrap().tensor("x", F16, shape).unwrap()
}

#[test]
fn the_first_strategy_of_the_soc_that_accepts_makes_the_plan() -> Result<()> {
    let outcome = |soc, length| {
        let plan = choice(soc, &[length]).plan().unwrap();
        (plan.strategy.name(), plan.launch.tiling_key, plan.data.len(), plan.strategy.core_type())
    };
    assert_eq!(outcome("Ascend910B3", 255), ("short", 1, 8, CoreType::Vector));
    assert_eq!(outcome("Ascend910B3", 256), ("long", 2, 16, CoreType::Vector));
    assert_eq!(outcome("Ascend950PR_9599", 256), ("register", 3, 16, CoreType::Mix));

    let operator = call("Choice").operator;
    assert_eq!(operator.strategy_for(1, None)?.data(), Short::LAYOUT);
    assert_eq!(operator.strategy_for(2, None)?.data(), Long::LAYOUT);
    Ok(())
}

#[test]
fn declining_moves_on_and_failing_does_not() {
    assert_eq!(refusal(&choice("Ascend910B3", &[13])), "x: is unlucky");
    assert_eq!(
        refusal(&choice("Ascend910B3", &[16, 16])),
        "x: no strategy takes this call (short: takes under 256 elements; long: takes only vectors)"
    );
    assert_eq!(
        refusal(&choice("Ascend310P3", &[256])),
        "x: no strategy takes this call (short: takes under 256 elements)"
    );
}

#[test]
fn a_key_outside_its_pattern_is_the_operators_bug() {
    let error = choice("Ascend910B3", &[256]).attr("note", "stray").plan().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Bug);
    assert_eq!(error.message(), "key 1 (variant=short) is not declared by `Path`");
}

#[test]
fn strategies_share_one_parse_of_the_compile_info() -> Result<()> {
    let mut call = choice("Ascend950PR_9599", &[256]);
    call.setup.compile_info = "count".into();
    call.plan()?;
    assert_eq!(PARSES.load(Ordering::Relaxed), 1);
    Ok(())
}

#[test]
fn the_kernel_is_given_the_plans_struct() -> Result<()> {
    assert!(choice("Ascend910B3", &[1000]).verify()?.is_ok());
    assert!(!choice("Ascend910B3", &[1001]).verify()?.is_ok());
    Ok(())
}

#[op_tiling(Results)]
fn results(
    #[attr(default = 3)] blocks: i64,
    #[attr(default = [64, 0])] workspaces: &[i64],
) -> Result<Plan<Seen, u64>> {
    let plan = Plan::new(blocks, Seen::default())
        .key(u64::MAX - 1)
        .atomic_clean(false)
        .tiling_cond(-2)
        .schedule_mode(1)
        .local_memory_size(4096)
        .aicpu_block_dim(5)
        .simt_block_dim([6, 7, 8])
        .simt_grid_dim([9, 10, 11]);
    Ok(workspaces.iter().copied().fold(plan, Plan::workspace))
}

#[test]
fn a_plan_carries_every_result_and_only_those_set() -> Result<()> {
    let mut all = Launch::new(u64::MAX - 1, 3, &[64, 0])?;
    (all.atomic_clean, all.tiling_cond, all.schedule_mode) = (Some(false), Some(-2), Some(1));
    (all.local_memory_size, all.aicpu_block_dim) = (Some(4096), Some(5));
    (all.simt_block_dim, all.simt_grid_dim) = (Some([6, 7, 8]), Some([9, 10, 11]));
    assert_eq!(call("Results").plan()?.launch, all);
    assert_eq!(choice("Ascend910B3", &[1]).plan()?.launch, Launch::new(1, 1, &[])?);
    Ok(())
}

#[test]
fn a_plan_that_cannot_launch_is_the_operators_bug() {
    for (call, expected) in [
        (call("Results").attr("blocks", 0), "a block dim of 0"),
        (call("Results").attr("blocks", 1i64 << 32), "a block dim of 4294967296"),
        (call("Results").attr("workspaces", vec![-1]), "a workspace size of -1"),
        (call("Results").attr("workspaces", vec![0; 17]), "a workspace count of 17"),
    ] {
        let error = call.plan().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Bug);
        assert!(error.message().contains(expected), "{error}");
    }
}

#[op_tiling(Elsewhere, kernel = misspelt)]
fn elsewhere(args: &tiling_tests::Elsewhere) -> Result<Plan<Seen>> {
    crate::report([args.x.elements()])
}

fn misspelt(core: &mut Core, _: &Seen, (): ()) -> Result<()> {
    ensure!(core.dtype("bias").is_none(), [], "the call has no bias");
    core.dtype("bais");
    Ok(())
}

#[test]
fn a_strategy_may_take_the_arguments_of_another_crate() -> Result<()> {
    assert_eq!(crate::seen(&call("Elsewhere").tensor("x", F16, [3, 5])?), [15]);
    Ok(())
}

#[test]
fn a_description_that_misspells_a_tensor_is_a_finding() -> Result<()> {
    let report = call("Elsewhere").tensor("x", F16, [1])?.verify()?;
    assert!(report.to_string().contains("unknown tensor `bais`; did you mean `bias`?"), "{report}");
    Ok(())
}

#[test]
fn the_registry_joins_the_operators_of_all_crates() -> Result<()> {
    let names = Vec::from_iter(Registry::linked()?.operators().iter().map(|it| it.name()));
    assert!(names.is_sorted() && names.contains(&"Choice") && names.contains(&"GeluQuant"));
    Ok(())
}
