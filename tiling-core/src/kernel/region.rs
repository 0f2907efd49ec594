//! Parts of a tensor, in a form whose size does not depend on theirs.

use std::fmt;
use std::ops::Range;

use crate::{DType, Result, checked, ensure};

/// Elements of a tensor: a run of them, a rectangle of the tensor seen as a matrix, or runs at even
/// distances.
///
/// A range of indices converts to a run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Region {
    /// The length of the matrix's rows; `None` for a run, whose elements are `cols`.
    pub row_length: Option<i64>,
    /// The rows; `0..1` for a run.
    pub rows: Range<i64>,
    /// The columns.
    pub cols: Range<i64>,
    /// Which tensor of a dynamic input or output it is in.
    pub instance: usize,
    /// Whether `cols` is the first run, which may lie anywhere, and `row_length` only a distance.
    strided: bool,
    pub(super) in_blocks: bool,
}

impl Region {
    /// These `rows` and `cols` of a matrix whose rows have `row_length` elements.
    pub fn rect(row_length: i64, rows: Range<i64>, cols: Range<i64>) -> Self {
        Self { row_length: Some(row_length), rows, ..cols.into() }
    }

    /// `count` runs of `length` elements: the first at `start`, and each `pitch` after the start of
    /// the one before.
    pub fn strided(start: i64, length: i64, pitch: i64, count: i64) -> Self {
        Self { strided: true, ..Self::rect(pitch, 0..count, start..start.saturating_add(length)) }
    }

    /// The share of a core that takes turns with others: runs like [`strided`](Self::strided) ones,
    /// as far as element `end`. They are the whole runs, and the one that `end` cuts short.
    ///
    /// # Errors
    ///
    /// If `pitch` is less than `length` or 1, or the arithmetic overflows.
    pub fn turns(start: i64, length: i64, pitch: i64, end: i64) -> Result<[Self; 2]> {
        ensure!(pitch >= length.max(1), [], "runs of {length} elements cannot start {pitch} apart");
        let whole = checked!((end - start - length + 1).max(0).ceil_div(pitch))?;
        let rest = checked!((start + whole * pitch).min(end))?;
        Ok([Self::strided(start, length, pitch, whole), (rest..end).into()])
    }

    /// The kernel moves each run with a copy of whole blocks of UB, as `DataCopy` does and
    /// `DataCopyPad` does not. A run that ends within a block is then a finding.
    #[must_use]
    pub fn in_blocks(self) -> Self {
        Self { in_blocks: true, ..self }
    }

    /// The same elements of tensor `instance` of a dynamic input or output.
    #[must_use]
    pub fn of_instance(self, instance: usize) -> Self {
        Self { instance, ..self }
    }

    /// The number of elements.
    pub fn elements(&self) -> i64 {
        length(&self.rows).saturating_mul(length(&self.cols))
    }

    /// The runs of flat indices that make it up, for a region of a [`Report`](super::Report).
    pub fn runs(&self) -> impl Iterator<Item = Range<i64>> {
        let (pitch, Range { start, end }) = (self.row_length.unwrap_or(0), self.cols.clone());
        let rows = if self.elements() == 0 { 0..0 } else { self.rows.clone() };
        rows.map(move |row| row * pitch + start..row * pitch + end)
    }

    /// The same elements as rectangles of a matrix with rows of `row_length`, for a region of a
    /// [`Report`](super::Report). A rectangle of another matrix takes up to three for each row.
    ///
    /// # Panics
    ///
    /// As [`fold`](Self::fold).
    pub fn as_rects(&self, row_length: i64) -> impl Iterator<Item = Self> {
        let same = self.is_rect() && self.row_length == Some(row_length);
        let runs = (!same).then(|| self.runs()).into_iter().flatten();
        let instance = self.instance;
        let pieces = runs.flat_map(move |run| Self::fold(run, row_length));
        let pieces = pieces.map(move |piece| piece.of_instance(instance));
        same.then(|| self.clone()).into_iter().chain(pieces).filter(|piece| piece.elements() > 0)
    }

    /// The run of these elements as rectangles: the end of a row, whole rows, and the start of one.
    ///
    /// It also turns a run of tiles, numbered row by row, into rectangles of tiles.
    ///
    /// # Panics
    ///
    /// If `row_length` is 0.
    pub fn fold(run: Range<i64>, row_length: i64) -> impl Iterator<Item = Self> {
        let (first, from) = (run.start / row_length, run.start % row_length);
        let (last, to) = (run.end / row_length, run.end % row_length);
        let rect = |rows, cols| Self::rect(row_length, rows, cols);
        let pieces = [
            rect(first..first.saturating_add(1), from..if first == last { to } else { row_length }),
            rect(first.saturating_add(1)..last, 0..row_length),
            rect(last..last.saturating_add(1), 0..if first < last { to } else { 0 }),
        ];
        pieces.into_iter().filter(|piece| piece.elements() > 0)
    }

