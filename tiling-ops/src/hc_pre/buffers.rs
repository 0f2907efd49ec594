//! The memory that the kernels of `HcPre` allocate. A pass has `r` tokens and `w` columns, and the
//! product is in `kb` slices.

use tiling_core::prelude::*;

/// The kernels are written for this many streams.
pub(super) const STREAMS: i64 = 4;
/// The gates of a token: `pre`, `post` and `comb_frag`.
pub(super) const MIX: i64 = 2 * STREAMS + STREAMS * STREAMS;
/// The bytes of one float32 for each stream, padded to a block of UB.
const GATE: i64 = 32;

pub(super) const BASE: Buffer = Buffer::new("hc_base", GATE * (STREAMS + 2));

pub(super) fn classic_product(rows: i64) -> [Buffer; 2] {
    [Buffer::new("x", 2048 * rows).double(), Buffer::new("x as float32", 4096 * rows).double()]
}

pub(super) fn classic_pass(r: i64, w: i64, kb: i64) -> [Buffer; 7] {
    let (stream, padded) = (r * w.align_up(16), r.align_up(8));
    [
        Buffer::new("x and y", 2 * stream * (STREAMS + 1)).double(),
        Buffer::new("x and y as float32", 4 * stream * (STREAMS + 1)),
        Buffer::new("products", GATE * (STREAMS + 2) * kb * r).double(),
        Buffer::new("squares", 64 * kb * r).times(4),
        Buffer::new("post and comb_frag", GATE * (STREAMS + 1) * r).double(),
        Buffer::new("scratch", GATE * (STREAMS + 12) * r + 36 * padded + 512),
        BASE,
    ]
}

/// The bytes that CANN takes a classic pass of one token to need.
pub(super) fn classic_estimate(w: i64, kb: i64) -> i64 {
    4 * (STREAMS + 1) * (w.align_up(16) + w.align_up(8)) + 512 * kb + 1824
}

/// The bytes of the workspace, past the part of CANN's libraries.
pub(super) fn classic_workspace(cubes: i64, step_rows: i64, kb: i64, tokens: i64) -> Result<i64> {
    checked!(8192 * cubes * step_rows + kb * (512 * tokens + 64 * tokens.align_up(16)))
}

/// For `m` rows of `k` columns at once. Each row is padded to a block of UB.
pub(super) fn product(m: i64, k: i64) -> [Buffer; 3] {
    let floats = 4 * k.align_up(8);
    [
        Buffer::new("x", 2 * m * k.align_up(16)).double(),
        Buffer::new("x as float32", m * (floats + 32)),
        Buffer::new("x for the cube", 2 * m.align_up(8) * floats),
    ]
}

pub(super) fn squares(m: i64) -> Buffer {
    Buffer::new("squares", 4 * m.align_up(8))
}

pub(super) fn pass(r: i64, w: i64) -> [Buffer; 2] {
    [
        Buffer::new("x and y", 2 * r * w.align_up(16) * (STREAMS + 1)).double(),
        Buffer::new("gates", r * (4 * MIX + 2 * (GATE + 4 * STREAMS * STREAMS))),
    ]
}

pub(super) fn two_stages_pass(r: i64, w: i64, kb: i64) -> [Buffer; 4] {
    let [streams, gates] = pass(r, w);
    [streams, gates, Buffer::new("products", 4 * kb * (r.align_up(8) + r * MIX)).double(), BASE]
}

/// What the one-stage kernel keeps through both its phases, for `m` rows.
pub(super) fn one_stage_kept(m: i64) -> [Buffer; 3] {
    [Buffer::new("products", 4 * m * MIX), squares(m), BASE]
}
