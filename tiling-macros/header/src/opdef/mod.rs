//! Operator definitions: a class derived from `ops::OpDef`, or the ini that `op_build` makes of it.
//!
//! ```
//! let text = r#"
//!     class Abs : public OpDef {
//!     public:
//!         explicit Abs(const char* name) : OpDef(name) {
//!             Input("x").DataTypeList({ge::DT_FLOAT16, ge::DT_FLOAT});
//!             Output("y").Follow("x");
//!             AICore().AddConfig("ascend910b");
//!         }
//!     };
//!     OP_ADD(Abs);"#;
//! let defs = tiling_header::Reader::new().read_op_def_bytes("abs_def.cpp", text.as_bytes())?;
//! assert_eq!(defs.find(None)?.configs[0].outputs[0].dtypes, [1, 0]);
//! # Ok::<(), tiling_header::Error>(())
//! ```

mod columns;
mod cpp;
mod draft;
mod ini;
mod model;

use std::path::{Path, PathBuf};

pub use model::{Arity, Attr, AttrType, AttrValue, Config, OpDef, Tensor};

use crate::error::{Error, Location};
use crate::limits::Budget;
use crate::preprocess::{self, View};
use crate::reader::list;
use crate::{Reader, source};

/// The operators that a file defines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpDefs {
    /// Each operator's name, with its definition or the refusal, in the order of the file.
    pub defs: Vec<(String, Result<OpDef, Error>)>,
    /// Every file that was read, the named one first.
    pub files: Vec<PathBuf>,
}

impl OpDefs {
    /// The operator of this name or, without a name, the only one.
    ///
    /// # Errors
    ///
    /// If there is no such operator, or it was refused.
    pub fn find(&self, name: Option<&str>) -> Result<&OpDef, Error> {
        let mut found = self.defs.iter().filter(|(own, _)| name.is_none_or(|name| own == name));
        let all = || list(self.defs.iter().map(|(name, _)| name.clone()));
        let cause = match (found.next(), found.next(), name) {
            (Some((_, def)), None, _) => return def.as_ref().map_err(Error::clone),
            _ if self.defs.is_empty() => "defines no operator: there is no `OP_ADD`".to_owned(),
            (None, _, Some(name)) => format!("no operator `{name}`; there is {}", all()),
            _ => format!("defines several operators: {}", all()),
        };
        Err(Location::whole(&self.files[0]).error(cause))
    }
}

/// Whether a file is read as `op_build`'s ini, and not as C++.
pub fn is_ini(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ini"))
}

impl Reader {
    /// Reads the operators of a C++ file, or of an [ini](is_ini).
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read). An operator that is beyond the reader is no error here.
    pub fn read_op_def(&self, path: impl AsRef<Path>) -> Result<OpDefs, Error> {
        self.read_op_def_bytes(&path, &source::read(path.as_ref())?)
    }

    /// Like [`read_op_def`](Self::read_op_def), for contents that are already in memory.
    pub fn read_op_def_bytes(&self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<OpDefs, Error> {
        let (path, budget) = (path.as_ref(), Budget::new());
        if is_ini(path) {
            return Ok(OpDefs { defs: ini::read(path, bytes)?, files: vec![path.into()] });
        }
        let unit = preprocess::run(&self.options, View::Host, path, bytes, &budget)?;
        Ok(OpDefs { defs: cpp::read(&unit, &budget)?, files: unit.files })
    }
}
