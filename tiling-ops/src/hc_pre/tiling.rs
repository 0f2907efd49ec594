//! How `HcPre` is split.

use tiling_core::prelude::*;
use tiling_core::split::{largest, smallest};

use super::buffers::{self, MIX, STREAMS};
use super::{HcPreKey, HcPreTilingData, kernel};

const LIB_WORKSPACE: i64 = 16 << 20;
const LEAST_CLASSIC_WORKSPACE: i64 = 208 << 20;
/// The most tokens, columns and elements in one step of the product.
const STEP_ROWS: i64 = 256;
const STEP_COLS: i64 = 1024;
const STEP_ELEMENTS: i64 = 32768;

/// Mixes each token's streams into one, and computes the gates that split it again.
#[op_args(HcPre)]
struct HcPre<'a> {
    platform: &'a Platform,
    /// Tokens, in one axis or two, each of `hc_mult` streams.
    #[input(dtype = Bf16, rank = 3..=4, nonempty, shape = (x.leading(2), [hc_mult, x.dim(-1)]))]
    x: Tensor<'a>,
    #[input(dtype = F32, shape = [MIX, STREAMS * x.dim(-1)])]
    hc_fn: Tensor<'a>,
    #[input(dtype = F32, shape = [3])]
    hc_scale: Tensor<'a>,
    #[input(dtype = F32, shape = [MIX])]
    hc_base: Tensor<'a>,
    #[output(dtype = Bf16, shape = (x.leading(2), [x.dim(-1)]))]
    y: Tensor<'a>,
    #[output(dtype = F32, shape = (x.leading(2), [STREAMS]))]
    post: Tensor<'a>,
    #[output(dtype = F32, shape = (x.leading(2), [STREAMS, STREAMS]))]
    comb_frag: Tensor<'a>,
    #[attr(default = STREAMS, one_of = [STREAMS])]
    hc_mult: i64,
    #[attr(default = 20, range = 1..=kernel::MAX_ITERATIONS)]
    hc_sinkhorn_iters: i64,
    #[attr(default = 1e-6, range = 0.0..f32::INFINITY)]
    hc_eps: f32,
    #[attr(default = 1e-6, range = 0.0..f32::INFINITY)]
    norm_eps: f32,
}

/// Two stages, for every family but Ascend950.
#[op_tiling(
    HcPre,
    when = |soc| soc.family != Family::Ascend950,
    keys = HcPreKey::Classic,
    core_type = Mix,
    kernel = kernel::describe,
)]
fn classic(op: &HcPre) -> Result<Plan<HcPreTilingData, HcPreKey>> {
    let (x, cubes, ub) = (op.x, op.platform.aic_cores, Ub::of(op.platform));
    let product = op.product()?;
    let Product { tokens, k, step_rows, cols: Tiles { count: slices, .. }, .. } = product;
    // The kernel holds the bytes of the partial products, 512 to a token and slice, in an `i32`.
    let limit = (1 << 31) / 512;
    ensure!(
        slices * tokens < limit,
        [x],
        "is {x}, but the kernel takes under {} tokens",
        limit / slices
    );
    let soc = &op.platform.soc;
    ensure!(k <= u16::MAX.into(), [x], "is {x}, but a token must have under 2^16 values on {soc}");

    let cores = op.second_stage_cores(tokens);
    let pass = Pass::classic(x.dim(-1), slices, ub)?;
    let data = HcPreTilingData {
        stage2_row_factor: pass.rows,
        second_used_core_num: cores.count,
        cube_core_num: cubes,
        stage1_m_factor: ub.items(buffers::classic_product(1), 1)?,
        ..op.common(product, cores, pass)
    };
    let workspace = LIB_WORKSPACE + buffers::classic_workspace(cubes, step_rows, slices, tokens)?;
    let plan = Plan::new(cubes, data).key(HcPreKey::Classic);
    Ok(plan.workspace(workspace.max(LEAST_CLASSIC_WORKSPACE)))
}

/// One stage once there are enough tokens to keep the cube cores busy, and else two.
#[op_tiling(
    HcPre,
    soc = [Ascend950],
    keys = HcPreKey::TwoStages | HcPreKey::OneStage,
    core_type = Mix,
    kernel = kernel::describe,
)]
fn ascend950(op: &HcPre) -> Result<Plan<HcPreTilingData, HcPreKey>> {
    let (x, product) = (op.x, op.product()?);
    ensure!(product.k <= u32::MAX.into(), [x], "is {x}, but a token must have under 2^32 values");
    let has_spare_cubes = op.platform.aic_cores >= 2 * product.cubes_down;
    // The two-stage kernel also stands in where the other's steps would not end with the token.
    // But it can make only one step of rows.
    let stands_in = !product.has_whole_steps() && product.rows == product.step_rows;
    if has_spare_cubes || stands_in { op.two_stages(product) } else { op.one_stage(product) }
}

