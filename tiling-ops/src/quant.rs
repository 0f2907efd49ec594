//! What the quant operators share.

use tiling_core::prelude::*;

/// How a cast rounds. The discriminant is the code that the kernels read.
#[tiling_enum]
#[non_exhaustive]
pub enum RoundMode {
    /// To nearest, ties to even.
    Rint = 1,
    /// To nearest, ties away from zero.
    Round = 4,
    /// hifloat8's own rounding.
    Hybrid = 7,
}

/// The dtypes that a quant kernel can write.
#[cfg(feature = "host")]
pub(crate) const QUANTISED: [DType; 4] = [I8, HiF8, F8E5M2, F8E4M3];

/// hifloat8 takes `for_hifloat8`, and every other dtype `rint`.
#[cfg(feature = "host")]
#[inline(always)]
pub(crate) fn ensure_rounding<const N: usize>(
    mode: RoundMode,
    dst_type: DType,
    for_hifloat8: [RoundMode; N],
) -> Result<()> {
    let allowed = move |other| {
        if dst_type == HiF8 { for_hifloat8.contains(&other) } else { other == RoundMode::Rint }
    };
    let names = move || {
        let all = [RoundMode::Rint, RoundMode::Round, RoundMode::Hybrid].into_iter();
        Vec::from_iter(all.filter(|&it| allowed(it)).map(|it| format!("{:?}", it.name())))
            .join(" or ")
    };
    ensure!(
        allowed(mode),
        [round_mode],
        "is {:?}, but must be {} for {dst_type}",
        mode.name(),
        names()
    );
    Ok(())
}
