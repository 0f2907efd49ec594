//! Whether rows go through UB whole or in slices.

use tiling_core::prelude::*;

/// The UB that a kernel has for rows, and what they cost in it.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    ub: Ub,
    per_element: i64,
    per_column: i64,
    per_row: i64,
    unit: i64,
    longest: i64,
}

impl Room {
    /// A kernel whose buffers together take `per_element` bytes of `ub` for each element, and that
    /// pads a row to a multiple of `unit` elements. Both must be positive.
    pub fn new(ub: Ub, per_element: i64, unit: i64) -> Self {
        Self { ub, per_element, per_column: 0, per_row: 0, unit, longest: i64::MAX }
    }

    /// Each column takes `bytes` more, however many rows there are, as for a scale that is given.
    #[must_use]
    pub fn per_column(self, bytes: i64) -> Self {
        Self { per_column: bytes, ..self }
    }

    /// Each row, whole or sliced, takes `bytes` more, as for its scale.
    #[must_use]
    pub fn per_row(self, bytes: i64) -> Self {
        Self { per_row: bytes, ..self }
    }

    /// The kernel takes no row or slice of more `elements`, however large UB is.
    #[must_use]
    pub fn longest(self, elements: i64) -> Self {
        Self { longest: elements, ..self }
    }

    /// How many rows of `length` fit at once. That may be none.
    #[inline(always)] // Constant costs fold, which saves 5% or more of a `GeluQuant` call.
    pub fn rows(self, length: i64) -> i64 {
        if length > self.longest.min(self.ub.free()) {
            return 0;
        }
        let padded = length.max(1).align_up(self.unit);
        let for_rows = (self.ub.free() - self.per_column * padded).max(0);
        for_rows / (self.per_element * padded + self.per_row)
    }

    /// The longest slice of a row that fits, which is a multiple of the unit.
    ///
    /// # Errors
    ///
    /// A refusal that blames `platform`, if not one unit fits. Also a refusal if the
    /// [`longest`](Self::longest) slice is shorter than the unit.
    #[inline(always)] // Constant costs fold, which saves 5% or more of a `GeluQuant` call.
    pub fn slice(self) -> Result<i64> {
        let Self { ub, per_element, per_column, per_row, unit, longest } = self;
        ensure!(longest >= unit, [], "a slice may have {longest} elements, but needs {unit}");
        let ub = ub.reserve([Buffer::new("scale", per_row)])?;
        let fitting = ub.items([Buffer::new("row", per_element + per_column)], unit)?;
        Ok(fitting.min(longest.align_down(unit)))
    }
}

/// What a core takes through UB at once. A row's scale depends on all of the row, so a kernel has
/// to read a sliced row twice.
///
/// ```
/// use tiling_core::prelude::*;
/// use tiling_quant::{Pass, Room};
///
/// let ub = Ub::of(&Platform::named("Ascend910B3")?);
/// let (whole, sliced) = (Room::new(ub, 11, 16), Room::new(ub, 19, 128));
/// assert_eq!(Pass::of(4096, whole, sliced)?, Pass::Rows(4));
/// assert_eq!(Pass::of(28672, whole, sliced)?, Pass::Slice(10240));
///
/// // What a column or a row takes besides counts either way.
/// let room = whole.per_column(4).per_row(1024);
/// assert_eq!(Pass::of(4096, room, room)?, Pass::Rows(3));
/// assert_eq!(Pass::of(28672, room, room)?, Pass::Slice(13008));
/// # Ok::<(), tiling_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Up to this many whole rows, which may be more than a core has.
    Rows(i64),
    /// Up to this many elements of one row.
    Slice(i64),
}

impl Pass {
    /// Whole rows of `length` if one fits `whole`, and else a slice that fits `sliced`.
    ///
    /// # Errors
    ///
    /// As [`Room::slice`].
    #[inline(always)] // Constant costs fold, which saves 5% or more of a `GeluQuant` call.
    pub fn of(length: i64, whole: Room, sliced: Room) -> Result<Self> {
        match whole.rows(length) {
            0 => sliced.slice().map(Self::Slice),
            rows => Ok(Self::Rows(rows)),
        }
    }
}