    /// A run may end with the last byte of a tensor whose `elements` do not fill that byte.
    pub(super) fn without_spare_bits(mut self, elements: i64, dtype: DType) -> Self {
        let end = self.cols.end;
        let is_past = self.row_length.is_none() && self.cols.start < elements && elements < end;
        if is_past
            && dtype.bits() < 8
            && end - elements < 8
            && dtype.bytes(end) == dtype.bytes(elements)
        {
            self.cols.end = elements;
        }
        self
    }

    /// The first element at which a run starts or ends within a byte, for a region that is in
    /// bounds. Runs that touch count as one, and the tensor's last byte need not be full.
    pub(super) fn cut_in_byte(&self, elements: i64, dtype: DType) -> Option<i64> {
        let is_in_byte = |index: &i64| *index < elements && index % 8 * dtype.bits() % 8 != 0;
        let extent = self.extent();
        if extent.end - extent.start == self.elements() {
            return [extent.start, extent.end].into_iter().find(is_in_byte);
        }
        // If two runs lie on whole bytes, so do all that follow at the same distance.
        self.runs().take(2).flat_map(|run| [run.start, run.end]).find(is_in_byte)
    }

    pub(super) fn run_length(&self) -> i64 {
        length(&self.cols)
    }

    pub(super) fn is_rect(&self) -> bool {
        self.row_length.is_some() && !self.strided
    }

    /// From its first element to its last, for a region that is in bounds.
    pub(super) fn extent(&self) -> Range<i64> {
        if self.elements() == 0 {
            return 0..0;
        }
        let (pitch, Self { rows, cols, .. }) = (self.row_length.unwrap_or(0), self);
        rows.start * pitch + cols.start..(rows.end - 1) * pitch + cols.end
    }

    /// Whether some of its runs overlap each other, for a region that is in bounds.
    pub(super) fn overlaps_itself(&self) -> bool {
        let extent = self.extent();
        self.rows.end > 1 && self.strided && extent.end - extent.start < self.elements()
    }

    /// The same elements, each once. A strided region becomes a run or a rectangle if it is one.
    pub(super) fn simplified(self) -> Self {
        let Some(pitch) = self.row_length.filter(|_| self.strided) else { return self };
        let (start, length) = (self.cols.start, self.run_length());
        let simple = if self.elements() == 0 || self.rows.end == 1 || pitch <= length {
            self.extent().into()
        } else if length <= pitch - start % pitch {
            let (row, col) = (start / pitch, start % pitch);
            Self::rect(pitch, row..row + self.rows.end, col..col + length)
        } else {
            return self;
        };
        Self { instance: self.instance, in_blocks: self.in_blocks, ..simple }
    }

    /// Why the region is not inside a tensor of `elements`, if it is not.
    pub(super) fn fault(&self, elements: i64) -> Option<String> {
        let Self { rows, cols, .. } = self;
        if rows.end < rows.start || cols.end < cols.start {
            return Some("a negative length".to_owned());
        }
        if self.elements() == 0 {
            return None;
        }
        let pitch = i128::from(self.row_length.unwrap_or(i64::MAX));
        if self.strided && pitch < 0 {
            return Some("a negative pitch".to_owned());
        }
        if !self.strided && i128::from(cols.end) > pitch {
            return Some(format!("past the end of a row of {pitch}"));
        }
        let end = (i128::from(rows.end) - 1) * pitch + i128::from(cols.end);
        let outside = rows.start < 0 || cols.start < 0 || end > elements.into();
        outside.then(|| format!("outside its {elements} elements"))
    }
}

fn length(range: &Range<i64>) -> i64 {
    range.end.saturating_sub(range.start).max(0)
}

impl From<Range<i64>> for Region {
    fn from(run: Range<i64>) -> Self {
        Self {
            row_length: None,
            rows: 0..1,
            cols: run,
            instance: 0,
            strided: false,
            in_blocks: false,
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.row_length {
            None => write!(f, "elements {:?}", self.cols),
            Some(pitch) if self.strided => {
                write!(f, "{} runs {pitch} apart from elements {:?}", self.rows.end, self.cols)
            }
            Some(_) => write!(f, "rows {:?}, columns {:?}", self.rows, self.cols),
        }
    }
}
