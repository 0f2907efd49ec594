//! `GeluQuant`: GELU, then quantisation by a given scale or by each row's maximum.

#[cfg(feature = "host")]
mod kernel;
#[cfg(feature = "host")]
mod tiling;

use tiling_core::prelude::*;

/// Each core takes a run of units. The key's [`Template`] says what a unit is.
#[tiling_data(size = 104, dense)]
pub struct GeluQuantTilingData {
    /// The units of each core but the last.
    pub normal_core_process_num: i64,
    /// The units of the last core.
    pub tail_core_process_num: i64,
    /// The length of a row.
    pub end_axis_len: i64,
    /// The length of a row, rounded up to 8.
    pub end_axis_len_aligned: i64,
    /// The tiles down the matrix.
    pub row_outer: i64,
    /// The tiles across the matrix.
    pub col_outer: i64,
    /// The rows of a tile.
    pub row_inner: u32,
    /// The rows of a tile at the bottom.
    pub row_tail: u32,
    /// The columns of a tile.
    pub col_inner: u32,
    /// The columns of a tile at the right.
    pub col_tail: u32,
    /// The cores with work.
    pub used_core_num: u32,
    /// The float32 buffers that UB is divided into.
    pub coexistent_node_num: u32,
    /// The elements of each.
    pub coexistent_node_element_num: u32,
    /// Where the scale comes from.
    pub quant_mode: QuantMode,
    /// The form of GELU.
    pub approximate: Approximate,
    /// The extent of `input_scale`.
    pub input_scale_type: Extent,
    /// The extent of `input_offset`.
    pub input_offset_type: Extent,
    /// The tiling key.
    pub tiling_key: u32,
    /// The code of the dtype of `y`; 0 before regbase.
    pub dst_type: u32,
    /// The code of the rounding; 0 before regbase.
    pub round_mode: u32,
}

/// The attr `quant_mode`.
#[tiling_enum]
#[repr(u32)]
pub enum QuantMode {
    /// By `input_scale` and `input_offset`.
    Static,
    /// By each row's maximum, which goes to `out_scale`.
    Dynamic,
}

/// The attr `approximate`.
#[tiling_enum]
#[repr(u32)]
pub enum Approximate {
    /// By the error function.
    None,
    /// By tanh.
    Tanh,
}

/// How many values an optional input has.
#[tiling_enum]
#[repr(u32)]
pub enum Extent {
    /// None.
    Absent,
    /// One for all elements.
    Scalar,
    /// One for each column.
    PerColumn,
}

/// The kernel variant.
#[tiling_key(base = 1000)]
pub struct GeluQuantKey {
    /// How the work is split.
    #[key(digit = 1)]
    pub template: Template,
    /// The dtypes of `x` and the scale.
    #[key(digit = 0)]
    pub dtypes: DTypes,
}

/// What a unit of work is.
#[tiling_enum]
#[non_exhaustive]
pub enum Template {
    /// An element: static, with one scale.
    StaticFlat,
    /// A row: static, with a scale for each column.
    StaticRows,
    /// A tile that fits UB: static, with a scale for each column.
    StaticTiles,
    /// A row that fits UB: dynamic.
    DynamicRows,
    /// A row that is parked in the workspace between its two passes: dynamic.
    DynamicLongRows,
}

/// The dtypes of `x` and of the scale, which counts as float32 when absent.
#[tiling_enum]
#[non_exhaustive]
pub enum DTypes {
    /// Both float16.
    F16 = 1,
    /// float16 and float32.
    F16WithF32,
    /// Both float32.
    F32,
    /// Both bfloat16.
    Bf16,
    /// bfloat16 and float32.
    Bf16WithF32,
}

#[cfg(feature = "host")]
impl DTypes {
    fn of(x: DType, scale: Option<DType>) -> Self {
        match (x, scale) {
            (F16, Some(F16)) => Self::F16,
            (F16, _) => Self::F16WithF32,
            (Bf16, Some(Bf16)) => Self::Bf16,
            (Bf16, _) => Self::Bf16WithF32,
            _ => Self::F32,
        }
    }
}
