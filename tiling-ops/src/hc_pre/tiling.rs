//! How `HcPre` is split.

use tiling_core::prelude::*;
use tiling_core::split::{largest, smallest};

use super::buffers::{self, MIX, STREAMS};
use super::{HcPreKey, HcPreTilingData, kernel};

const LIB_WORKSPACE: i64 = 16 << 20;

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
    let (tokens, kb) = (product.bs, product.cube_block_dim_k);
    ensure!(
        kb * tokens < 1 << 22,
        [x],
        "is {x}, but the kernel takes under {} tokens",
        (1 << 22) / kb
    );
    ensure!(
        product.k <= u16::MAX.into(),
        [x],
        "is {x}, but a token must have under 2^16 values on {}",
        op.platform.soc
    );
    let cores = op.vector_cores(tokens, true);
    let pass = Pass::classic(product.d, kb, ub)?;
    let data = HcPreTilingData {
        stage2_row_factor: pass.rows,
        second_used_core_num: cores.count,
        cube_core_num: cubes,
        stage1_m_factor: ub.items(buffers::classic_product(1), 1)?,
        ..pass.over(cores, product)
    };
    let workspace = LIB_WORKSPACE + buffers::classic_workspace(cubes, data.m_l1_size, kb, tokens)?;
    Ok(Plan::new(cubes, data).key(HcPreKey::Classic).workspace(workspace.max(208 << 20)))
}

/// The bytes that CANN takes a classic pass of one token and `w` columns to need.
#[inline(always)]
fn classic_estimate(w: i64, kb: i64) -> i64 {
    4 * (STREAMS + 1) * (w.align_up(16) + w.align_up(8)) + 512 * kb + 1824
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
    let (x, cubes, ub) = (op.x, op.platform.aic_cores, Ub::of(op.platform));
    let mut data = op.product()?;
    let HcPreTilingData { bs: tokens, d, k, cube_block_dim_k: kb, .. } = data;
    ensure!(k < 1 << 32, [x], "is {x}, but a token must have under 2^32 values");
    let m = data.m_l1_size / 2;
    (data.m_ub_size, data.k_ub_size, data.k_block_factor) = (m, data.k_l1_size / 2, kb);

    // The one-stage kernel reads whole steps of columns, and takes them to end with the token. The
    // two-stage kernel stands in where they do not, but it can make only one step of rows.
    let whole_steps = data.mult_core_split_k_size == k && k % data.k_l1_size == 0;
    let spare_cubes = cubes >= 2 * data.cube_block_dim_m;
    if spare_cubes || (!whole_steps && data.mult_core_split_m_size == data.m_l1_size) {
        ub.reserve([buffers::squares(m).double()])?.reserve(buffers::product(m, data.k_ub_size))?;
        let cores = op.vector_cores(tokens, true);
        let pass = Pass::fitting(
            cores.size,
            d,
            ub,
            #[inline(always)]
            |r, w| buffers::two_stages_pass(r, w, kb),
        )?;
        (data.stage2_row_factor, data.second_used_core_num) = (pass.rows, cores.count);
        let workspace = LIB_WORKSPACE + 4 * kb * tokens * (MIX + 1);
        return Ok(Plan::new(cubes, pass.over(cores, data))
            .key(HcPreKey::TwoStages)
            .workspace(workspace));
    }
    if !whole_steps {
        let step = 1 << k.trailing_zeros().min(data.k_ub_size.ilog2());
        (data.mult_core_split_k_size, data.k_l1_size, data.k_ub_size) = (k, step, step);
    }
    let pool = ub.reserve(buffers::one_stage_kept(m))?;
    pool.reserve(buffers::product(m, data.k_ub_size))?;
    let pass = Pass::fitting(m, d, pool, buffers::pass)?;
    (data.row_factor, data.row_inner_factor) = (pass.rows, pass.rows);
    (data.buffer_pool0_size, data.buffer_pool1_size) = (ub.free(), pool.free().align_down(32));
    // The kernel uses no workspace, but returns at once if it gets a null one.
    let workspace = if whole_steps { 0 } else { LIB_WORKSPACE };
    let data = pass.over(op.vector_cores(tokens, false), data);
    Ok(Plan::new(cubes, data).key(HcPreKey::OneStage).workspace(workspace))
}

