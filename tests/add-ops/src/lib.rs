//! An Add that broadcasts, written against the first release. CI builds it as a user would.

use tiling_core::prelude::*;

/// Each core adds one run of `y`, a tile at a time.
#[tiling_data(size = 216)]
pub struct AddTilingData {
    /// The elements of each core but the last.
    pub per_core: i64,
    /// The elements of the last core.
    pub last_core: i64,
    /// The elements that go through UB at once.
    pub tile: i64,
    /// The merged axes of `y`, followed by ones.
    pub shape: [i64; 8],
    /// The strides of `x1` and `x2` on those axes: 0 where an input repeats.
    pub strides: [[i64; 8]; 2],
}

/// `y = x1 + x2`, with broadcasting.
#[op_tiling(Add, kernel = kernel)]
fn add(
    platform: &Platform,
    #[input(dtype = [F16, Bf16, F32, I32], rank = ..=8)] x1: Tensor,
    #[input(dtype = x1, rank = ..=8)] x2: Tensor,
    #[output(dtype = x1, shape = broadcast([x1, x2])?)] y: Tensor,
) -> Result<Plan<AddTilingData>> {
    let size = y.dtype().size();
    let block = 32 / size;
    let cores = Tiles::deal_aligned(y.elements(), platform.aiv_cores, block);
    let buffers = ["x1", "x2", "y"].map(|name| Buffer::new(name, size).double());
    let walk = Broadcast::new([x1, x2])?;
    let data = AddTilingData {
        per_core: cores.size,
        last_core: cores.tail,
        tile: Ub::of(platform).items(buffers, block)?.min(cores.size),
        shape: walk.shape.padded(1)?,
        strides: [walk.strides[0].padded(0)?, walk.strides[1].padded(0)?],
    };
    Ok(Plan::new(cores.count, data))
}

/// What one core of the kernel does with the plan.
fn kernel(core: &mut Core, data: &AddTilingData, _key: ()) -> Result<()> {
    ensure!(data.tile > 0, [tile], "must be positive, or the kernel's loop never ends");
    let bytes = checked!(data.tile * core.element_size("y")?)?;
    core.hold(["x1", "x2", "y"].map(|name| Buffer::new(name, bytes).double()));
    core.tile(1, data.tile);

    let cores = Tiles { size: data.per_core, count: core.count(), tail: data.last_core };
    let run = cores.range(core.index())?;
    if run.is_empty() {
        return Ok(());
    }
    for (input, strides) in ["x1", "x2"].into_iter().zip(data.strides) {
        // No core reads further than the end of every axis.
        let mut axes = data.shape.into_iter().zip(strides);
        let end = axes.try_fold(1, |end, (dim, stride)| checked!(end + (dim - 1) * stride))?;
        core.read(input, 0..end)?;
    }
    core.write("y", run)
}

#[test]
fn sweep() -> Result<()> {
    tiling_core::sweep::check("Add")
}
