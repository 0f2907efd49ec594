//! Which kernel takes tensors that keep several axes, or that are strided.

use tiling_core::prelude::*;

use super::axes::{Axes, Input, Walk};
use crate::{Dag, Expand, Mode};

/// A row of this many bytes takes half of the copy engine's cache.
const LONG_ROW: i64 = 4096;

/// The copies of the kernels for views work in lines of this many bytes.
const CACHE_LINE: i64 = 128;

/// A view of short rows is small if it gives no core more bytes than this.
const SMALL_SHARE: i64 = 8192;

/// The most axes that the copy engine walks in one instruction.
const NDDMA_AXES: usize = 5;

/// A kind of kernel, before its tile is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Schedule {
    Contiguous(Expand),
    /// Views whose last axis is contiguous.
    Rows(Expand),
    /// A view whose last two axes are swapped.
    Transposed,
    /// Any views. The kernel always expands while loading, but CANN sizes the tiles as if it did so
    /// where contiguous tensors would.
    Strided(Expand),
}

impl Schedule {
    pub(super) fn choose<const INPUTS: usize>(
        platform: &Platform,
        (inputs, axes): (&[Input<'_>; INPUTS], &Axes<INPUTS>),
        dag: &Dag,
        forced: Option<Expand>,
    ) -> Self {
        let expand = forced.unwrap_or_else(|| faster_expansion(inputs, axes, dag));
        if !axes.has_strided_input {
            return Self::Contiguous(expand);
        }
        let (rank, last) = (axes.rank, axes.rank - 1);
        let views = || inputs.iter().zip(&axes.inputs).filter(|it| it.0.strides().is_some());
        let is_regular = |(input, walk): (&Input<'_>, &Walk)| {
            let is_expanded = (0..rank).any(|axis| walk.dims[axis] != 1 && walk.strides[axis] == 0);
            !is_expanded && (is_transposed(walk, rank) || copies_well(platform, input, walk, last))
        };
        if rank > 4 || !views().all(is_regular) {
            Self::Strided(expand)
        } else if views().any(|(_, walk)| is_transposed(walk, rank)) {
            Self::Transposed
        } else if views().any(|(_, walk)| walk.strides[last] > 1) {
            Self::Strided(expand)
        } else if axes.inputs.iter().any(|walk| walk.strides[last] == 0) {
            Self::Rows(Expand::WhileLoading)
        } else {
            Self::Rows(expand)
        }
    }

    /// The way of expanding for which the tiles are sized.
    pub(super) fn sized_for(self) -> Expand {
        match self {
            Self::Contiguous(expand) | Self::Rows(expand) | Self::Strided(expand) => expand,
            Self::Transposed => Expand::WhileLoading,
        }
    }

    pub(super) fn mode(self, axes_in_tile: usize) -> Mode {
        match (self, axes_in_tile) {
            (Self::Contiguous(Expand::WhileLoading), ..=NDDMA_AXES) => Mode::Nddma,
            (Self::Contiguous(Expand::WhileLoading), _) => Mode::NddmaLoop,
            (Self::Contiguous(Expand::InUb), 1) => Mode::Ub1,
            (Self::Contiguous(Expand::InUb), 2) => Mode::Ub2,
            (Self::Contiguous(Expand::InUb), 3) => Mode::Ub3,
            (Self::Contiguous(Expand::InUb), 4) => Mode::Ub4,
            (Self::Contiguous(Expand::InUb), _) => Mode::UbAny,
            (Self::Rows(Expand::WhileLoading), _) => Mode::RowsNddma,
            (Self::Rows(Expand::InUb), _) => Mode::RowsUb,
            (Self::Transposed, _) => Mode::Transposed,
            (Self::Strided(_), ..=NDDMA_AXES) => Mode::Strided,
            (Self::Strided(_), _) => Mode::StridedLoop,
        }
    }
}

/// UB is faster for a long row that is used again, and for narrow numbers in rows of whole blocks.
fn faster_expansion<const INPUTS: usize>(
    inputs: &[Input<'_>; INPUTS],
    axes: &Axes<INPUTS>,
    dag: &Dag,
) -> Expand {
    let last = axes.rank - 1;
    let repeats = |input: usize| axes.inputs[input].strides[..=last].contains(&0);
    let dtype = |input: usize| inputs[input].tensor.dtype();
    let repeats_long_rows = |input: usize| {
        let Walk { dims, strides } = &axes.inputs[input];
        repeats(input) && strides[last] != 0 && dtype(input).bytes(dims[last]) >= LONG_ROW
    };
    let has_narrow_blocks = |input: usize| {
        matches!(dtype(input), I8 | U8 | F16 | Bf16 | I16 | U16)
            && dtype(input).bytes(axes.output.dims[last]) % 32 == 0
    };
    let first_to_repeat = (0..INPUTS).find(|&input| repeats(input));
    if dag.loaded(INPUTS).any(repeats_long_rows) || first_to_repeat.is_some_and(has_narrow_blocks) {
        Expand::InUb
    } else {
        Expand::WhileLoading
    }
}

/// Whether it is one contiguous matrix, or a row of them, with the two axes swapped.
fn is_transposed(Walk { dims, strides }: &Walk, rank: usize) -> bool {
    match (&dims[..rank], &strides[..rank]) {
        (&[rows, _], strides) => strides == [1, rows],
        (&[_, rows, cols], strides) => strides == [rows * cols, 1, rows],
        _ => false,
    }
}

/// Whether its rows are long and contiguous, or else short and either far apart or few.
fn copies_well(platform: &Platform, input: &Input<'_>, walk: &Walk, last: usize) -> bool {
    let line = CACHE_LINE / input.tensor.dtype().bytes(1);
    if walk.dims[last] >= line {
        return walk.strides[last] == 1;
    }
    let are_far_apart = last > 0 && walk.strides[last - 1] > line;
    are_far_apart || input.tensor.bytes() <= SMALL_SHARE * platform.aiv_cores
}
