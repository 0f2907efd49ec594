//! The struct that a broadcast key chooses.

use tiling_core::layout::StructLayout;
use tiling_core::op::PlanData;
use tiling_core::prelude::*;

use super::data::*;
use crate::Mode;

/// The data of a broadcast plan: the struct of its [`Mode`].
///
/// `INPUTS` is the DAG's `InputSize`, and `LOADS` its `CopyBrcSize`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum BroadcastData<const INPUTS: usize, const LOADS: usize = INPUTS> {
    /// For the modes 1, 2, 101 to 109, 304 and 305.
    Base(BroadcastBaseTilingData<INPUTS, LOADS>),
    /// For mode 201.
    OneDim(BroadcastOneDimTilingData),
    /// For mode 202.
    OneDimAdvance(BroadcastOneDimTilingDataAdvance),
    /// For the modes 301 and 302.
    NlastTranspose(BroadcastNlastTransposeTilingData<INPUTS, LOADS>),
    /// For mode 303.
    LastTranspose(BroadcastLastTransposeTilingData<INPUTS, LOADS>),
}

impl Mode {
    /// The first part of `key`, if that is a mode.
    pub(super) fn of<K: TilingKey>(key: K) -> Option<Self> {
        let (_, value) = K::LAYOUT.values(key.encode().ok()?).next()?;
        Self::from_value(value?.number.try_into().ok()?)
    }
}

impl<const INPUTS: usize, const LOADS: usize, K: TilingKey> PlanData<K>
    for BroadcastData<INPUTS, LOADS>
{
    const STRUCTS: &'static [&'static StructLayout] = &[
        BroadcastBaseTilingData::<INPUTS, LOADS>::LAYOUT,
        BroadcastOneDimTilingData::LAYOUT,
        BroadcastOneDimTilingDataAdvance::LAYOUT,
        BroadcastNlastTransposeTilingData::<INPUTS, LOADS>::LAYOUT,
        BroadcastLastTransposeTilingData::<INPUTS, LOADS>::LAYOUT,
    ];

    fn position_for(key: K) -> usize {
        match Mode::of(key) {
            Some(Mode::OneDim) => 1,
            Some(Mode::OneDimAdvance) => 2,
            Some(Mode::RowsNddma | Mode::RowsUb) => 3,
            Some(Mode::Transposed) => 4,
            _ => 0,
        }
    }

    fn position(&self) -> usize {
        match self {
            Self::Base(_) => 0,
            Self::OneDim(_) => 1,
            Self::OneDimAdvance(_) => 2,
            Self::NlastTranspose(_) => 3,
            Self::LastTranspose(_) => 4,
        }
    }

    fn write(&self, bytes: &mut [u8]) {
        match self {
            Self::Base(data) => PlanData::<K>::write(data, bytes),
            Self::OneDim(data) => PlanData::<K>::write(data, bytes),
            Self::OneDimAdvance(data) => PlanData::<K>::write(data, bytes),
            Self::NlastTranspose(data) => PlanData::<K>::write(data, bytes),
            Self::LastTranspose(data) => PlanData::<K>::write(data, bytes),
        }
    }

    fn read(key: K, bytes: &[u8]) -> Result<Self> {
        match Self::position_for(key) {
            0 => PlanData::read(key, bytes).map(Self::Base),
            1 => PlanData::read(key, bytes).map(Self::OneDim),
            2 => PlanData::read(key, bytes).map(Self::OneDimAdvance),
            3 => PlanData::read(key, bytes).map(Self::NlastTranspose),
            _ => PlanData::read(key, bytes).map(Self::LastTranspose),
        }
    }
}
