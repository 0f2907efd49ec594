//! What the schedules of `BroadcastSch` do with a plan.

use std::ops::Range;

use tiling_core::op::{Engine, Signature};
use tiling_core::prelude::*;

use super::data::{BroadcastOneDimTilingData, BroadcastOneDimTilingDataAdvance};
use crate::instance::Bound;
use crate::{BroadcastData, BroadcastEngine, Expand, Mode};

/// The fields that the three structs of several axes share, as a `Grid`.
macro_rules! grid {
    ($data:ident, $loads:ident, $strides_in_ub:ident, $pieces:expr) => {
        Grid {
            rank: $data.shape_len,
            axis: $data.ub_split_axis,
            dims: &$data.output_dims,
            strides: &$data.output_strides,
            strides_in_ub: &$data.$strides_in_ub,
            input_strides: std::array::from_fn(|input| {
                match $loads.iter().position(|&loaded| loaded == input) {
                    Some(load) => &$data.input_brc_strides[load][..],
                    None => &$data.input_strides[input][..],
                }
            }),
            stretches: Tiles {
                size: $data.ub_former.into(),
                count: $data.ub_outer,
                tail: $data.ub_tail.into(),
            },
            pieces: $pieces,
            tiles: $data.dim_product_before_ub_inner,
            per_core: $data.block_former,
            last_core: $data.block_tail,
            capacity: $data.elem_num,
        }
    };
}

impl<const INPUTS: usize, K: TilingKey, const LOADS: usize> Engine<BroadcastData<INPUTS, LOADS>, K>
    for BroadcastEngine<INPUTS, K, LOADS>
{
    fn describe(
        &self,
        core: &mut Core<'_>,
        data: &BroadcastData<INPUTS, LOADS>,
        key: K,
    ) -> Result<()> {
        let Bound { dag, inputs, outputs } = self.0.for_core(core, key)?;
        let expand = match Mode::of(key) {
            Some(Mode::Custom) | None => refuse!([], "the key has no mode of the engine"),
            Some(Mode::Ub1 | Mode::Ub2 | Mode::Ub3 | Mode::Ub4 | Mode::UbAny | Mode::RowsUb) => {
                Expand::InUb
            }
            Some(_) => Expand::WhileLoading,
        };
        let loads = dag.loads_as_array::<INPUTS, LOADS>();
        let share: Share<INPUTS> = match data {
            BroadcastData::OneDim(data) => one_dim(core, data),
            BroadcastData::OneDimAdvance(data) => one_dim_advance(core, data),
            BroadcastData::Base(data) => grid!(data, loads, output_strides, None).share(core),
            BroadcastData::NlastTranspose(data) => {
                grid!(data, loads, output_strides_with_pad, None).share(core)
            }
            BroadcastData::LastTranspose(data) => {
                let (size, tail) = (data.ub_former_last_axis.into(), data.ub_tail_last_axis.into());
                let pieces = Tiles { size, count: data.ub_outer_last_axis, tail };
                grid!(data, loads, output_strides_with_pad, Some(pieces)).share(core)
            }
        }?;
        let Share { run, reads, tile, capacity } = share;
        ensure!(tile <= capacity, [], "a tile has {tile} elements, but a buffer holds {capacity}");
        dag.hold(core, dag.buffers_to_expand(expand, LOADS), capacity)?;
        core.tile(1, tile);
        inputs.iter().zip(reads).try_for_each(|(input, read)| core.read(input, read))?;
        outputs.iter().try_for_each(|output| core.write(output, run.clone()))
    }

    fn assumptions(&self, signature: &Signature, dtypes: &[DType], key: K) -> Result<Vec<String>> {
        let Bound { dag, outputs, .. } = self.0.for_dtypes(signature, dtypes, key)?;
        let mut all = vec![dag.assume("GetBufferNum<true, true>()", dag.buffers)];
        if matches!(Mode::of(key), Some(Mode::Ub1 | Mode::RowsUb)) {
            let buffers = dag.buffers_to_expand(Expand::InUb, LOADS);
            all.push(dag.assume("GetBufferNum<false, true>()", buffers));
        }
        all.extend(dag.assume_widths());
        let sizes = [
            ("InputSize", INPUTS),
            ("OutputSize", outputs.len()),
            ("VarSize", dag.scalars),
            ("VecBrcSize", 0),
            ("CopyBrcSize", LOADS),
        ];
        all.extend(sizes.map(|(member, size)| dag.assume(member, size)));
        for (load, input) in dag.loads_as_array::<INPUTS, LOADS>().into_iter().enumerate() {
            all.push(
                dag.assume(&format!("CopyBrcNodes::At<{load}>::InHolders::At<0>::Pos"), input),
            );
        }
        Ok(all)
    }
}

/// What one core does.
struct Share<const INPUTS: usize> {
    /// Its elements of each output.
    run: Range<i64>,
    /// For each input, a run that holds all that the core reads of it.
    reads: [Range<i64>; INPUTS],
    /// The elements that its largest tile takes in UB.
    tile: i64,
    /// The elements of a buffer.
    capacity: i64,
}

impl<const INPUTS: usize> Share<INPUTS> {
    fn flat(first_tile: i64, tiles: Tiles, scalar_flag: i32) -> Result<Self> {
        let (start, length) = (checked!(first_tile * tiles.size)?, tiles.total()?);
        let run = start..checked!(start + length)?;
        let reads = std::array::from_fn(|input| match scalar_flag >> input & 1 {
            1 => 0..1,
            _ => run.clone(),
        });
        Ok(Self { run, reads, tile: tiles.size.max(tiles.tail), capacity: tiles.size })
    }
}

