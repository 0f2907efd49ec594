//! `#[combinations]`: tables that tie the dtypes and formats of tensors together, or to SoCs.

use std::fmt;

use super::Signature;
use super::input::Input;
use crate::error::{Remedy, cold};
use crate::text::choices;
use crate::{DType, DTypeSet, Error, Family, Format, Platform, Result};

/// One `#[combinations]` attribute. On its SoCs, the tensors of a call must fit one of its rows.
///
/// `Display` gives the table on one line.
#[derive(Debug)]
pub struct Combinations {
    tensors: &'static [&'static str],
    /// The position of each of them in the signature.
    positions: &'static [usize],
    /// Row after row.
    dtypes: &'static [DType],
    /// As many as `dtypes`, or none.
    formats: &'static [Format],
    pub(super) families: &'static [Family],
    pub(super) when: Option<fn(&Platform) -> bool>,
    rows_by_dtype: &'static [RowsByDType],
}

const DTYPE_CODES: usize = 64;

/// For each dtype, the rows in which one tensor has it, so that a call need not search the table.
pub type RowsByDType = [Rows; DTYPE_CODES];

/// A set of a table's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows([u128; 2]);

impl Rows {
    const LIMIT: usize = 256;
    const NONE: Self = Self([0; 2]);
    const ALL: Self = Self([u128::MAX; 2]);

    const fn toggled(mut self, row: usize) -> Self {
        self.0[row / 128] ^= 1 << (row % 128);
        self
    }

    const fn and(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    const fn first(self) -> Option<usize> {
        match self.0 {
            [0, 0] => None,
            [0, high] => Some(128 + high.trailing_zeros() as usize),
            [low, _] => Some(low.trailing_zeros() as usize),
        }
    }

    const fn contains(self, row: usize) -> bool {
        self.0[row / 128] >> (row % 128) & 1 == 1
    }
}

#[track_caller]
#[doc(hidden)]
pub const fn rows_by_dtype<const N: usize>(table: &[[DType; N]]) -> [RowsByDType; N] {
    assert!(!table.is_empty() && table.len() <= Rows::LIMIT, "`dtypes` takes 1 to 256 rows");
    let (mut sets, mut cell) = ([[Rows::NONE; DTYPE_CODES]; N], 0);
    while cell < table.len() * N {
        let (row, place) = (cell / N, cell % N);
        let set = &mut sets[place][table[row][place] as usize];
        *set = set.toggled(row);
        cell += 1;
    }
    sets
}

#[track_caller]
#[doc(hidden)]
pub const fn combinations<const N: usize>(
    (tensors, positions): (&'static [&'static str; N], &'static [usize; N]),
    (dtypes, rows_by_dtype): (&'static [[DType; N]], &'static [RowsByDType; N]),
    formats: &'static [[Format; N]],
    families: &'static [Family],
    when: Option<fn(&Platform) -> bool>,
) -> Combinations {
    assert!(
        formats.is_empty() || formats.len() == dtypes.len(),
        "`formats` needs one row for each row of `dtypes`"
    );
    let (dtypes, formats) = (dtypes.as_flattened(), formats.as_flattened());
    Combinations { tensors, positions, dtypes, formats, families, when, rows_by_dtype }
}

impl Combinations {
    /// The names of the inputs and outputs that it ties.
    pub fn tensors(&self) -> &'static [&'static str] {
        self.tensors
    }

    /// Whether it holds on `platform`.
    pub fn applies_to(&self, platform: &Platform) -> bool {
        selects(self.families, self.when, platform)
    }

    pub(super) fn family_under(&self, platform: &Platform) -> Option<Family> {
        self.applies_to(platform).then_some(platform.family)
    }

    fn is_for_all_socs(&self) -> bool {
        self.families.is_empty() && self.when.is_none()
    }

    const fn rows_with_format(&self, mut rows: Rows, place: usize, format: Format) -> Rows {
        let mut kept = Rows::NONE;
        while let Some(row) = rows.first() {
            if self.formats[row * self.tensors.len() + place].code() == format.code() {
                kept = kept.toggled(row);
            }
            rows = rows.toggled(row);
        }
        kept
    }
}

/// `(x, y) is (float16, int8) or (bfloat16, int8) on Ascend910B`.
impl fmt::Display for Combinations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell = |(index, dtype): (usize, &DType)| match self.formats.get(index) {
            Some(format) => format!("{dtype} {format}"),
            None => dtype.to_string(),
        };
        let cells = Vec::from_iter(self.dtypes.iter().enumerate().map(cell));
        let rows = cells.chunks(self.tensors.len()).map(|row| format!("({})", row.join(", ")));
        write!(f, "({}) is {}", self.tensors.join(", "), choices(rows))?;
        if self.is_for_all_socs() {
            return Ok(());
        }
        let mut families = Vec::from_iter(
            Platform::all().iter().filter_map(|it| self.family_under(it)).map(|it| it.to_string()),
        );
        families.sort();
        families.dedup();
        write!(f, " on {}", choices(families))
    }
}

