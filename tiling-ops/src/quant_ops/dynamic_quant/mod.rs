//! `DynamicQuant` and `DynamicQuantV2`: quantisation by the range of each row, each column or the
//! whole tensor. The two operators share their structs and their tilings.

#[cfg(feature = "host")]
mod ascend310p;
#[cfg(feature = "host")]
mod channels;
#[cfg(feature = "host")]
mod classic;
#[cfg(feature = "host")]
mod kernel;
#[cfg(feature = "host")]
mod regbase;
#[cfg(feature = "host")]
mod signature;

use tiling_core::prelude::*;

/// The struct of Ascend950 repeats the older one, and adds a field.
macro_rules! dynamic_quant_data {
    ($(#[$attribute:meta])* $name:ident { $($more:tt)* }) => {
        $(#[$attribute])*
        pub struct $name {
            /// The cores with work.
            pub core_num: u32,
            /// The elements of a row.
            pub row_len: u32,
            /// The head cores, which come first and have more work. With shared rows: the cores of a row.
            pub head_core_num: u32,
            /// The rows of a head core. With shared rows: its elements.
            pub row_per_head_core: u32,
            /// The rows of a tail core. With shared rows: its elements.
            pub row_per_tail_core: u32,
            /// The rows that a head core takes at once. With shared rows: the head cores of a row.
            pub multi_row_num_head_core: u32,
            /// The rows that a tail core takes at once.
            pub multi_row_num_tail_core: u32,
            /// The elements of a slice; 0 if rows are whole.
            pub inner_loop_ele: u32,
            /// The full slices of a row.
            pub inner_loop_times: u32,
            /// The elements after them.
            pub inner_loop_tail: u32,
            /// The groups of rows, each with smooth scales of its own.
            pub group_num: u32,
            /// Classic: the groups, rounded up to 8.
            pub align_group_num: u32,
            /// 1 if there are smooth scales.
            pub has_smooth: u32,
            /// Always 0.
            pub unused: u32,
            /// Classic: the bytes of UB.
            pub ub_size: u32,
            /// 310P: the elements of a row.
            pub size_h: u32,
            /// 310P: the elements of a row of `x` in UB.
            pub size_x: u32,
            /// 310P: the elements of a row of `y` in UB.
            pub size_z_out: u32,
            /// 310P: the scales of a batch of rows.
            pub size_copy_row: u32,
            /// 310P: the rows of a batch.
            pub num_copy_row: u32,
            /// 310P: the cores with one batch more.
            pub num_head_core: u32,
            /// 310P: read by no kernel.
            pub num_tail_core: u32,
            /// 310P: the batches of a head core.
            pub num_head_times: u32,
            /// 310P: the batches of a tail core.
            pub num_tail_times: u32,
            /// 310P: the rows after the last batch, which go to the last core.
            pub num_last_tail_row: u32,
            /// 310P: 0 for whole batches of whole rows, and else 1.
            pub align_type: u32,
            /// Per channel: the matrices.
            pub total_batch_len: i64,
            /// Per channel: the rows of a matrix.
            pub m_len: i64,
            /// Per channel: the rows of a tile; 0 if columns are whole.
            pub m_block_size: i64,
            /// Per channel: the rows of a tile at the bottom.
            pub m_tail_block_size: i64,
            /// Per channel: the tiles down a matrix.
            pub m_block_num: i64,
            /// Per channel: the columns.
            pub n_len: i64,
            /// Per channel: the columns of a tile.
            pub n_block_size: i64,
            /// Per channel: the columns of a tile at the right.
            pub n_tail_block_size: i64,
            /// Per channel: the tiles across.
            pub n_block_num: i64,
            /// Per channel: the columns in a register.
            pub n_base_size: i64,
            /// Per channel: the registers across a tile.
            pub n_base_loop_num: i64,
            /// Per channel: the tasks of a head core.
            pub block_per_head: i64,
            /// Per channel: the tasks of a tail core.
            pub block_per_tail: i64,
            /// Per channel: the tasks of all cores.
            pub total_block_num: i64,
            /// Per channel: the matrices of a tile.
            pub batch_block_size: i64,
            /// Per channel: the matrices of the last tile.
            pub batch_tail_block_size: i64,
            /// Per channel: the tiles through the matrices.
            pub batch_block_num: i64,
            $($more)*
        }
    };
}

dynamic_quant_data! {
    /// The struct before Ascend950. Fields that a key does not read are 0.
    #[tiling_data(size = 240)]
    DynamicQuantTilingData {}
}

dynamic_quant_data! {
    /// The struct on Ascend950. Fields that a key does not read are 0.
    #[tiling_data(layout = "c", size = 248)]
    DynamicQuantTilingDataArch35 {
        /// What the maximum becomes in hifloat8.
        pub dst_type_max: f32,
    }
}

/// The kernel on Ascend910B, Ascend910_93 and Kirin.
#[tiling_enum]
#[non_exhaustive]
pub enum ClassicKey {
    /// One whole row of bfloat16 at a time.
    SingleBf16 = 0,
    /// One whole row of float16 at a time.
    SingleF16 = 1,
    /// Whole rows of bfloat16, double-buffered.
    DoubleBf16 = 2,
    /// Whole rows of float16, double-buffered.
    DoubleF16 = 3,
    /// Sliced rows.
    Sliced = 6,
    /// Whole rows in groups.
    Grouped = 7,
    /// Sliced rows in groups.
    GroupedSliced = 8,
    /// Several rows, computed together.
    Together = 10,
    /// Up to 384 rows of a common hidden size, as in decoding.
    Decode = 100,
}

/// The kernel on Ascend310P and Ascend910.
#[tiling_enum]
#[non_exhaustive]
pub enum BatchKey {
    /// Whole batches of whole rows.
    Exact = 10100,
    /// The same, and some rows after them.
    WithTail = 11000,
    /// Batches of sliced rows. It writes no offset.
    Sliced = 11001,
}

/// The kernel on Ascend950.
#[tiling_key(template, only =
    Self { quant_mode: Mode::Rows | Mode::TensorRows, .. }
    | Self { quant_mode: Mode::GroupedRows | Mode::GroupedTensorRows, has_smooth: true, .. }
    | Self { quant_mode: Mode::GroupedSlices | Mode::GroupedTensorSlices, use_db: true, has_smooth: true, .. }
    | Self { quant_mode: Mode::Slices | Mode::TensorSlices | Mode::SharedRows, use_db: true, .. }
    | Self { quant_mode: Mode::Columns | Mode::ColumnsTwice | Mode::SharedColumns, use_db: true, .. }
    | Self::EMPTY
)]
pub struct RegbaseKey {
    /// Whether its buffers are double.
    #[key(bits = 1)]
    pub use_db: bool,
    /// How the work is split.
    #[key(bits = 4)]
    pub quant_mode: Mode,
    /// Whether there are smooth scales.
    #[key(bits = 1)]
    pub has_smooth: bool,
    /// Whether there is no offset.
    #[key(bits = 1)]
    pub is_symmetrical: bool,
}

impl RegbaseKey {
    /// The kernel that does nothing.
    pub const EMPTY: Self =
        Self { use_db: false, quant_mode: Mode::Empty, has_smooth: false, is_symmetrical: false };
}

/// How the work is split, in a [`RegbaseKey`].
#[tiling_enum]
#[non_exhaustive]
pub enum Mode {
    /// Per token: whole rows.
    Rows,
    /// Per token: sliced rows.
    Slices,
    /// Per token: whole rows in groups.
    GroupedRows,
    /// Per token: sliced rows in groups.
    GroupedSlices,
    /// Per tensor: whole rows.
    TensorRows,
    /// Per tensor: sliced rows.
    TensorSlices,
    /// There is no work.
    Empty,
    /// Per channel: whole columns.
    Columns,
    /// Per channel: sliced columns, which one core reads twice.
    ColumnsTwice,
    /// Per channel: cores share each column.
    SharedColumns,
    /// Per tensor: whole rows in groups.
    GroupedTensorRows,
    /// Per tensor: sliced rows in groups.
    GroupedTensorSlices,
    /// Per token: cores share each row.
    SharedRows,
}
