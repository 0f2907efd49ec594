//! How `DynamicBlockQuant` is split.

use tiling_core::prelude::*;
use tiling_quant::RoundMode::{self, Rint, Round};
use tiling_quant::{Casts, per_block};

use super::buffers::{self, INT8_BLOCK};
use super::kernel::{self, Blocks};
use super::{DynamicBlockQuantTilingData, GridKey, Int8Key, Kind, SLOTS, slots};

const CASTS: Casts<RoundMode, 4> =
    Casts::new([(I8, &[Rint]), (HiF8, &[Round]), (F8E5M2, &[Rint]), (F8E4M3, &[Rint])]);
const INT8_FAMILIES: [Family; 2] = [Family::Ascend910B, Family::Ascend910_93];
/// The bytes of UB that the grid kernels keep out of their tiles.
const SCRATCH: i64 = 1024;
const HIFLOAT8_MAXIMA: [f32; 4] = [15.0, 56.0, 224.0, 32768.0];

/// Quantises each block of a matrix, or of a batch of them, by its own maximum.
#[op_args(DynamicBlockQuant, cores = Vector)]
#[combinations(of = [x], dtypes = [[F16], [Bf16]], soc = INT8_FAMILIES)]
#[combinations(of = [y], dtypes = [[I8]], soc = INT8_FAMILIES)]
struct DynamicBlockQuant<'a> {
    platform: &'a Platform,
    #[input(dtype = [F16, Bf16, F32], rank = 2..=3, nonempty)]
    x: Tensor<'a>,
    #[output(dtype = dst_type, shape = x)]
    y: Tensor<'a>,
    /// One for each block.
    #[output(dtype = F32, shape = per_block(x, row_block_size, col_block_size))]
    scale: Tensor<'a>,
    /// A floor on the inverse of the scale; 0 for none.
    #[attr(default = 0.0, range = 0.0..)]
    min_scale: f32,
    /// `round` for hifloat8, and else `rint`.
    #[attr(default = Rint, one_of = [Rint, Round])]
    round_mode: RoundMode,
    #[attr(default = F8E5M2, one_of = CASTS.dtypes())]
    dst_type: DType,
    #[attr(default = 1, one_of = [1, 64, 128, 256, 512])]
    row_block_size: i64,
    #[attr(default = 128, one_of = [64, 128, 192, 256])]
    col_block_size: i64,
    /// What a block's maximum becomes in hifloat8: 15, 56, 224 or 32768. Else 0.
    #[attr(default = 0.0, examples = HIFLOAT8_MAXIMA)]
    dst_type_max: f32,
}

/// 16-bit floats to int8, in blocks of 1 × 128.
#[op_tiling(DynamicBlockQuant, soc = INT8_FAMILIES, kernel = kernel::describe_int8)]
fn int8(op: &DynamicBlockQuant) -> Result<Plan<DynamicBlockQuantTilingData, Int8Key>> {
    let DynamicBlockQuant { platform, x, row_block_size, col_block_size, dst_type_max, .. } = *op;
    let soc = &platform.soc;
    let key = if x.dtype() == F16 { Int8Key::F16 } else { Int8Key::Bf16 };
    CASTS.ensure(I8, op.round_mode)?;
    let unset = dst_type_max.abs() <= f32::EPSILON || dst_type_max == f32::INFINITY;
    ensure!(unset, [dst_type_max], "is {dst_type_max}, but must be 0 on {soc}");
    ensure!(row_block_size == 1, [row_block_size], "is {row_block_size}, but must be 1 on {soc}");
    ensure!(
        col_block_size == INT8_BLOCK,
        [col_block_size],
        "is {col_block_size}, but must be {INT8_BLOCK} on {soc}"
    );

    let (rows, cols, cores) = (x.rows(), x.dim(-1), platform.aiv_cores);
    Ub::of(platform).reserve(buffers::int8(cols, op.min_scale))?;
    // Each core takes at least a block.
    let used = cores.min(op.scale.elements());
    ensure!(
        used.fit::<usize>()? <= SLOTS,
        [platform],
        "aiv_cores is {cores}, but the kernel has slots for {SLOTS}"
    );

    let data = DynamicBlockQuantTilingData {
        row_num: rows,
        per_core_row_num: rows / cores,
        ..op.common(key.encode()?, used)
    };
    Ok(Plan::new(used, data).key(key).workspace(0).fill_in_place(slots::fill))
}

