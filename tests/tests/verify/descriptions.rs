//! Each thing that a description can say of a kernel.

use std::cell::Cell;

use tiling_core::op::Launch;
use tiling_core::prelude::*;
use tiling_core::sweep::Sweep;
use tiling_core::verify::FindingKind::*;
use tiling_core::verify::{Report, verify};
use tiling_core::{Call, TensorDesc};

use crate::{assert_fault, assert_ok};

type Description = fn(&mut Core) -> Result<()>;

thread_local! {
    static DESCRIPTION: Cell<Description> = const { Cell::new(|_| Ok(())) };
}

#[tiling_data]
struct Rows {
    count: i64,
    width: i64,
}

#[tiling_enum]
enum Rounding {
    Even = 1,
    Away = 4,
}

fn as_the_test_says(core: &mut Core, _: &Rows, _: ()) -> Result<()> {
    DESCRIPTION.get()(core)
}

#[op_tiling(Sample, kernel = as_the_test_says)]
fn sample(
    #[input] x: Tensor,
    #[input] _groups: Option<Tensor>,
    #[output(dtype = x, shape = x)] _y: Tensor,
    #[attr(default = Rounding::Even)] _rounding: Rounding,
    #[attr(default = 0.5)] _scale: f32,
) -> Result<Plan<Rows>> {
    Ok(Plan::new(1, Rows::default()))
}

/// On 40 vector cores.
fn call(dtype: DType, shape: &[i64]) -> Call {
    Call::new("Sample", "Ascend910B3").unwrap().tensor("x", dtype, shape).unwrap()
}

fn blocks(count: u32) -> Launch {
    Launch::new(0, count, &[]).unwrap()
}

fn all_at_once(count: u32) -> Launch {
    let mut launch = blocks(count);
    launch.schedule_mode = Some(1);
    launch
}

fn run(call: &Call, launch: &Launch, description: Description) -> Report {
    DESCRIPTION.set(description);
    verify(call, launch, &[0; 16]).unwrap()
}

/// The core's run of `length` elements.
fn own(core: &Core, length: i64) -> Region {
    (core.index() * length..(core.index() + 1) * length).into()
}

#[test]
fn a_copy_of_whole_blocks_loses_the_rest() {
    let report =
        run(&call(F32, &[1000]), &blocks(40), |core| core.write("y", own(core, 25).in_blocks()));
    assert_fault(&report, Alignment, "core 0: writes elements 0..25 of y: a run has 100 bytes");
    assert_ok(&run(&call(F32, &[1280]), &blocks(40), |core| {
        core.write("y", own(core, 32).in_blocks())
    }));

    // Each row is a copy of its own, and 32 four-bit elements are half a block.
    let rows: Description = |core| core.write("y", Region::rect(32, 0..2, 0..32).in_blocks());
    assert_fault(&run(&call(I4, &[2, 32]), &blocks(1), rows), Alignment, "a run has 16 bytes");
    assert_ok(&run(&call(I8, &[2, 32]), &blocks(1), rows));
}

#[test]
fn a_write_cannot_split_a_byte() {
    let odd_rows: Description = |core| core.write("y", own(core, 7));
    let report = run(&call(I4, &[4, 7]), &blocks(4), odd_rows);
    assert_fault(&report, Alignment, "core 0: writes elements 0..7 of y: int4 element 7 shares");
    assert_ok(&run(&call(I8, &[4, 7]), &blocks(4), odd_rows));
    // The last byte has no other owner.
    assert_ok(&run(&call(I4, &[1, 7]), &blocks(1), odd_rows));

    let pairs_of_rows: Description =
        |core| core.write("y", Region::rect(7, own(core, 2).cols, 0..7));
    assert_ok(&run(&call(I4, &[4, 7]), &blocks(2), pairs_of_rows));

    let even_columns: Description = |core| core.update("y", Region::rect(7, 0..4, 0..4));
    assert_fault(&run(&call(I4, &[4, 7]), &blocks(1), even_columns), Alignment, "element 7 shares");
}

