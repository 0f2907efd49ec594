//! Tells a file that defines operators from one that declares a template key.

use std::path::Path;

use tiling_header::Reader;
use tiling_header::key::KeyHeader;
use tiling_header::opdef::OpDef;

use crate::error::{Error, Result};

pub(crate) enum Interface {
    /// The operators that could be read, and a message for each of the others.
    Definitions {
        defs: Vec<OpDef>,
        refusals: Vec<String>,
    },
    Key(KeyHeader),
}

impl Interface {
    /// An `OpDef` comes first, since a file that holds its tiling too includes the key.
    pub(crate) fn read(path: &Path, op: Option<&str>, reader: &Reader) -> Result<Option<Self>> {
        let file = reader.read_op_def(path)?;
        if file.defs.is_empty() {
            return Ok(reader.read_key(path)?.map(Self::Key));
        }
        if op.is_some() {
            let defs = vec![file.find(op)?.clone()];
            return Ok(Some(Self::Definitions { defs, refusals: Vec::new() }));
        }
        let mut refusals = Vec::new();
        let defs = file.defs.into_iter().filter_map(|(name, def)| {
            def.map_err(|why| refusals.push(format!("cannot read `{name}`: {why}"))).ok()
        });
        Ok(Some(Self::Definitions { defs: defs.collect(), refusals }))
    }

    pub(crate) fn require(path: &Path, op: Option<&str>, reader: &Reader) -> Result<Self> {
        Self::read(path, op, reader)?.ok_or_else(|| {
            let cause = "has neither an `OP_ADD` nor an `ASCENDC_TPL_ARGS_DECL`; if a macro or a \
                         conditional brings one, pass -I or -D";
            Error::in_file(path, cause)
        })
    }
}
