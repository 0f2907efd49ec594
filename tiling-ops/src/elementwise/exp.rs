//! `Exp`.

use tiling_core::prelude::*;
use tiling_engines::{Dag, EleBaseTilingData32B, ElementwiseEngine};

use super::{ExpForm, ExpKey};

const ENGINE: ElementwiseEngine<1, ExpKey> = ElementwiseEngine::new(|kernel| {
    let width = kernel.output.size();
    match kernel.key.form {
        ExpForm::Plain => {
            Dag::new("ExpDag::ExpScaleOneShiftZeroLnbaseOne<DTYPE_X>::OpDag", 4, width..=width)
        }
        ExpForm::General => {
            Dag::new("ExpDag::ExpScaleNotOneShiftNotZeroLnbaseNotOne<DTYPE_X>::OpDag", 6, width..=4)
        }
    }
});

/// Raises `base` to the power `scale * x + shift`. A base of −1 stands for e.
#[op_tiling(Exp, soc = [Ascend950], cores = Vector, kernel_file = "exp_apt", engine = ENGINE)]
fn exp(
    platform: &Platform,
    #[input(dtype = [Bf16, F16, F32])] x: Tensor,
    #[output(dtype = x, shape = x)] y: Tensor,
    #[attr(default = -1.0, examples = [2.0, 10.0])] base: f32,
    #[attr(default = 1.0)] scale: f32,
    #[attr(default = 0.0)] shift: f32,
) -> Result<Plan<EleBaseTilingData32B, ExpKey>> {
    let is_natural = is_close(base, -1.0);
    if base <= 1e-6 && !is_natural {
        refuse!([base], "is {base}, but must be above 1e-6, or -1 for e");
    }
    let ln_base = if is_natural { 1.0 } else { base.ln() };
    let is_plain =
        is_close(scale, 1.0) && is_close(shift, 0.0) && (ln_base - 1.0).abs() < f32::EPSILON;
    let key =
        ExpKey { sch_mode: 0, form: if is_plain { ExpForm::Plain } else { ExpForm::General } };
    ENGINE.call(platform, [x], [y]).scalar(scale).scalar(shift).scalar(ln_base).plan(key)
}

/// CANN takes infinity for close to anything, and then drops that attr from the formula.
fn is_close(value: f32, to: f32) -> bool {
    value.is_finite() && (value - to).abs() <= f32::EPSILON * value.abs().max(to.abs())
}
