//! `#[combinations]`: tables that tie the dtypes and formats of tensors together, or to SoCs.

use std::fmt;

use super::Signature;
use super::input::Input;
use super::strategy::selects;
use crate::error::{Remedy, cold};
use crate::text::choices;
use crate::{DType, DTypeSet, Error, Family, Format, Platform, Result};

/// One `#[combinations]` attribute. On its SoCs, the tensors of a call must fit one of its rows.
///
/// `Display` gives the table on one line.
#[derive(Debug)]
pub struct Combinations {
    pub(super) tensors: &'static [&'static str],
    /// Row after row.
    pub(super) dtypes: &'static [DType],
    /// As many as `dtypes`, or none.
    pub(super) formats: &'static [Format],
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

    const fn with(mut self, row: usize) -> Self {
        self.0[row / 128] |= 1 << (row % 128);
        self
    }

    #[inline(always)]
    const fn and(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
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
        *set = set.with(row);
        cell += 1;
    }
    sets
}

#[track_caller]
#[doc(hidden)]
pub const fn combinations<const N: usize>(
    tensors: &'static [&'static str; N],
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
    Combinations { tensors, dtypes, formats, families, when, rows_by_dtype }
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

    /// Each of `rows` with its format at `place`; none if the table has no formats.
    fn formats_in(&self, rows: Rows, place: usize) -> impl Iterator<Item = (usize, Format)> {
        let formats = self.formats.iter().copied().skip(place).step_by(self.tensors.len());
        formats.enumerate().filter(move |&(row, _)| rows.contains(row))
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
    #[inline(always)]
    pub fn new(
        signature: &'static Signature,
        table: &'static Combinations,
        family: Option<Family>,
    ) -> Self {
        Self { signature, table, family, rows: Rows::ALL }
    }

    /// The place of this tensor in the table, if the table asks anything of it.
    pub(super) fn place_of(&self, name: &str) -> Option<usize> {
        self.family.and(self.table.tensors.iter().position(|&tied| tied == name))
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
    pub(super) fn with(self, place: usize, dtype: DType, format: Option<Format>) -> Option<Self> {
        let mut rows = self.rows.and(self.table.rows_by_dtype[place][dtype as usize]);
        if let Some(format) = format.filter(|_| !self.table.formats.is_empty()) {
            let fitting = self.table.formats_in(rows, place).filter(|it| it.1 == format.primary());
            rows = fitting.fold(Rows::NONE, |rows, (row, _)| rows.with(row));
        }
        (rows != Rows::NONE).then_some(Self { rows, ..self })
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
        self.table.formats_in(rows, place).map(|(_, format)| format)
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
