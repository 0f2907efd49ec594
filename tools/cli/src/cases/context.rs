//! What turns a case's names into a call.

use std::path::Path;

use tiling_core::op::{Registry, Setup};
use tiling_core::{Error, Platform, Result};
use tiling_header::opdef::OpDef;

use super::callee::Callee;
use super::file::File;
use super::spelling::folded;
use super::warnings::Warnings;
use crate::error::{self, file_name};
use crate::{lookup, output};

pub(super) struct Context {
    registry: &'static Registry,
    definitions: Vec<OpDef>,
    /// For cases that name none.
    pub(super) platform: Option<Platform>,
    pub(super) warnings: Warnings,
}

impl Context {
    pub(super) fn new(definitions: Vec<OpDef>, platform: Option<Platform>) -> error::Result<Self> {
        Ok(Self {
            registry: lookup::registry()?,
            definitions,
            platform,
            warnings: Warnings::default(),
        })
    }

    /// `read` says whether the file has a case.
    pub(super) fn read(
        &self,
        path: &Path,
        read: impl FnOnce(File<'_>, &Self) -> error::Result<bool>,
    ) -> error::Result<()> {
        if !File::open(path)?.map_or(Ok(false), |file| read(file, self))? {
            output::warn(format_args!("{}: has no cases", file_name(path)));
        }
        Ok(())
    }

    pub(super) fn default_platform(&self) -> Result<Platform> {
        let unnamed = || Error::refused(&["platform"], "the case names none; give one with --soc");
        self.platform.clone().ok_or_else(unnamed)
    }

    /// The operator of this name, and a setup without attrs.
    pub(super) fn callee(
        &self,
        name: &str,
        platform: impl FnOnce() -> Result<Platform>,
        warnings: &mut Vec<String>,
    ) -> Result<(Callee<'_>, Setup)> {
        let Some(definition) = self.definitions.iter().find(|it| folded(&it.name) == folded(name))
        else {
            let operator = self.registry.find(name).map_err(|error| self.with_defined(error))?;
            return Ok((Callee::Linked(operator), Setup::new(platform()?)));
        };
        let platform = platform()?;
        let family = platform.family.to_string();
        let own = definition.configs.iter().find(|it| it.soc.eq_ignore_ascii_case(&family));
        let config = own.unwrap_or_else(|| {
            let (name, first) = (&definition.name, &definition.configs[0]);
            warnings.push(format!(
                "the definition of {name} has no config for {family}, so that for {} is used",
                first.soc
            ));
            first
        });
        Ok((Callee::Defined(definition, config), Setup::new(platform)))
    }

    fn with_defined(&self, unknown: Error) -> Error {
        let names = Vec::from_iter(self.definitions.iter().map(|it| &*it.name)).join(", ");
        if names.is_empty() {
            return unknown;
        }
        Error::refused(&["op"], format_args!("{} (--def gives {names})", unknown.message()))
    }
}
