use tiling_core::prelude::*;

tiling_cann::export!();

/// Each core computes its own range of `y`, one tile at a time.
#[tiling_data]
pub struct MyOpTilingData {
    /// The number of elements that each core computes, except for the last core.
    pub per_core: i64,
    /// The number of elements that the last core computes.
    pub last_core: i64,
    /// The number of elements in one tile.
    pub tile: u32,
    /// The factor of `x2`.
    pub alpha: f32,
}

/// The kernel's template parameters. CANN compiles a kernel for each combination.
#[tiling_key(template)]
pub struct Key {
    /// With two copies of each buffer, one is filled while the other is used.
    #[key(bits = 1, values = [1, 2])]
    pub copies: u8,
}

/// `y = x1 + alpha * x2`.
#[op_tiling(MyOp, cores = Vector, soc = [Ascend910B, Ascend910_93, Ascend950])]
fn my_op_tiling(
    platform: &Platform,
    #[input(dtype = [F16, F32])] x1: Tensor,
    #[input(dtype = x1, shape = x1)] x2: Tensor,
    #[output(dtype = x1, shape = x1)] y: Tensor,
    #[attr(default = 1.0)] alpha: f32,
) -> Result<Plan<MyOpTilingData, Key>> {
    // Cores copy in blocks of 32 bytes, so no two of them may share a block.
    let size = y.dtype().size();
    let block = 32 / size;
    let cores = Tiles::deal_aligned(y.elements(), platform.aiv_cores, block);

    // A core that has only one tile gains nothing from a second copy of its buffers.
    let buffers = ["x1", "x2", "y"].map(|name| Buffer::new(name, size).double());
    let tile = Ub::of(platform).items(buffers, block)?.min(cores.size);
    let copies = if tile < cores.size { 2 } else { 1 };

    let data = MyOpTilingData {
        per_core: cores.size,
        last_core: cores.tail,
        tile: tile.fit()?,
        alpha,
    };
    Ok(Plan::new(cores.count, data).key(Key { copies }))
}
