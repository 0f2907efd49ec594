//! How the elementwise engine splits a flat tensor, and how each struct records that.

use tiling_core::prelude::*;

use crate::scalars::Scalars;
use crate::{Dag, EleBaseTilingData, EleBaseTilingData16B};
use crate::{EleBaseTilingData24B, EleBaseTilingData32B};

/// Less than this, in the narrowest dtype, is not worth a core.
const BYTES_PER_CORE: i64 = 4096;

/// A core's run is a multiple of this many elements.
pub(super) const RUN_UNIT: i64 = 512;

/// The split of a flat tensor.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    elements: i64,
    cores: i64,
    tile: i64,
    /// One for each core that is launched.
    pub(super) runs: Tiles,
}

impl Split {
    pub(super) fn new(platform: &Platform, dag: &Dag, elements: i64) -> Result<Self> {
        let cores = (elements * dag.narrowest).ceil_div(BYTES_PER_CORE).min(platform.aiv_cores);
        let tile = dag.capacity(platform, dag.buffers, dag.repeat())?;
        Ok(Self { elements, cores, tile, runs: Tiles::deal_aligned(elements, cores, RUN_UNIT) })
    }

    /// The three fields with which every struct starts.
    fn head(&self) -> Result<(i64, i32, i32)> {
        Ok((self.elements, self.cores.fit()?, self.tile.fit()?))
    }
}

/// A struct that the elementwise engine can fill: [`EleBaseTilingData`], or that name with `16B`,
/// `24B` or `32B`.
#[diagnostic::on_unimplemented(
    message = "the elementwise engine cannot fill a `{Self}`",
    note = "if it holds one of the engine's structs, use `plan_with`"
)]
pub trait ElementwiseData: TilingData {
    #[doc(hidden)]
    fn new(split: &Split, scalars: &Scalars) -> Result<Self>;
}

impl ElementwiseData for EleBaseTilingData {
    fn new(split: &Split, scalars: &Scalars) -> Result<Self> {
        let ((dim0, core_num, ub_former), []) = (split.head()?, scalars.field());
        let Split { runs, tile, .. } = *split;
        let (former, tail) = (Tiles::new(runs.size, tile), Tiles::new(runs.tail, tile));
        Ok(Self {
            dim0,
            core_num,
            ub_former,
            block_former: runs.size,
            block_num: runs.count,
            ub_loop_of_former_block: former.count,
            ub_loop_of_tail_block: tail.count,
            ub_tail_of_former_block: former.tail,
            ub_tail_of_tail_block: tail.tail,
            elem_num: tile,
            sche_mode: 1,
        })
    }
}

impl ElementwiseData for EleBaseTilingData16B {
    fn new(split: &Split, scalars: &Scalars) -> Result<Self> {
        let ((dim0, core_num, ub_former), []) = (split.head()?, scalars.field());
        Ok(Self { dim0, core_num, ub_former })
    }
}

impl ElementwiseData for EleBaseTilingData24B {
    fn new(split: &Split, scalars: &Scalars) -> Result<Self> {
        let (dim0, core_num, ub_former) = split.head()?;
        Ok(Self { dim0, core_num, ub_former, scalar_data: scalars.field() })
    }
}

impl ElementwiseData for EleBaseTilingData32B {
    fn new(split: &Split, scalars: &Scalars) -> Result<Self> {
        let (dim0, core_num, ub_former) = split.head()?;
        Ok(Self { dim0, core_num, ub_former, scalar_data: scalars.field() })
    }
}
