//! What `ElementwiseSch` and its two short forms do with a plan.

use tiling_core::layout::{StructLayout, Type};
use tiling_core::op::{Engine, Signature};
use tiling_core::prelude::*;

use super::split::RUN_UNIT;
use crate::instance::Bound;
use crate::{EleBaseTilingData, EleBaseTilingData16B, EleBaseTilingData24B};
use crate::{EleBaseTilingData32B, ElementwiseEngine};

impl<const INPUTS: usize, D: TilingData, K: TilingKey> Engine<D, K>
    for ElementwiseEngine<INPUTS, K>
{
    fn describe(&self, core: &mut Core<'_>, data: &D, key: K) -> Result<()> {
        let Bound { dag, inputs, outputs } = self.0.for_core(core, key)?;
        let Some(share) = find_share(core.index(), D::LAYOUT, data.to_bytes().as_ref()) else {
            refuse!([], "`{}` holds no struct of the elementwise engine", D::LAYOUT.name);
        };
        let Share { start, tiles } = share?;
        let Tiles { size, tail, .. } = tiles;
        ensure!(tail <= size, [], "the last tile has {tail} elements, but a buffer holds {size}");
        dag.hold(core, dag.buffers, size)?;

        let packing = if dag.packs_nibbles { 2 } else { 1 };
        let length = tiles.total()?;
        let run = checked!(start * packing)?..checked!((start + length) * packing)?;
        core.tile(1, size * packing);
        dag.loaded(INPUTS).try_for_each(|input| core.read(inputs[input], run.clone()))?;
        outputs.iter().try_for_each(|output| core.write(output, run.clone()))
    }

    fn assumptions(&self, signature: &Signature, dtypes: &[DType], key: K) -> Result<Vec<String>> {
        let dag = self.0.for_dtypes(signature, dtypes, key)?.dag;
        let buffers = dag.assume("BufferNum", dag.buffers);
        let loads = dag.assume("InputSizeWoScalar", dag.loaded(INPUTS).len());
        Ok([buffers, loads].into_iter().chain(dag.assume_widths()).collect())
    }
}

/// One core's run of the flat tensors.
struct Share {
    start: i64,
    tiles: Tiles,
}

/// Reads the engine's struct, which is `layout` itself or lies inside it.
fn find_share(core: i64, layout: &StructLayout, bytes: &[u8]) -> Option<Result<Share>> {
    let short =
        [EleBaseTilingData16B::LAYOUT, EleBaseTilingData24B::LAYOUT, EleBaseTilingData32B::LAYOUT];
    if layout.name == EleBaseTilingData::LAYOUT.name {
        return Some(given_share(core, bytes));
    }
    if short.iter().any(|short| short.name == layout.name) {
        return Some(derived_share(core, bytes.get(..EleBaseTilingData16B::SIZE)?));
    }
    layout.fields.iter().find_map(|field| {
        let Type::Struct(inner) = field.ty else { return None };
        find_share(core, inner, &bytes[field.offset..][..inner.size])
    })
}

fn given_share(core: i64, bytes: &[u8]) -> Result<Share> {
    let data = EleBaseTilingData::read_from_bytes(bytes)?;
    let (count, tail) = match core + 1 == data.block_num {
        true => (data.ub_loop_of_tail_block, data.ub_tail_of_tail_block),
        false => (data.ub_loop_of_former_block, data.ub_tail_of_former_block),
    };
    let tiles = Tiles { size: data.ub_former.into(), count, tail };
    Ok(Share { start: checked!(core * data.block_former)?, tiles })
}

fn derived_share(core: i64, bytes: &[u8]) -> Result<Share> {
    let EleBaseTilingData16B { dim0, core_num, ub_former } = TilingData::read_from_bytes(bytes)?;
    ensure!(
        dim0 > 0 && core_num > 0 && ub_former > 0,
        [],
        "dim0, coreNum and ubFormer are {dim0}, {core_num} and {ub_former}, but must be positive"
    );
    let runs = Tiles::deal_aligned(dim0, core_num.into(), RUN_UNIT);
    let length = if core + 1 == runs.count { runs.tail } else { runs.size };
    Ok(Share { start: checked!(core * runs.size)?, tiles: Tiles::new(length, ub_former.into()) })
}
