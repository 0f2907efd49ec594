//! The numbers at which splitting arithmetic tends to break.

use fastrand::Rng;

use crate::Platform;

/// Small ones, and those next to the widths of integer types.
const PRIMES: [i64; 24] = [
    2,
    3,
    5,
    7,
    11,
    13,
    17,
    31,
    37,
    41,
    61,
    67,
    97,
    127,
    251,
    257,
    1021,
    4099,
    32_771,
    65_537,
    1_000_003,
    2_147_483_647,
    4_294_967_311,
    2_305_843_009_213_693_951,
];

/// Values at the edges of what a float attr may mean.
pub(super) const FLOATS: [f32; 12] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    1e-6,
    448.0,
    f32::MIN_POSITIVE,
    f32::MAX,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

/// `true` in `percent` of all cases.
pub(super) fn chance(rng: &mut Rng, percent: u32) -> bool {
    rng.u32(..100) < percent
}

pub(super) fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> Option<&'a T> {
    // Not `usize`, whose draws differ between hosts.
    items.get(rng.u32(..items.len().max(1) as u32) as usize)
}

/// A number from 1 to `max`, of which every length in bits is as likely.
pub(super) fn spread(rng: &mut Rng, max: i64) -> i64 {
    let low = 1 << rng.u32(0..=max.max(1).ilog2());
    rng.i64(low..=(low - 1 + low).min(max.max(1)))
}

/// A dim or a count from 1 to `max`.
pub(super) fn count(rng: &mut Rng, platform: &Platform, max: i64) -> i64 {
    let power = |rng: &mut Rng| 1i64 << spread(rng, max).ilog2();
    let near = |rng: &mut Rng, edge: i64| edge.saturating_add(rng.i64(-1..=1));
    let (cores, ub) = (platform.aiv_cores, platform.ub_size);
    let drawn = match rng.u32(..20) {
        0 | 1 => 1,
        2..=4 => rng.i64(2..=8),
        5 | 6 => power(rng),
        7 | 8 => power(rng).saturating_add(if rng.bool() { 1 } else { -1 }),
        // As in real models: 7168 is 7 × 1024.
        9 | 10 => rng.i64(1..=16) << rng.u32(4..=10),
        11 => pick(rng, &PRIMES).copied().unwrap_or(1),
        12 | 13 => {
            let edge = cores.saturating_mul(if rng.bool() { rng.i64(1..=4) } else { power(rng) });
            near(rng, edge)
        }
        // What fills UB at some bytes an item.
        14 => {
            let edge = (ub / spread(rng, 64)) & -(1 << rng.u32(0..=6));
            near(rng, edge)
        }
        15 if chance(rng, 30) => max,
        _ => spread(rng, max),
    };
    if (1..=max).contains(&drawn) { drawn } else { spread(rng, max) }
}

/// An integer of any sign and size, mostly small.
pub(super) fn integer(rng: &mut Rng, platform: &Platform) -> i64 {
    match rng.u32(..20) {
        0..=8 => rng.i64(-2..=8),
        9..=15 => count(rng, platform, 1 << 12),
        16 | 17 => count(rng, platform, i64::MAX),
        18 => -count(rng, platform, i64::MAX),
        _ => {
            pick(rng, &[i64::MIN, i64::MAX, i32::MIN.into(), 1 << 31, 1 << 32]).map_or(0, |it| *it)
        }
    }
}

/// Numbers nearer to zero than `value`, the nearest to zero first: all the small ones, the powers
/// of two with their neighbours, and ever smaller steps down from `value`.
pub(super) fn simpler(value: i64) -> impl Iterator<Item = i64> {
    let size = value.unsigned_abs();
    let edges = (7..63).flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1]);
    let steps = (1..64).map(|bits| size - (size >> bits));
    let aligned = (0..63).map(|bits| size.saturating_sub(1 << bits));
    let mut sizes: Vec<u64> = (0..127).chain(edges).chain(steps).chain(aligned).collect();
    sizes.retain(|&it| it < size);
    sizes.sort_unstable();
    sizes.dedup();
    sizes.into_iter().map(move |size| size.cast_signed() * value.signum())
}