impl HcPre<'_> {
    /// The sizes and attrs, and the split of the matrix product: tokens first, and then columns
    /// among the cube cores that are left.
    #[inline(always)]
    fn product(&self) -> Result<HcPreTilingData> {
        let (d, cubes) = (self.x.dim(-1), self.platform.aic_cores);
        ensure!(cubes > 0, [platform], "aic_cores is {cubes}, but the kernel needs a cube core");
        let (tokens, k) = (self.post.elements() / STREAMS, STREAMS * d);
        let down = tokens.ceil_div(256).min(cubes);
        let rows = tokens.ceil_div(down).align_up(16);
        let cols = Tiles::deal_aligned(k, cubes / down, 256);
        Ok(HcPreTilingData {
            bs: tokens,
            hc_mix: MIX,
            hc_mult: STREAMS,
            d,
            hc_mult_align: STREAMS.align_up(8),
            iter_times: self.hc_sinkhorn_iters,
            hc_eps: self.hc_eps,
            norm_eps: self.norm_eps,
            k,
            k_l1_size: (32768 / rows.min(256)).min(1024).align_down(128),
            m_l1_size: rows.min(256),
            cube_block_dim_m: down,
            cube_block_dim_k: cols.count,
            cv_loop_k_size: 1024,
            mult_core_split_k_size: cols.size,
            mult_core_split_m_size: rows,
            ..Default::default()
        })
    }

    /// Deals the tokens to the vector cores. If the kernel `reads` the result, that can be only to
    /// those that are launched: two for each cube core.
    #[inline(always)]
    fn vector_cores(&self, tokens: i64, reads: bool) -> Tiles {
        let (all, launched) =
            (Tiles::deal(tokens, self.platform.aiv_cores), 2 * self.platform.aic_cores);
        if reads && all.count > launched { Tiles::deal(tokens, launched) } else { all }
    }
}

/// What a vector core takes through UB at once: several whole tokens, or one in runs of columns.
#[derive(Clone, Copy)]
struct Pass {
    rows: i64,
    cols: Tiles,
}

impl Pass {
    /// One token, since the classic kernel is wrong for more, in runs that it weighs rightly.
    #[inline(always)]
    fn classic(d: i64, kb: i64, ub: Ub) -> Result<Self> {
        // CANN's estimate leaves buffers out. Where the real ones overflow, they decide.
        let real = |r, w| buffers::classic_pass(r, w, kb);
        let pass = match Self::largest(1, d, |_, w| classic_estimate(w, kb) <= ub.free()) {
            Some(pass) if ub.holds(real(1, pass.cols.size)) => pass,
            _ => Self::fitting(1, d, ub, real)?,
        };
        if kernel::misweighed_run(pass.cols).is_none() {
            return Ok(pass);
        }
        let widest = largest(1..=d, |w| ub.holds(real(1, w))).unwrap_or(1);
        let mut widest_first = (2..=widest).rev().map(|w| Tiles::new(d, w));
        let sound = widest_first.find(|&cols| kernel::misweighed_run(cols).is_none());
        Ok(Self { rows: 1, cols: sound.unwrap_or(Tiles::new(d, 1)) })
    }

    /// The largest pass of at most `max_rows` tokens of width `d` for which `fits(rows, columns)`.
    #[inline(always)]
    fn largest(max_rows: i64, d: i64, fits: impl Fn(i64, i64) -> bool + Copy) -> Option<Self> {
        if let Some(rows) = largest(
            1..=max_rows,
            #[inline(always)]
            |rows| fits(rows, d),
        ) {
            return Some(Self { rows, cols: Tiles::new(d, d) });
        }
        let width = d.ceil_div(smallest(
            2..=d,
            #[inline(always)]
            |runs| fits(1, d.ceil_div(runs)),
        )?);
        Some(Self {
            rows: 1,
            cols: Tiles::new(d, if width > 32 { width.align_down(32) } else { width }),
        })
    }

    /// The largest pass whose `buffers` fit `ub`.
    #[inline(always)]
    fn fitting<const N: usize>(
        max_rows: i64,
        d: i64,
        ub: Ub,
        buffers: impl Fn(i64, i64) -> [Buffer; N] + Copy,
    ) -> Result<Self> {
        match Self::largest(
            max_rows,
            d,
            #[inline(always)]
            |rows, cols| ub.holds(buffers(rows, cols)),
        ) {
            Some(pass) => Ok(pass),
            None => ub.reserve(buffers(1, 1)).map(|_| Self { rows: 1, cols: Tiles::new(d, 1) }),
        }
    }

    /// `data` with each core's tokens cut into such passes.
    #[inline(always)]
    fn over(self, cores: Tiles, data: HcPreTilingData) -> HcPreTilingData {
        let (former, tail) = (Tiles::new(cores.size, self.rows), Tiles::new(cores.tail, self.rows));
        HcPreTilingData {
            row_of_former_block: cores.size,
            row_of_tail_block: cores.tail,
            row_loop_of_former_block: former.count,
            row_loop_of_tail_block: tail.count,
            tail_row_factor_of_former_block: former.tail,
            tail_row_factor_of_tail_block: tail.tail,
            d_loop: self.cols.count,
            d_factor: self.cols.size,
            tail_d_factor: self.cols.tail,
            ..data
        }
    }
}
