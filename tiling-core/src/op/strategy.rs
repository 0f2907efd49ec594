//! One registered tiling function.

use std::fmt;

use super::{Engine, PlanData, Signature};
use crate::kernel::Core;
use crate::key::codec::undeclared;
use crate::key::{KeyError, KeyLayout};
use crate::layout::StructLayout;
use crate::signature::combinations::selects;
use crate::signature::frame::Run;
use crate::signature::setup::Preparation;
use crate::{DType, Family, Platform, Result, TilingKey};

/// Keys are listed for headers and coverage up to this many combinations of their parts.
const LISTED_KEYS: usize = 4096;

/// What `#[op_tiling]` registers.
#[doc(hidden)]
pub struct Entry {
    pub name: &'static str,
    pub doc: &'static str,
    pub place: (&'static str, u32),
    pub signature: &'static Signature,
    pub families: &'static [Family],
    pub when: Option<fn(&Platform) -> bool>,
    pub priority: i32,
    pub core_type: CoreType,
    pub kernel_file: Option<&'static str>,
    pub structs: &'static [&'static StructLayout],
    pub key: &'static KeyLayout,
    /// The position in `structs` of a declared key's struct.
    pub declares: fn(u64) -> Result<usize, KeyError>,
    pub prepare: fn(&mut Preparation<'_>) -> Result<Run>,
    pub kernel: Option<Kernel>,
    pub assumptions: Option<Assumptions>,
}

#[doc(hidden)]
pub(crate) type Kernel = fn(&mut Core<'_>, &[u8], u64) -> Result<()>;

#[doc(hidden)]
pub(crate) type Assumptions = fn(&Signature, &[DType], u64) -> Result<Vec<String>>;

/// Every entry in the program. The linker gathers them, so they are there before any initialiser
/// runs, which is when CANN asks.
#[linkme::distributed_slice]
pub static TILING_STRATEGIES: [Entry];

#[doc(hidden)]
pub fn declares<D: PlanData<K>, K: TilingKey>(
    number: u64,
    narrow: impl Fn(K) -> bool,
) -> Result<usize, KeyError> {
    let key = K::decode(number)?;
    if narrow(key) { Ok(D::position_for(key)) } else { Err(undeclared::<K>(number)) }
}

#[doc(hidden)]
pub fn describe<D: PlanData<K>, K: TilingKey>(
    kernel: fn(&mut Core<'_>, &D, K) -> Result<()>,
    (core, data, key): (&mut Core<'_>, &[u8], u64),
) -> Result<()> {
    let key = K::decode(key)?;
    let data = D::read(key, data)?;
    core.for_each(|core| kernel(core, &data, key))
}

#[doc(hidden)]
pub fn assumptions<D, K: TilingKey>(
    engine: &impl Engine<D, K>,
    (signature, dtypes, key): (&Signature, &[DType], u64),
) -> Result<Vec<String>> {
    engine.assumptions(signature, dtypes, K::decode(key)?)
}

/// The cores that make up one block of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CoreType {
    /// One vector core.
    Vector,
    /// One cube core.
    Cube,
    /// One cube core `c` with the vector cores `2c` and `2c + 1`.
    Mix,
}

/// One `#[op_tiling]` function of an operator. A function whose key chooses among
/// [several structs](PlanData) is one strategy for each.
#[derive(Clone, Copy)]
pub struct Strategy(pub(crate) &'static Entry, usize);

impl Strategy {
    pub(super) fn all_of(function: &'static Entry) -> impl Iterator<Item = Self> {
        (0..function.structs.len()).map(move |position| Self(function, position))
    }

    pub(super) fn for_struct(self, position: usize) -> Self {
        Self(self.0, position)
    }

    pub(super) fn is_first_of_function(self) -> bool {
        self.1 == 0
    }

    /// The function's name.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// The function's doc comment.
    pub fn doc(self) -> &'static str {
        self.0.doc
    }

    /// The lowest number runs first.
    pub fn priority(self) -> i32 {
        self.0.priority
    }

    /// The families that it is for; empty if it is for all.
    pub fn families(self) -> &'static [Family] {
        self.0.families
    }

    /// The cores that make up one block.
    pub fn core_type(self) -> CoreType {
        self.0.core_type
    }

    /// The struct that it fills.
    pub fn data(self) -> &'static StructLayout {
        self.0.structs[self.1]
    }

    /// How its keys are made up.
    pub fn key(self) -> &'static KeyLayout {
        self.0.key
    }

    /// Whether it is tried on `platform`.
    pub fn applies_to(self, platform: &Platform) -> bool {
        selects(self.families(), self.0.when, platform)
    }

    /// Whether it may return this key.
    pub fn declares(self, key: u64) -> bool {
        (self.0.declares)(key).is_ok_and(|position| position == self.1)
    }

    /// Its keys in rising order, or `None` if their parts have over 4,096 combinations.
    pub fn keys(self) -> Option<Vec<u64>> {
        let mut keys = self.key().candidates(LISTED_KEYS)?;
        keys.retain(|&key| self.declares(key));
        keys.sort_unstable();
        Some(keys)
    }

    /// Whether it says what its kernel does, so that its plans can be verified.
    pub(crate) fn describes_kernel(self) -> bool {
        self.0.kernel.is_some()
    }
}

impl PartialEq for Strategy {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0) && self.1 == other.1
    }
}

impl Eq for Strategy {}

/// The name, and where it is defined.
impl fmt::Debug for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ({}:{})", self.name(), self.0.place.0, self.0.place.1)
    }
}