#[test]
fn a_narrow_integer_wraps() {
    fn describe<const BITS: u32>(core: &mut Core) -> Result<()> {
        let start = core.narrow::<u32>("start", core.index() << BITS);
        core.write("y", start..start + (1 << BITS))
    }
    let report = run(&call(I8, &[40, 1 << 27]), &blocks(40), describe::<27>);
    assert_fault(&report, Wrap, "core 32: start is 4294967296, which wraps in the kernel's u32");
    assert_ok(&run(&call(I8, &[40, 1 << 26]), &blocks(40), describe::<26>));
}

fn two_stages(core: &mut Core) -> Result<()> {
    let share = own(core, 4100 / core.count());
    core.reduce("x", share.clone())?;
    core.barrier();
    core.write("y", share)
}

#[test]
fn a_barrier_needs_all_blocks_at_once() {
    let call = call(F32, &[4100]);
    assert_fault(&run(&call, &blocks(20), two_stages), Barrier, "the schedule mode is not 1");
    assert_ok(&run(&call, &all_at_once(20), two_stages));
    assert_ok(&run(&call, &blocks(1), two_stages));
    assert_fault(&run(&call, &all_at_once(41), two_stages), BlockDim, "the 40 vector cores");
}

#[test]
fn an_idle_core_must_reach_the_barrier_too() {
    let report = run(&call(F32, &[30]), &all_at_once(4), |core| {
        if core.index() == 3 {
            return Ok(());
        }
        core.barrier();
        core.write("y", own(core, 10))
    });
    assert_fault(&report, Barrier, "core 3: never reaches barrier 1, at which core 0 waits");
}

#[test]
fn more_blocks_than_cores_take_turns_and_are_checked() {
    let (call, rows) = (call(F16, &[100, 512]), |core: &mut Core| core.write("y", own(core, 512)));
    let report = run(&call, &blocks(100), rows);
    assert!(report.is_ok() && report.to_string().contains("run the blocks in turns"), "{report}");
    assert_fault(&run(&call, &blocks(99), rows), Gap, "elements 50688..51200 of y");
    for count in [0, 65_536] {
        assert_fault(&run(&call, &blocks(count), rows), BlockDim, "must be from 1 to 65535");
    }
}

#[test]
fn a_buffer_is_used_past_its_end() {
    fn describe<const ROWS: i64>(core: &mut Core) -> Result<()> {
        core.hold([tiling_core::split::Buffer::new("out", ROWS * 64 + 32).double()]);
        core.use_buffer("out", 0..ROWS.ceil_div(8) * 256)?;
        core.write("y", 0..ROWS * 64)
    }
    let report = run(&call(I8, &[2, 64]), &blocks(1), describe::<2>);
    assert_fault(&report, Buffer, "uses bytes 0..256 of the buffer `out`, which has 160");
    assert_ok(&run(&call(I8, &[4, 64]), &blocks(1), describe::<4>));

    let freed = run(&call(I8, &[4, 64]), &blocks(1), |core| {
        describe::<4>(core)?;
        core.stage("later");
        core.use_buffer("out", 0..1)
    });
    assert_fault(&freed, Kernel, "buffer `out`");
}

#[test]
fn a_rewrite_neither_overlaps_nor_fills_a_gap() {
    let call = call(F32, &[64]);
    let again: Description = |core| {
        core.write("y", own(core, 16))?;
        core.rewrite("y", 0..64)
    };
    assert_ok(&run(&call, &blocks(4), again));
    assert_fault(&run(&call, &blocks(3), again), Gap, "48..64");
}

#[test]
fn atomic_adds_may_overlap_in_an_output_that_is_cleared() {
    let (call, mut uncleared) = (call(F32, &[64]), all_at_once(4));
    uncleared.atomic_clean = Some(false);
    let adds: Description = |core| core.atomic_add("y", 0..64);
    assert_ok(&run(&call, &blocks(4), adds));
    assert_fault(&run(&call, &blocks(4), |core| core.atomic_add("y", 0..60)), Gap, "60..64");
    assert_fault(
        &run(&call, &uncleared, adds),
        Gap,
        "no core clears, for the adds, elements 0..64",
    );

    fn clears_first<const WAITS: bool>(core: &mut Core) -> Result<()> {
        core.write("y", own(core, 16))?;
        if WAITS {
            core.barrier();
        }
        core.atomic_add("y", 0..64)
    }
    assert_ok(&run(&call, &uncleared, clears_first::<true>));
    assert_fault(
        &run(&call, &uncleared, clears_first::<false>),
        Overlap,
        "which core 0 writes too",
    );
    assert_ok(&run(&call, &uncleared, |core| {
        core.write("y", own(core, 16))?;
        core.atomic_add("y", own(core, 16))
    }));
}

