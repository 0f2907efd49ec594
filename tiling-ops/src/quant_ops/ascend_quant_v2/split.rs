//! How `AscendQuantV2` is cut among cores, and into tiles for UB.

use tiling_core::prelude::*;
use tiling_quant::Room;

use super::Scales;
use super::kernel::{BLOCK, EACH_ROW, spills};

/// A call, with `x` merged to three dims of which the second has the scales.
pub(super) struct Job<'a> {
    pub(super) platform: &'a Platform,
    pub(super) dtype: DType,
    pub(super) scales: Scales,
    pub(super) dims: [i64; 3],
    pub(super) has_offset: bool,
}

/// Dim `block_axis` is cut into `parts`, and a core takes `rows × cols` of its part at once.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub(super) cores: i64,
    pub(super) block_axis: i32,
    /// The number of parts if each index of the earlier dims has cores of its own, and else 1.
    pub(super) union: i64,
    pub(super) parts: Tiles,
    pub(super) ub_axis: i32,
    pub(super) rows: i64,
    pub(super) cols: i64,
}

/// What UB holds of a core's part.
#[derive(Clone, Copy)]
struct Budget {
    room: Room,
    /// The elements of `x` in a cache line.
    line: i64,
    /// The columns of the widest tile, which has one row.
    widest: i64,
}

impl Split {
    /// Cuts `length` indices of dim `block_axis` among all cores, on multiples of `unit`.
    fn along(block_axis: i32, length: i64, unit: i64, cores: i64) -> Self {
        let parts = Tiles::deal_aligned(length, cores, unit);
        Self { cores: parts.count, block_axis, union: 1, parts, ub_axis: 0, rows: 0, cols: 0 }
    }

    /// As [`along`](Self::along), for each of `outer` indices on cores of its own.
    fn within(outer: i64, block_axis: i32, length: i64, unit: i64, cores: i64) -> Option<Self> {
        let one = (outer <= cores).then(|| Self::along(block_axis, length, unit, cores / outer))?;
        Some(Self { cores: outer * one.cores, union: one.cores, ..one })
    }

    /// `other` if it keeps more cores busy.
    fn or_busier(self, other: Option<Self>) -> Self {
        other.filter(|other| other.cores > self.cores).unwrap_or(self)
    }

    fn tiled(self, ub_axis: i32, rows: i64, cols: i64) -> Self {
        Self { ub_axis, rows, cols, ..self }
    }
}

impl Job<'_> {
    pub(super) fn split(&self) -> Result<Split> {
        let budget = self.budget()?;
        match self.scales {
            Scales::PerHead => Ok(self.heads(budget)),
            _ if self.platform.family == Family::Ascend310P => self.in_blocks(budget),
            _ => Ok(self.matrix(budget, 1)),
        }
    }

    fn budget(&self) -> Result<Budget> {
        let size = self.dtype.size();
        let operands =
            if self.scales == Scales::PerTensor { 0 } else { 1 + i64::from(self.has_offset) };
        // Before Ascend950 buffers are single, and a row and its operands are widened to float32.
        let widened = if self.dtype == F32 { 0 } else { 4 };
        let classic = (size + 1, (size + widened) * operands + widened);
        let (cache_line, (per_element, per_column)) = match self.platform.family {
            Family::Ascend950 => (128, (2 * (size + 1), 2 * size * operands)),
            Family::Ascend310P => (256, classic),
            _ => (512, classic),
        };
        let ub = Ub::of(self.platform).reserve([Buffer::new("scratch", 2048)])?;
        let line = cache_line / size;
        let room = Room::new(ub, per_element, line).per_column(per_column);
        Ok(Budget { room, line, widest: room.slice()? })
    }

    /// Cuts the rows in multiples of `bundle`, the columns, or both.
    fn matrix(&self, budget: Budget, bundle: i64) -> Split {
        let ([rows, cols, _], cores) = (self.dims, self.platform.aiv_cores);
        let (down, across) =
            (Split::along(0, rows, bundle, cores), Split::along(1, cols, budget.line, cores));
        let split = match (self.platform.is_regbase(), self.scales) {
            (true, Scales::PerTensor) => across,
            (true, _) => down.or_busier(Some(across)),
            (false, _) => (down.or_busier(Some(across))).or_busier(
                Split::within(rows, EACH_ROW, cols, budget.line, cores).filter(|_| bundle == 1),
            ),
        };
        self.tile_matrix(split, budget)
    }

    fn tile_matrix(&self, split: Split, budget: Budget) -> Split {
        let Budget { room, line, widest } = budget;
        let (rows, cols) = match split.block_axis {
            0 => (split.parts.size, self.dims[1].align_up(line)),
            _ => (self.dims[0], split.parts.size),
        };
        let is_one_row = split.block_axis == EACH_ROW
            || (self.platform.is_regbase() && self.scales == Scales::PerTensor);
        if is_one_row || cols > widest / 2 {
            return split.tiled(1, 1, cols.min(widest));
        }
        split.tiled(0, rows.min(room.rows(cols)), cols)
    }

    /// Ascend310P stores whole blocks. A store that [`spills`] may do so only past the end of `y`,
    /// or where the same core stores next.
    fn in_blocks(&self, budget: Budget) -> Result<Split> {
        let ([rows, cols, _], cores) = (self.dims, self.platform.aiv_cores);
        let split = self.matrix(budget, BLOCK.ceil_div(cols));
        if cols < BLOCK {
            let last_pass = split.parts.size % split.rows;
            let last_pass = if last_pass == 0 { split.rows } else { last_pass };
            if split.cores == 1 || !spills(last_pass, cols) {
                return Ok(split);
            }
            // Each core takes the few rows more that its last pass lacks, if UB has room for them.
            let size = split.parts.size + BLOCK / cols + 1 - last_pass;
            let longer = self.tile_matrix(Split::along(0, rows, size, cores), budget);
            let whole = || self.tile_matrix(Split::along(0, rows, 1, 1), budget);
            return Ok(if spills(longer.rows, cols) { whole() } else { longer });
        }
        let last_part = if split.block_axis == 0 { cols } else { split.parts.tail };
        if rows == 1 || !spills(1, last_part % split.cols) {
            return Ok(split);
        }
        // Cores take whole rows, in tiles that leave a block or more for the last.
        let split = self.tile_matrix(Split::along(0, rows, 1, cores), budget);
        let mut widths = (1..=split.cols / budget.line).rev().map(|lines| lines * budget.line);
        let Some(width) = widths.find(|width| !spills(1, cols % width)) else {
            refuse!(
                [x, platform],
                "no tile that fits UB leaves {BLOCK} or more of a row of {cols}"
            );
        };
        Ok(Split { cols: width, ..split })
    }

    /// Cuts the matrices, the rows of each, or each row.
    fn heads(&self, Budget { line, widest, .. }: Budget) -> Split {
        let ([matrices, rows, cols], cores) = (self.dims, self.platform.aiv_cores);
        let split = Split::along(0, matrices, 1, cores)
            .or_busier(Split::within(matrices, 1, rows, 1, cores))
            .or_busier(
                Split::within(matrices * rows, 2, cols, line, cores).filter(|_| cols > BLOCK),
            );
        let padded = cols.align_up(line);
        match (split.block_axis, widest / padded) {
            (2, _) => split.tiled(2, 1, split.parts.size.min(widest)),
            (_, 0) => split.tiled(2, 1, widest),
            (0, fitting) if fitting >= rows => split.tiled(0, rows, padded),
            (0, fitting) => split.tiled(1, fitting, padded),
            (_, fitting) => split.tiled(1, fitting.min(split.parts.size), padded),
        }
    }
}
