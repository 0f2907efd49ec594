//! Writes tiles of several axes into the struct of their mode.

use std::array::from_fn;

use tiling_core::prelude::*;

use super::axes::{Axes, MAX_AXES, Walk};
use super::data::*;
use super::tiles::{Cut, Cutter};
use crate::{BroadcastData, Mode};

/// All that the three structs hold.
pub(super) struct Tiled<'a, const INPUTS: usize, const LOADS: usize> {
    pub(super) mode: Mode,
    pub(super) axes: &'a Axes<INPUTS>,
    pub(super) cutter: Cutter<'a>,
    pub(super) cut: Cut,
    /// The tiles of each core.
    pub(super) runs: Tiles,
    /// The positions of the loaded inputs.
    pub(super) loads: [usize; LOADS],
    pub(super) scalar_data: [CChar; 16],
}

/// A struct with the fields that all three share, and with the given ones.
macro_rules! with_shared_fields {
    ($tiled:ident, $name:ident { $($field:ident: $value:expr,)* }) => {
        $name {
            // There are at most eight axes.
            shape_len: $tiled.axes.rank as i32,
            ub_split_axis: $tiled.cut.axis as i32,
            ub_former: $tiled.cut.stretches.size.fit()?,
            ub_tail: $tiled.cut.stretches.tail.fit()?,
            ub_outer: $tiled.cut.stretches.count,
            block_former: $tiled.runs.size,
            block_tail: $tiled.runs.tail,
            dim_product_before_ub_inner: $tiled.cut.tiles,
            elem_num: $tiled.cut.capacity,
            block_num: $tiled.runs.count,
            output_dims: first(&$tiled.axes.output.dims),
            output_strides: first(&$tiled.axes.output.strides),
            input_brc_dims: $tiled.loads.map(|input| first(&$tiled.axes.inputs[input].dims)),
            input_strides: $tiled.of_unloaded(|walk| first(&walk.strides)),
            input_brc_strides: $tiled.loads.map(|input| first(&$tiled.axes.inputs[input].strides)),
            scalar_data: $tiled.scalar_data,
            $($field: $value,)*
        }
    };
}

impl<const INPUTS: usize, const LOADS: usize> Tiled<'_, INPUTS, LOADS> {
    pub(super) fn data(&self) -> Result<BroadcastData<INPUTS, LOADS>> {
        let Self { mode, cutter, cut, .. } = self;
        Ok(match mode {
            Mode::RowsNddma | Mode::RowsUb => BroadcastData::NlastTranspose(with_shared_fields!(
                self,
                BroadcastNlastTransposeTilingData {
                    sche_mode: mode.value().fit()?,
                    min_dtype_block_align_size: cutter.block().fit()?,
                    output_strides_with_pad: first(&cutter.strides_in_ub()),
                    input_dims: self.of_unloaded(|walk| first(&walk.dims)),
                }
            )),
            Mode::Transposed => BroadcastData::LastTranspose(with_shared_fields!(
                self,
                BroadcastLastTransposeTilingData {
                    sche_mode: mode.value().fit()?,
                    ub_former_last_axis: cut.pieces.size.fit()?,
                    ub_tail_last_axis: cut.pieces.tail.fit()?,
                    ub_outer_last_axis: cut.pieces.count,
                    min_dtype_block_align_size: cutter.block().fit()?,
                    output_strides_with_pad: first(&cutter.strides_in_ub()),
                    input_dims: self.of_unloaded(|walk| first(&walk.dims)),
                }
            )),
            _ => BroadcastData::Base(with_shared_fields!(
                self,
                BroadcastBaseTilingData {
                    sche_mode: 0,
                    input_dims: self.of_unloaded(|walk| self.elements_in_tiles(walk)),
                }
            )),
        })
    }

    /// A row for each input, which stays 0 for the loaded ones.
    fn of_unloaded<const N: usize>(&self, row: impl Fn(&Walk) -> [i64; N]) -> [[i64; N]; INPUTS] {
        let inputs = &self.axes.inputs;
        from_fn(|input| if self.loads.contains(&input) { [0; N] } else { row(&inputs[input]) })
    }

    /// The elements that an input has in a whole tile, and in a last one.
    fn elements_in_tiles(&self, Walk { dims, .. }: &Walk) -> [i64; 2] {
        let Cut { axis, stretches, .. } = self.cut;
        let inner: i64 = dims[axis + 1..self.axes.rank].iter().product();
        if dims[axis] == 1 { [inner; 2] } else { [stretches.size * inner, stretches.tail * inner] }
    }
}

fn first<const N: usize>(entries: &[i64; MAX_AXES]) -> [i64; N] {
    from_fn(|axis| entries[axis])
}
