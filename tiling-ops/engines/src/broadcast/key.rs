//! The keys of the broadcast kernels.

use tiling_core::prelude::*;

use Mode::*;

/// The schedule that `BroadcastSch` runs: the `schMode` with which every broadcast key starts.
///
/// An input is expanded either while it is loaded, by the copy engine that CANN calls NDDMA, or
/// afterwards inside UB. With `#[key(bits = 16)]`, this is `BRC_TEMP_SCH_MODE_KEY_DECL`.
#[tiling_enum]
#[repr(u16)]
pub enum Mode {
    /// Expands while loading, with up to five axes in a tile.
    Nddma = 1,
    /// Expands while loading, with more.
    NddmaLoop = 2,
    /// Expands in UB, with one axis in a tile.
    Ub1 = 101,
    /// Expands in UB, with two.
    Ub2 = 102,
    /// Expands in UB, with three.
    Ub3 = 103,
    /// Expands in UB, with four.
    Ub4 = 104,
    /// Expands in UB, with more.
    UbAny = 109,
    /// All axes merge into one.
    OneDim = 201,
    /// The same, with at most four tensors and no scalar.
    OneDimAdvance = 202,
    /// Views whose rows are contiguous, expanded while loading.
    RowsNddma = 301,
    /// Views whose rows are contiguous, expanded in UB.
    RowsUb = 302,
    /// A view whose last two axes are swapped.
    Transposed = 303,
    /// Any views, with up to five axes in a tile.
    Strided = 304,
    /// Any views, with more.
    StridedLoop = 305,
    /// A kernel of the operator's own, which the engine never chooses.
    Custom = 999,
}

/// The key of a kernel that declares `BRC_TEMP_SCH_MODE_KEY_DECL` and nothing else.
#[tiling_key(template, only = Self {
    sch_mode: Nddma | NddmaLoop | Ub1 | Ub2 | Ub3 | Ub4 | UbAny | OneDim | OneDimAdvance
        | RowsNddma | RowsUb | Transposed | Strided | StridedLoop,
})]
pub struct BroadcastKey {
    /// The schedule.
    #[key(bits = 16)]
    pub sch_mode: Mode,
}

/// The key of a kernel that declares `BRC_NDDMA_SCH_MODE_KEY_DECL` and nothing else. It has no mode
/// that expands in UB, so the tiling must ask for `Expand::WhileLoading`.
#[tiling_key(template, only = Self {
    sch_mode: Nddma | NddmaLoop | OneDim | OneDimAdvance | RowsNddma | Transposed | Strided
        | StridedLoop,
})]
pub struct NddmaKey {
    /// The schedule.
    #[key(bits = 16, values = [
        Nddma, NddmaLoop, OneDim, OneDimAdvance, RowsNddma, Transposed, Strided, StridedLoop,
        Custom,
    ])]
    pub sch_mode: Mode,
}

impl BroadcastKey {
    /// The key of this schedule.
    pub const fn new(sch_mode: Mode) -> Self {
        Self { sch_mode }
    }
}

impl NddmaKey {
    /// The key of this schedule.
    pub const fn new(sch_mode: Mode) -> Self {
        Self { sch_mode }
    }
}