/// Any dtypes and blocks, on a grid of cores.
#[op_tiling(
    DynamicBlockQuant,
    when = |soc| !INT8_FAMILIES.contains(&soc.family),
    kernel_file = "dynamic_block_quant_apt",
    kernel = kernel::describe_grid,
)]
fn grid(op: &DynamicBlockQuant) -> Result<Plan<DynamicBlockQuantTilingData, GridKey>> {
    let DynamicBlockQuant { platform, x, dst_type, dst_type_max: max, .. } = *op;
    CASTS.ensure(dst_type, op.round_mode)?;
    ensure!(
        max == 0.0 || (dst_type == HiF8 && HIFLOAT8_MAXIMA.contains(&max)),
        [dst_type_max],
        "is {max}, but must be 0 or, for hifloat8, one of {HIFLOAT8_MAXIMA:?}"
    );

    let (height, width, size) = (op.row_block_size, op.col_block_size, x.dtype().size());
    let blocks = Blocks { rows: x.dim(-2), cols: x.dim(-1), height, width };
    // `scale` has the shape of the matrices of blocks.
    let (batches, per_batch, across) = (x.dim_or_one(-3), op.scale.dim(-2), op.scale.dim(-1));
    let down = batches * per_batch;
    let Some(grid) = best_grid(down, across, platform.aiv_cores) else {
        refuse!([x], "is {x}, but no dim may be 0");
    };

    // A tile has as many blocks as fit UB, first across and then down. A block takes its part of
    // `x` and `y` and a padded scale, all in double buffers.
    let block_bytes = 2 * (height * width * (size + 1) + 32);
    let fitting = (platform.ub_size - SCRATCH).max(0) / block_bytes;
    let tile_cols = fitting.min(grid.cols.long).max(1);
    let tile_rows = (fitting / tile_cols).min(grid.rows.long).max(1);
    let (kind, ub_size) = match (height, fitting) {
        (1, _) => (Kind::Rows, platform.ub_size),
        (_, 1..) => (Kind::Blocks, platform.ub_size),
        _ => (Kind::Slices, ub_for_slices(platform, blocks, grid, size)?),
    };
    if (kind, fitting) == (Kind::Rows, 0) {
        Ub::of(platform).reserve(buffers::tile(width, 1, size))?;
    }
    if kind != Kind::Rows {
        ensure_narrow_enough(x, blocks, grid, kind)?;
    }

    let key = GridKey::new(x.dtype(), dst_type, kind);
    let data = DynamicBlockQuantTilingData {
        ub_size,
        vf_len: 256,
        batch_num: batches,
        row_num: blocks.rows,
        single_batch_row_block_loop_num: per_batch,
        row_block_loop_num: down,
        col_block_loop_num: across,
        row_ub_block_loop_num: tile_rows,
        col_ub_block_loop_num: tile_cols,
        row_ub_factor: tile_rows * height,
        col_ub_factor: tile_cols * width,
        row_tile_num: grid.rows.parts(),
        col_tile_num: grid.cols.parts(),
        normal_core_row_tile_num: grid.rows.long,
        normal_core_col_tile_num: grid.cols.long,
        tail_core_row_tile_num: grid.rows.short,
        tail_core_col_tile_num: grid.cols.short,
        row_normal_core_num: grid.rows.long_parts,
        col_normal_core_num: grid.cols.long_parts,
        row_tail_core_num: grid.rows.short_parts,
        col_tail_core_num: grid.cols.short_parts,
        ..op.common(key.encode()?, grid.cores())
    };
    Ok(Plan::new(grid.cores(), data).key(key).workspace(0))
}

impl DynamicBlockQuant<'_> {
    /// The fields that both kinds of kernel read.
    fn common(&self, key: u64, cores: i64) -> DynamicBlockQuantTilingData {
        DynamicBlockQuantTilingData {
            tiling_key: key.cast_signed(),
            total_core_num: self.platform.aiv_cores,
            ub_size: self.platform.ub_size,
            min_scale: self.min_scale,
            round_mode: self.round_mode.value(),
            dst_type: self.dst_type.code(),
            block_size_row: self.row_block_size,
            block_size_col: self.col_block_size,
            dst_type_max: self.dst_type_max,
            col_num: self.x.dim(-1),
            used_core_num: cores,
            ..Default::default()
        }
    }
}

/// CANN's choice of grid. The best is one that divides the matrix exactly, with the fewest rows of
/// cores. Next is the one with the fewest blocks on a core, less a discount if it uses all cores.
/// Ties go to fewer columns of cores, and then to fewer rows.
fn best_grid(down: i64, across: i64, cores: i64) -> Option<Grid> {
    const EXACT: i64 = i64::MIN;
    let cores = cores.min(down * across);
    Grid::cheapest((down, across), cores, move |grid| {
        let Grid { rows, cols } = grid;
        let discount = match (rows.is_exact(), cols.is_exact()) {
            _ if grid.cores() < cores => 0,
            (true, true) => return (EXACT, rows.parts(), cols.parts()),
            (true, false) => rows.long * (across % cols.long),
            (false, true) => (down % rows.long) * cols.parts(),
            (false, false) => (down % rows.long) * (across % cols.long),
        };
        (rows.long * cols.long - discount, cols.parts(), rows.parts())
    })
}

/// The `ubSize` to tell the kernel that slices blocks. It rounds its slices up after sizing them,
/// so where that would overflow it is told of a row less.
fn ub_for_slices(platform: &Platform, blocks: Blocks, grid: Grid, size: i64) -> Result<i64> {
    let ub = Ub::of(platform);
    // The first and the last column of cores have the blocks of every width.
    let check = |told: i64| {
        for down in grid.rows.ranges() {
            for col in [0, grid.cols.parts() - 1] {
                let (rows, cols) = blocks.elements(down.clone(), grid.cols.range(col)?)?;
                ub.reserve(buffers::slice(blocks.first_of(&rows, &cols), size, told)?)?;
            }
        }
        Ok(told)
    };
    let row = 2 * blocks.width * (size + 1);
    check(platform.ub_size).or_else(|_| check((platform.ub_size - row - 192).max(257)))
}

/// The kernels for blocks of several rows hold a row's bytes and a core's extent in 32 bits.
fn ensure_narrow_enough(x: Tensor, blocks: Blocks, grid: Grid, kind: Kind) -> Result<()> {
    let skipped = (blocks.cols - 1) / blocks.width * blocks.width * x.dtype().size();
    let extent = (grid.cols.long * blocks.width).min(blocks.cols).max(grid.rows.long);
    ensure!(
        blocks.rows == 1 || skipped <= u32::MAX.into(),
        [x],
        "is {x}, but a row must be under 4 GiB"
    );
    ensure!(
        kind == Kind::Slices || extent <= i32::MAX.into(),
        [x],
        "is {x}, which gives a core {extent} columns or rows of blocks, but the kernel takes under 2^31"
    );
    Ok(())
}