fn one_dim<const INPUTS: usize>(
    core: &Core<'_>,
    data: &BroadcastOneDimTilingData,
) -> Result<Share<INPUTS>> {
    let size = data.ub_former.into();
    let tiles = match core.index() + 1 == data.block_num.into() {
        true => Tiles { size, count: data.block_tail, tail: data.ub_tail.into() },
        false => Tiles { size, count: data.block_former, tail: size },
    };
    Share::flat(checked!(core.index() * data.block_former)?, tiles, data.scalar_flag)
}

fn one_dim_advance<const INPUTS: usize>(
    core: &Core<'_>,
    data: &BroadcastOneDimTilingDataAdvance,
) -> Result<Share<INPUTS>> {
    let (elements, size, cores) = (data.dim_len, data.tile_num.into(), data.block_num.into());
    ensure!(
        elements > 0 && size > 0 && cores > 0,
        [],
        "dimLen, tileNum and blockNum are {elements}, {size} and {cores}, but must be positive"
    );
    let all = Tiles::new(elements, size);
    let per_core = all.count.ceil_div(cores);
    let first_tile = checked!(core.index() * per_core)?;
    let tiles = match core.index() + 1 == cores {
        true => Tiles { count: all.count - first_tile, ..all },
        false => Tiles { size, count: per_core, tail: size },
    };
    Share::flat(first_tile, tiles, data.scalar_flag.into())
}

/// Tiles that are numbered through the axes up to `axis`, which is cut into `stretches`.
struct Grid<'a, const INPUTS: usize> {
    rank: i32,
    axis: i32,
    dims: &'a [i64],
    strides: &'a [i64],
    strides_in_ub: &'a [i64],
    input_strides: [&'a [i64]; INPUTS],
    stretches: Tiles,
    /// Those of the last axis, if the kernel can cut that too.
    pieces: Option<Tiles>,
    tiles: i64,
    per_core: i64,
    last_core: i64,
    capacity: i64,
}

impl<const INPUTS: usize> Grid<'_, INPUTS> {
    fn share(&self, core: &Core<'_>) -> Result<Share<INPUTS>> {
        let count = if core.index() + 1 == core.count() { self.last_core } else { self.per_core };
        // Operators that take empty tensors launch the kernel on a struct of zeros.
        if count == 0 && self.axis == 0 {
            let reads = [const { 0..0 }; INPUTS];
            return Ok(Share { run: 0..0, reads, tile: 0, capacity: self.capacity });
        }
        let (dims, axis) = self.checked_axes()?;
        let first_tile = checked!(core.index() * self.per_core)?;
        let start_of = |tile: i64| {
            let (row, stretch) = (tile / self.stretches.count, tile % self.stretches.count);
            checked!((row * dims[axis] + stretch * self.stretches.size) * self.strides[axis])
        };
        let run = start_of(first_tile)?..start_of(checked!(first_tile + count.max(0))?)?;
        let mut reads = [const { 0..0 }; INPUTS];
        for (read, strides) in reads.iter_mut().zip(self.input_strides) {
            *read = self.extent(dims, &run, strides)?;
        }

        let Tiles { size, count, tail } = self.stretches;
        let stretch = if count > 1 { size.max(tail) } else { tail };
        let tile = match self.pieces {
            Some(pieces) if axis + 2 == dims.len() => {
                checked!(stretch * pieces.size.max(pieces.tail))
            }
            _ => checked!(stretch * self.strides_in_ub[axis]),
        }?;
        Ok(Share { run, reads, tile, capacity: self.capacity })
    }

    /// The dims and the axis that is cut, if the tiles make up one contiguous tensor of those dims.
    fn checked_axes(&self) -> Result<(&[i64], usize)> {
        let Self { rank, axis, tiles, stretches, .. } = *self;
        let dims = usize::try_from(rank).ok().and_then(|rank| self.dims.get(..rank));
        let Some((dims, axis)) =
            dims.zip(usize::try_from(axis).ok()).filter(|it| it.1 < it.0.len())
        else {
            refuse!([], "the struct has no axis {axis} of {rank}");
        };
        let mut dense = 1;
        for (&dim, &stride) in dims.iter().zip(self.strides).rev() {
            ensure!(dim > 0, [], "the output's dims are {dims:?}, but must be positive");
            ensure!(stride == dense, [], "the output has a stride of {stride}, but needs {dense}");
            dense = checked!(dense * dim)?;
        }
        for (axis, parts) in [(axis, Some(stretches)), (dims.len() - 1, self.pieces)] {
            let (dim, total) = (dims[axis], parts.map_or(Ok(dims[axis]), Tiles::total)?);
            ensure!(total == dim, [], "the tiles take {total} of the {dim} indices of axis {axis}");
        }
        let rows: i64 = dims[..axis].iter().product();
        let counted = checked!(rows * stretches.count)?;
        ensure!(
            tiles == counted,
            [],
            "the struct counts {tiles} tiles, but its axes make {counted}"
        );
        Ok((dims, axis))
    }

    /// From the first to the last element of an input with these `strides`, in the smallest box of
    /// indices around `run`.
    fn extent(&self, dims: &[i64], run: &Range<i64>, strides: &[i64]) -> Result<Range<i64>> {
        if run.is_empty() {
            return Ok(0..0);
        }
        let (mut first, mut last) = (run.start, run.end - 1);
        let (mut start, mut end) = (0, 1);
        for (&span, &stride) in self.strides[..dims.len()].iter().zip(strides) {
            let (from, to) = (first / span, last / span);
            (start, end) = (checked!(start + from * stride)?, checked!(end + to * stride)?);
            (first, last) = if from == to { (first % span, last % span) } else { (0, span - 1) };
        }
        Ok(start..end)
    }
}