#[test]
fn an_update_may_leave_gaps_but_not_overlap() {
    let call = call(F32, &[100]);
    assert_ok(&run(&call, &blocks(4), |core| core.update("y", own(core, 10))));
    assert_ok(&run(&call, &blocks(1), |core| core.update("y", 0..0)));
    assert_fault(&run(&call, &blocks(2), |core| core.update("y", 5..10)), Overlap, "5..10");
    assert_fault(
        &run(&call, &blocks(11), |core| core.update("y", own(core, 10))),
        Bounds,
        "core 10",
    );
}

#[test]
fn cores_take_turns() {
    fn describe<const PITCH: i64>(core: &mut Core) -> Result<()> {
        let share = Region::turns(core.index() * 8, 8, PITCH, (1 << 40) + 3)?;
        share.into_iter().try_for_each(|region| core.write("y", region))
    }
    let call = call(I8, &[(1 << 40) + 3]);
    assert_ok(&run(&call, &blocks(5), describe::<40>));
    assert_fault(&run(&call, &blocks(5), describe::<41>), Gap, "columns 40..41");
    assert_fault(&run(&call, &blocks(5), describe::<39>), Overlap, "core 4");
}

#[test]
fn strided_runs_may_overlap_only_if_they_are_read() {
    let call = call(I8, &[10]);
    let report = run(&call, &blocks(1), |core| core.write("y", Region::strided(0, 4, 3, 3)));
    assert_fault(&report, Overlap, "the runs overlap each other");
    assert_ok(&run(&call, &blocks(1), |core| {
        core.read("x", Region::strided(0, 4, 0, 3))?;
        core.write("y", 0..10)
    }));
}

#[test]
fn a_gap_is_shown_as_far_down_as_it_goes() {
    let report = run(&call(I8, &[9, 10]), &blocks(1), |core| {
        core.write("y", Region::rect(10, 0..9, 0..7))?;
        core.write("y", Region::rect(10, 6..9, 7..10))
    });
    assert_fault(&report, Gap, "no core writes rows 0..6, columns 7..10 of y");
}

/// Each core takes a group of rows, whose ends it reads on the device.
fn grouped(core: &mut Core) -> Result<()> {
    let Some(ends) = core.values("groups")? else { return core.scatter("y") };
    let index = core.index() as usize;
    let start = index.checked_sub(1).map_or(0, |before| ends[before]);
    core.write("y", Region::rect(8, start..ends[index], 0..8))
}

#[test]
fn values_on_the_device_come_from_the_call() {
    let with =
        |groups| run(&call(F16, &[10, 8]).operand("groups", groups).unwrap(), &blocks(3), grouped);
    let groups = || TensorDesc::new(I32, [3]);
    assert_ok(&with(groups()));
    assert_ok(&with(groups().with_ints([4, 4, 10]).unwrap()));
    assert_fault(&with(groups().with_ints([4, 4, 11]).unwrap()), Bounds, "rows 4..11");
    let floats = TensorDesc::new(F32, [3]).with_floats([0.5; 3]).unwrap();
    assert_fault(&with(floats), Kernel, "the values of groups are not 3 integers");
}

