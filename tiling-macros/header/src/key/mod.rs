//! Template keys: the parts that `ASCENDC_TPL_ARGS_DECL` declares, and the combinations that
//! `ASCENDC_TPL_SEL` has compiled.
//!
//! A file is read as the host's compiler sees it, so `__CCE_AICORE__` and `ORIG_DTYPE_X` are
//! undefined unless they are [defined](crate::Reader::define).
//!
//! ```
//! let text = "
//!     ASCENDC_TPL_ARGS_DECL(Scale,
//!         ASCENDC_TPL_UINT_DECL(tile, 2, ASCENDC_TPL_UI_LIST, 64, 128),
//!         ASCENDC_TPL_BOOL_DECL(split, 0, 1));
//!     ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(
//!         ASCENDC_TPL_UINT_SEL(tile, ASCENDC_TPL_UI_LIST, 128),
//!         ASCENDC_TPL_BOOL_SEL(split, 0, 1)));";
//! let key = tiling_header::Reader::new().read_key_bytes("key.h", text.as_bytes())?.unwrap();
//! assert_eq!(key.keys()?, [1, 5]);
//! assert_eq!(key.decode(5).unwrap().values, [128, 1]);
//! # Ok::<(), tiling_header::Error>(())
//! ```

mod parse;
mod tree;
mod values;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

pub use tree::{Branch, Next};

use crate::error::{Error, Location};
use crate::limits::{Budget, KEYS};
use crate::preprocess::{self, View};
use crate::{Reader, source};

/// A kernel's template key.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KeyHeader {
    /// The first argument of `ASCENDC_TPL_ARGS_DECL`.
    pub op: String,
    /// Where that is called.
    pub location: Location,
    /// The parts in order, from the lowest bits up.
    pub parts: Vec<Part>,
    /// Where `ASCENDC_TPL_SEL` is called.
    pub selections_location: Location,
    /// Its groups, which may overlap.
    pub selections: Vec<Selection>,
    /// Every file that was read, the named one first.
    pub files: Vec<PathBuf>,
}

/// One template argument of the kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// Its name.
    pub name: String,
    /// Where it is declared.
    pub location: Location,
    /// The macro that declares it.
    pub kind: Kind,
    /// Its width.
    pub bits: u32,
    /// The lowest of its bits.
    pub shift: u32,
    /// Its values in the order declared.
    pub values: Vec<u64>,
    /// The tensor whose dtype or format it is, if the declaration says.
    pub tensor: Option<Port>,
}

/// What a part holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An integer. The key holds its position among the part's values; every other kind's value
    /// stands in the key as it is.
    Uint,
    /// 0 or 1.
    Bool,
    /// A number that stands for a dtype, which the kernel takes as an integer.
    Dtype,
    /// A code of `ge::DataType`, which the kernel takes as a type.
    Datatype,
    /// A number that stands for a format.
    Format,
    /// One of `ASCENDC_TPL_AIV_ONLY` and its relatives.
    KernelType,
}

impl Kind {
    /// The word in the macro's name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Uint => "uint",
            Self::Bool => "bool",
            Self::Dtype => "dtype",
            Self::Datatype => "datatype",
            Self::Format => "format",
            Self::KernelType => "kernel_type",
        }
    }
}

/// A tensor, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    /// `ASCENDC_TPL_INPUT(index)`.
    Input(u64),
    /// `ASCENDC_TPL_OUTPUT(index)`.
    Output(u64),
}

/// One `ASCENDC_TPL_ARGS_SEL`, which stands for the product of its lists.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    /// The values of each part, in the order of the parts.
    pub values: Vec<Vec<u64>>,
    /// The argument of `ASCENDC_TPL_TILING_STRUCT_SEL`.
    pub tiling_struct: Option<String>,
    /// The argument of `ASCENDC_TPL_KERNEL_TYPE_SEL`.
    pub kernel_type: Option<u64>,
}

/// The kernel that a key selects.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instance {
    /// Its template arguments.
    pub values: Vec<u64>,
    /// Its struct, if that is not the kernel's default one.
    pub tiling_struct: Option<String>,
    /// Its kind of cores, from its group or from a part.
    pub kernel_type: Option<u64>,
}

impl Part {
    /// What each value adds to a key.
    fn terms(&self) -> HashMap<u64, u64> {
        let code = |value, position| if self.kind == Kind::Uint { position } else { value };
        let values = self.values.iter().zip(0..);
        values.map(|(&value, position)| (value, code(value, position) << self.shift)).collect()
    }

    fn read(&self, key: u64) -> Option<u64> {
        let code = key >> self.shift & u64::MAX >> (64 - self.bits);
        match self.kind {
            Kind::Uint => self.values.get(usize::try_from(code).ok()?).copied(),
            _ => Some(code),
        }
    }
}

impl KeyHeader {
    /// Every selected key, in rising order.
    ///
    /// # Errors
    ///
    /// If the groups select more than [`KEYS`] in all.
    pub fn keys(&self) -> Result<Vec<u64>, Error> {
        let count =
            |group: &Selection| group.values.iter().map(Vec::len).fold(1, usize::saturating_mul);
        if self.selections.iter().map(count).fold(0, usize::saturating_add) > KEYS {
            let cause = format!("this selects more than the limit of {KEYS} keys");
            return Err(self.selections_location.error(cause));
        }
        let terms: Vec<_> = self.parts.iter().map(Part::terms).collect();
        let keys = self.selections.iter().flat_map(|group| {
            group.values.iter().zip(&terms).fold(vec![0], |keys: Vec<u64>, (values, terms)| {
                keys.iter()
                    .flat_map(|key| values.iter().map(move |value| key | terms[value]))
                    .collect()
            })
        });
        Ok(BTreeSet::from_iter(keys).into_iter().collect())
    }

    /// The kernel for `key`, or `None` if no group selects it.
    pub fn decode(&self, key: u64) -> Option<Instance> {
        let bits: u32 = self.parts.iter().map(|part| part.bits).sum();
        if key.checked_shr(bits).is_some_and(|rest| rest != 0) {
            return None;
        }
        let values: Vec<_> = self.parts.iter().map(|part| part.read(key)).collect::<Option<_>>()?;
        let group = self.selections.iter().find(|group| {
            group.values.iter().zip(&values).all(|(selected, value)| selected.contains(value))
        })?;
        let shared = self.parts.iter().position(|part| part.kind == Kind::KernelType);
        let kernel_type = group.kernel_type.or(shared.map(|part| values[part]));
        Some(Instance { values, tiling_struct: group.tiling_struct.clone(), kernel_type })
    }
}

impl Reader {
    /// Reads the template key of a header or a kernel, or `None` if it declares none.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read), and if the key cannot be read or CANN would refuse it.
    pub fn read_key(&self, path: impl AsRef<Path>) -> Result<Option<KeyHeader>, Error> {
        self.read_key_bytes(&path, &source::read(path.as_ref())?)
    }

    /// Like [`read_key`](Self::read_key), for contents that are already in memory.
    pub fn read_key_bytes(
        &self,
        path: impl AsRef<Path>,
        bytes: &[u8],
    ) -> Result<Option<KeyHeader>, Error> {
        let budget = Budget::new();
        parse::run(
            &preprocess::run(&self.options, View::Host, path.as_ref(), bytes, &budget)?,
            &budget,
        )
    }
}