/// How the cube cores share the product of the tokens and `hc_fn`.
#[derive(Clone, Copy)]
struct Product {
    tokens: i64,
    /// The values of a token.
    k: i64,
    cubes_down: i64,
    /// The tokens of a cube core.
    rows: i64,
    /// The slices of a token's values, one for each cube core across.
    cols: Tiles,
    /// The tokens that a cube core multiplies at once.
    step_rows: i64,
    /// Their values that it multiplies at once.
    step_cols: i64,
}

impl Product {
    /// Whether a cube core has whole tokens, and its last step ends with them.
    fn has_whole_steps(self) -> bool {
        self.cols.size == self.k && self.k % self.step_cols == 0
    }
}

impl HcPre<'_> {
    /// Splits the tokens first, and then their values among the cube cores that are left.
    #[inline(always)] // Saves 5% of a call or more.
    fn product(&self) -> Result<Product> {
        let cubes = self.platform.aic_cores;
        ensure!(cubes > 0, [platform], "aic_cores is {cubes}, but the kernel needs a cube core");
        let (tokens, k) = (self.post.elements() / STREAMS, STREAMS * self.x.dim(-1));
        let cubes_down = tokens.ceil_div(STEP_ROWS).min(cubes);
        let rows = tokens.ceil_div(cubes_down).align_up(16);
        let cols = Tiles::deal_aligned(k, cubes / cubes_down, 256);
        let step_rows = rows.min(STEP_ROWS);
        let step_cols = (STEP_ELEMENTS / step_rows).min(STEP_COLS).align_down(128);
        Ok(Product { tokens, k, cubes_down, rows, cols, step_rows, step_cols })
    }

    /// All cube cores finish the product, and then the vector cores write the outputs.
    #[inline(always)] // The plan is not copied, which saves a tenth of a call.
    fn two_stages(&self, product: Product) -> Result<Plan<HcPreTilingData, HcPreKey>> {
        let (ub, slices) = (Ub::of(self.platform), product.cols.count);
        let (m, k) = (product.step_rows / 2, product.step_cols / 2);
        ub.reserve([buffers::squares(m).double()])?.reserve(buffers::product(m, k))?;

        let cores = self.second_stage_cores(product.tokens);
        let needs = |rows, cols| buffers::two_stages_pass(rows, cols, slices);
        let pass = Pass::fitting(cores.size, self.x.dim(-1), ub, needs)?;
        let data = HcPreTilingData {
            m_ub_size: m,
            k_ub_size: k,
            k_block_factor: slices,
            stage2_row_factor: pass.rows,
            second_used_core_num: cores.count,
            ..self.common(product, cores, pass)
        };
        let workspace = LIB_WORKSPACE + 4 * slices * product.tokens * (MIX + 1);
        Ok(Plan::new(self.platform.aic_cores, data).key(HcPreKey::TwoStages).workspace(workspace))
    }

    /// Each cube core and its two vector cores take their tokens from the product to the outputs.
    #[inline(always)] // The plan is not copied, which saves a tenth of a call.
    fn one_stage(&self, product: Product) -> Result<Plan<HcPreTilingData, HcPreKey>> {
        let (ub, m) = (Ub::of(self.platform), product.step_rows / 2);
        let (k_l1_size, k_ub_size, workspace) = if product.has_whole_steps() {
            (product.step_cols, product.step_cols / 2, 0)
        } else {
            // The kernel reads whole steps, so a step shrinks to a power of two that divides `k`.
            // It uses no workspace, but returns at once if it gets a null one.
            let step = 2_i64.pow(product.k.trailing_zeros().min((product.step_cols / 2).ilog2()));
            (step, step, LIB_WORKSPACE)
        };
        let pool = ub.reserve(buffers::one_stage_kept(m))?;
        pool.reserve(buffers::product(m, k_ub_size))?;

        let cores = Tiles::deal(product.tokens, self.platform.aiv_cores);
        let pass = Pass::fitting(m, self.x.dim(-1), pool, buffers::pass)?;
        let data = HcPreTilingData {
            m_ub_size: m,
            k_l1_size,
            k_ub_size,
            k_block_factor: product.cols.count,
            mult_core_split_k_size: product.k,
            row_factor: pass.rows,
            row_inner_factor: pass.rows,
            buffer_pool0_size: ub.free(),
            buffer_pool1_size: pool.free().align_down(32),
            ..self.common(product, cores, pass)
        };
        Ok(Plan::new(self.platform.aic_cores, data).key(HcPreKey::OneStage).workspace(workspace))
    }

    /// Deals the tokens to the vector cores that are launched: two for each cube core.
    #[inline(always)] // Saves 5% of a call or more.
    fn second_stage_cores(&self, tokens: i64) -> Tiles {
        let (all, launched) =
            (Tiles::deal(tokens, self.platform.aiv_cores), 2 * self.platform.aic_cores);
        if all.count > launched { Tiles::deal(tokens, launched) } else { all }
    }

    /// The fields that every kernel has. Each of the vector `cores` takes its tokens in passes.
    #[inline(always)] // The struct is not copied, which saves a fifth of a call.
    fn common(&self, product: Product, cores: Tiles, pass: Pass) -> HcPreTilingData {
        let (former, tail) = (Tiles::new(cores.size, pass.rows), Tiles::new(cores.tail, pass.rows));
        HcPreTilingData {
            bs: product.tokens,
            hc_mix: MIX,
            hc_mult: STREAMS,
            hc_mult_align: STREAMS.align_up(8),
            d: self.x.dim(-1),
            k: product.k,
            iter_times: self.hc_sinkhorn_iters,
            hc_eps: self.hc_eps,
            norm_eps: self.norm_eps,

            cube_block_dim_m: product.cubes_down,
            cube_block_dim_k: product.cols.count,
            mult_core_split_m_size: product.rows,
            mult_core_split_k_size: product.cols.size,
            m_l1_size: product.step_rows,
            k_l1_size: product.step_cols,
            cv_loop_k_size: STEP_COLS,

            row_of_former_block: cores.size,
            row_of_tail_block: cores.tail,
            row_loop_of_former_block: former.count,
            row_loop_of_tail_block: tail.count,
            tail_row_factor_of_former_block: former.tail,
            tail_row_factor_of_tail_block: tail.tail,
            d_loop: pass.cols.count,
            d_factor: pass.cols.size,
            tail_d_factor: pass.cols.tail,
            ..Default::default()
        }
    }
}