/// The rows of a table that fit the tensors bound so far.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Fitting {
    signature: &'static Signature,
    table: &'static Combinations,
    /// `None` if the table is not for the call's SoC, and so asks nothing.
    family: Option<Family>,
    rows: Rows,
}

impl Fitting {
    pub const fn new(
        signature: &'static Signature,
        table: &'static Combinations,
        family: Option<Family>,
    ) -> Self {
        Self { signature, table, family, rows: Rows::ALL }
    }

    /// The place in the table of the tensor at `position`, if the table asks anything of it.
    pub(super) const fn place_of(&self, position: usize) -> Option<usize> {
        let (positions, mut place) = (self.table.positions, 0);
        while place < positions.len() && positions[place] != position {
            place += 1;
        }
        if self.family.is_some() && place < positions.len() { Some(place) } else { None }
    }

    /// Narrows each of `ties` by the tensor at `position`, and says if all still have a row.
    pub(super) const fn narrow_all(
        mut ties: &mut [Self],
        position: usize,
        dtype: DType,
        format: Format,
    ) -> bool {
        while let [tie, rest @ ..] = ties {
            if let Some(place) = tie.place_of(position) {
                let Some(narrowed) = tie.with(place, dtype, Some(format)) else { return false };
                *tie = narrowed;
            }
            ties = rest;
        }
        true
    }

    /// Keeps the rows that fit the tensors at `place`, and refuses them if none is left.
    #[inline(always)]
    pub fn narrow<'a>(&mut self, place: usize, input: impl Input<'a>) -> Result<()> {
        if self.family.is_none() {
            return Ok(());
        }
        input.try_each(
            #[inline(always)]
            |_, tensor| {
                let (before, dtype, format) = (*self, tensor.dtype(), tensor.format());
                *self = (before.with(place, dtype, Some(format)))
                    .ok_or_else(|| cold(move || before.refusal(place, dtype, format)))?;
                Ok(())
            },
        )
    }

    /// What is left if the tensor at `place` has this dtype, and this format if one is given.
    #[inline(always)]
    pub(super) const fn with(
        self,
        place: usize,
        dtype: DType,
        format: Option<Format>,
    ) -> Option<Self> {
        let mut rows = self.rows.and(self.table.rows_by_dtype[place][dtype as usize]);
        if let (Some(format), [_, ..]) = (format, self.table.formats) {
            rows = self.table.rows_with_format(rows, place, format.primary());
        }
        if rows.first().is_some() { Some(Self { rows, ..self }) } else { None }
    }

    /// The dtypes that the tensor at `place` may still have.
    pub(super) fn dtypes(self, place: usize) -> DTypeSet {
        match self.family {
            Some(_) => {
                DTypeSet::ALL.iter().filter(|&it| self.with(place, it, None).is_some()).collect()
            }
            None => DTypeSet::ALL,
        }
    }

    /// The formats that it may have with `dtype`; none if the table does not say.
    pub(super) fn formats(self, place: usize, dtype: DType) -> impl Iterator<Item = Format> {
        let rows = self.family.and(self.with(place, dtype, None)).map_or(Rows::NONE, |it| it.rows);
        let column =
            self.table.formats.iter().copied().skip(place).step_by(self.table.tensors.len());
        column.enumerate().filter(move |&(row, _)| rows.contains(row)).map(|(_, format)| format)
    }

    pub(super) fn refusal(self, place: usize, dtype: DType, format: Format) -> Error {
        let (name, allowed) = (self.table.tensors[place], self.dtypes(place));
        let earlier = self.signature.tensors().map(|param| param.name).take_while(|&it| it != name);
        let earlier = Vec::from_iter(earlier.filter(|it| self.table.tensors.contains(it)));

        let mut message = if allowed.contains(dtype) {
            let mut formats = Vec::from_iter(self.formats(place, dtype).map(|it| it.to_string()));
            formats.sort();
            formats.dedup();
            format!("format is {format}, but for {dtype} must be {}", choices(formats))
        } else {
            format!("dtype is {dtype}, but must be {allowed}")
        };
        if !earlier.is_empty() {
            message += &format!(" to agree with {}", earlier.join(" and "));
        }
        if let Some(family) = self.family.filter(|_| !self.table.is_for_all_socs()) {
            message += &format!(" on {family}");
        }
        // A dtype that follows an attr is the attr's fault too.
        let follows = self.signature.tensor(name).and_then(|it| it.rules.dtype_culprits.get(1));
        let culprits =
            Vec::from_iter([name].into_iter().chain(follows.or(earlier.first()).copied()));
        let error = Error::refused(&culprits, message);
        match allowed.iter().next().filter(|_| follows.is_none() && !allowed.contains(dtype)) {
            Some(dtype) => error.with_remedy(Remedy::DTypes(vec![dtype])),
            None => error,
        }
    }
}

/// Whether the options `soc` and `when` both hold for `platform`.
pub(crate) fn selects(
    families: &[Family],
    when: Option<fn(&Platform) -> bool>,
    platform: &Platform,
) -> bool {
    (families.is_empty() || families.contains(&platform.family))
        && when.is_none_or(|when| when(platform))
}