#[test]
fn fields_must_equal_their_attrs_and_dims() {
    let describe: Description = |core| {
        core.equals_attr("mode", 4u32, "rounding")?;
        core.equals_attr("mode", Rounding::Away, "rounding")?;
        core.equals_attr("scale", 0.5, "scale")?;
        core.equals_dim("width", 5, "x", -1)?;
        core.equals_dim("batches", 1, "x", -4)?;
        core.equals_dims("rows", 6, "x", ..-1)?;
        core.equals_dims("total", 30, "y", ..)?;
        core.write("y", 0..30)
    };
    let right = || call(I8, &[2, 3, 5]).attr("rounding", Rounding::Away);
    assert_ok(&run(&right(), &blocks(1), describe));
    for (call, text) in [
        (call(I8, &[2, 3, 5]), r#"mode is "away", but the attr rounding is "even""#),
        (right().attr("scale", 2), "scale is 0.5, but the attr scale is 2.0"),
        (
            call(I8, &[5, 6]).attr("rounding", "away"),
            "width is 5, but x is [5, 6], which makes it 6",
        ),
    ] {
        assert_fault(&run(&call, &blocks(1), describe), Field, text);
    }
    let report = run(&right(), &blocks(1), |core| core.equals_attr("scale", 0.5, "scal"));
    assert_fault(&report, Kernel, "did you mean `scale`");
}

#[test]
fn a_workspace_that_is_taken_must_hold_the_libraries_part() {
    let with = |workspaces: &[u64]| {
        run(&call(F16, &[1]), &Launch::new(0, 1, workspaces).unwrap(), |core| {
            core.workspace(0);
            core.write("y", 0..1)
        })
    };
    assert_fault(
        &with(&[32]),
        Workspace,
        "has 32 bytes, but CANN's libraries take the first 16777216",
    );
    assert_ok(&with(&[16 << 20]));
    assert_ok(&with(&[]));
}

#[test]
fn one_kind_of_warning_does_not_hide_another() {
    let report = run(&call(F16, &[40]), &blocks(40), |core| {
        core.warn(format!("row {} is slow", core.index()));
        if core.index() == 39 {
            core.warn("the last core is late");
        }
        core.write("y", own(core, 1))
    });
    assert_eq!(report.findings.len(), 4, "{report}");
    assert_eq!(report.findings[3].message, "the last core is late");
}

/// Each token's row goes to a slot of the cache that only the device knows.
#[op_tiling(UpdateCache, kernel = update_cache_kernel)]
fn update_cache(
    #[input(dtype = Bf16, rank = 2, nonempty)] x: Tensor,
    #[input(dtype = x, rank = 2, shape = [cache.dim(0), x.dim(1)])] cache: Tensor,
    #[output(dtype = cache, shape = cache)] y: Tensor,
) -> Result<Plan<Rows>> {
    Ok(Plan::new(1, Rows { count: x.dim(0), width: x.dim(1) }))
}

fn update_cache_kernel(core: &mut Core, data: &Rows, _: ()) -> Result<()> {
    core.read("x", Region::rect(data.width, 0..data.count, 0..data.width))?;
    core.scatter("y")
}

#[test]
fn a_scatter_passes_and_its_output_keeps_its_rules() -> Result<()> {
    let call = Call::new("UpdateCache", "Ascend910B3")?.tensor("x", Bf16, [3, 128])?.tensor(
        "cache",
        Bf16,
        [1024, 128],
    )?;
    assert_ok(&call.verify()?);
    assert_eq!(call.tensor("y", Bf16, [3, 128])?.verify().unwrap_err().culprits()[0], "y");
    Sweep::new("UpdateCache")?.calls(500).run().check()
}

fn many_kernel(core: &mut Core, data: &Rows, _: ()) -> Result<()> {
    (0..data.count as usize).try_for_each(|it| core.write("ys", Region::from(0..8).of_instance(it)))
}

/// Forgets the last tensor.
#[op_tiling(Many, kernel = many_kernel)]
fn many(
    #[input] xs: TensorList,
    #[output(dtype = xs, shape = xs)] ys: TensorList,
) -> Result<Plan<Rows>> {
    Ok(Plan::new(1, Rows { count: xs.len() as i64 - 1, width: 8 }))
}

/// Looking each tensor up among all the others would take minutes.
#[test]
fn a_long_list_is_checked_to_its_end() -> Result<()> {
    let mut call = Call::new("Many", "Ascend910B3")?;
    call.inputs = vec![vec![TensorDesc::new(F16, [8]); 100_000]];
    assert_fault(&call.verify()?, Gap, "elements 0..8 of ys[99999]");
    Ok(())
}