/// What a vector core takes through UB at once: several whole tokens, or one in runs of columns.
#[derive(Clone, Copy)]
struct Pass {
    rows: i64,
    cols: Tiles,
}

impl Pass {
    /// One token of width `d`, in runs of `width` columns.
    fn in_runs(d: i64, width: i64) -> Self {
        Self { rows: 1, cols: Tiles::new(d, width) }
    }

    /// The largest pass of at most `max_rows` tokens of width `d` for which `fits(rows, columns)`.
    fn largest(max_rows: i64, d: i64, fits: impl Fn(i64, i64) -> bool) -> Option<Self> {
        if let Some(rows) = largest(1..=max_rows, |rows| fits(rows, d)) {
            return Some(Self { rows, cols: Tiles::new(d, d) });
        }
        let width = d.ceil_div(smallest(2..=d, |runs| fits(1, d.ceil_div(runs)))?);
        Some(Self::in_runs(d, if width > 32 { width.align_down(32) } else { width }))
    }

    /// The largest such pass whose `buffers` fit `ub`.
    fn fitting<const N: usize>(
        max_rows: i64,
        d: i64,
        ub: Ub,
        buffers: impl Fn(i64, i64) -> [Buffer; N],
    ) -> Result<Self> {
        match Self::largest(max_rows, d, |rows, cols| ub.holds(buffers(rows, cols))) {
            Some(pass) => Ok(pass),
            // The refusal lists what the smallest pass needs.
            None => ub.reserve(buffers(1, 1)).map(|_| Self::in_runs(d, 1)),
        }
    }

    /// One token, since the classic kernel is wrong for more, in runs that it weighs rightly.
    fn classic(d: i64, slices: i64, ub: Ub) -> Result<Self> {
        // CANN's estimate leaves buffers out. Where the real ones overflow, they decide.
        let real = |rows, cols| buffers::classic_pass(rows, cols, slices);
        let estimated = |_, cols| buffers::classic_estimate(cols, slices) <= ub.free();
        let pass = match Self::largest(1, d, estimated) {
            Some(pass) if ub.holds(real(1, pass.cols.size)) => pass,
            _ => Self::fitting(1, d, ub, real)?,
        };
        let is_sound = |pass: &Self| kernel::misweighed_run(pass.cols).is_none();
        if is_sound(&pass) {
            return Ok(pass);
        }
        let widest = largest(1..=d, |cols| ub.holds(real(1, cols))).unwrap_or(1);
        let mut widest_first = (2..=widest).rev().map(|width| Self::in_runs(d, width));
        Ok(widest_first.find(is_sound).unwrap_or(Self::in_runs(d, 1)))
    }
}
