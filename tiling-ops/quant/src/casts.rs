//! The dtypes that a kernel casts to, and how it rounds.

use tiling_core::prelude::*;

/// The dtypes that a kernel writes, each with the roundings that it has for that dtype.
///
/// ```
/// use tiling_core::prelude::*;
/// use tiling_quant::{Casts, Rounding::{Floor, Rint}};
///
/// const CASTS: Casts<tiling_quant::Rounding, 2> =
///     Casts::new([(I8, &[Rint, Floor]), (F8E4M3, &[Rint])]);
///
/// assert_eq!(CASTS.dtypes(), [I8, F8E4M3]);
/// let refusal = CASTS.ensure(F8E4M3, Floor).unwrap_err();
/// assert_eq!(refusal.to_string(), r#"round_mode: is "floor", but must be "rint" for float8_e4m3fn"#);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Casts<R: 'static, const N: usize>([(DType, &'static [R]); N]);

impl<R: TilingEnum + PartialEq, const N: usize> Casts<R, N> {
    /// The table with these rows.
    pub const fn new(rows: [(DType, &'static [R]); N]) -> Self {
        Self(rows)
    }

    /// The dtypes, for the `one_of` of the attr `dst_type`.
    pub const fn dtypes(&self) -> [DType; N] {
        let (mut dtypes, mut row) = ([DType::Undefined; N], 0);
        while row < N {
            dtypes[row] = self.0[row].0;
            row += 1;
        }
        dtypes
    }

    /// Checks that the kernel has this cast.
    ///
    /// # Errors
    ///
    /// A refusal that blames the attr `dst_type` or `round_mode`.
    pub fn ensure(&self, dst_type: DType, round_mode: R) -> Result<()> {
        let Some(&(_, allowed)) = self.0.iter().find(|row| row.0 == dst_type) else {
            let dtypes = self.dtypes().map(DType::name);
            refuse!([dst_type], "is {dst_type}, but must be {}", dtypes.join(" or "));
        };
        ensure!(
            allowed.contains(&round_mode),
            [round_mode],
            "is {:?}, but must be {} for {dst_type}",
            round_mode.name(),
            Vec::from_iter(allowed.iter().map(|it| format!("{:?}", it.name()))).join(" or ")
        );
        Ok(())
    }
}

/// Checks that the rows of `x` fill whole bytes as `dst_type`. Two 4-bit elements share a byte, and
/// no byte may hold parts of two rows.
///
/// # Errors
///
/// A refusal that blames `x` and the attr `dst_type`.
pub fn ensure_pairs(x: Tensor<'_>, dst_type: DType) -> Result<()> {
    ensure!(
        x.dim_or_one(-1) % 2 == 0 || dst_type.bits() != 4,
        [x, dst_type],
        "x is {x}, but its last dim must be even for {dst_type}"
    );
    Ok(())
}
