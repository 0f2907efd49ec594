//! What stays the same between the calls of one node.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use super::attr::Attr;
use super::{AttrValue, Combinations, Cores, Signature};
use crate::{Family, Platform, Result};

/// What stays the same between the calls of one node: all but the tensors.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Setup {
    /// The SoC, with the node's own core limits.
    pub platform: Platform,
    /// Attrs by name. Those left out take their defaults.
    pub attrs: Vec<(String, AttrValue)>,
    /// The JSON for [`CompileInfo::parse`]; empty if there is none.
    pub compile_info: String,
    /// Whether results must be reproducible.
    pub determinism: Determinism,
}

impl Setup {
    /// A setup with default attrs.
    pub fn new(platform: Platform) -> Self {
        let determinism = Determinism::default();
        Self { platform, attrs: Vec::new(), compile_info: String::new(), determinism }
    }

    /// Sets an attr.
    #[must_use]
    pub fn attr(mut self, name: &str, value: impl Into<AttrValue>) -> Self {
        self.attrs.retain(|(known, _)| known != name);
        self.attrs.push((name.to_owned(), value.into()));
        self
    }

    /// Every attr of `signature` as the tiling gets it: by position, checked, defaults filled in.
    ///
    /// # Errors
    ///
    /// A refusal that blames an attr that is unknown, repeated, missing or not allowed.
    pub fn resolved_attrs(&self, signature: &Signature) -> Result<Vec<AttrValue>> {
        signature.resolve_attrs(&self.attrs)
    }

    /// Without the cores that the operator does not use, so that a host need not look them up.
    pub(crate) fn as_seen_by(&self, signature: &Signature) -> Cow<'_, Self> {
        let mut seen = Cow::Borrowed(self);
        if signature.cores == Cores::Vector && self.platform.aic_cores != 0 {
            seen.to_mut().platform.aic_cores = 0;
        }
        seen
    }
}

/// Whether the caller asks for reproducible results. A tiling takes it as a plain parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Determinism {
    /// CANN's `deterministic` flag.
    pub enabled: bool,
    /// CANN's `deterministic_level`, 0 to 3.
    pub level: u8,
}

/// What an operator works out once for a node. A tiling takes it as `#[compile_info] info: &T`.
pub trait CompileInfo: Sized + Send + Sync + 'static {
    /// Reads the JSON that the kernel's build left, which may be empty, and the platform.
    ///
    /// # Errors
    ///
    /// An error here is the node's failure.
    fn parse(json: &str, platform: &Platform) -> Result<Self>;
}

/// What an operator's strategies are prepared from.
#[doc(hidden)]
pub struct Preparation<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) attrs: Vec<AttrValue>,
    /// Parsed by the first strategy, and shared with the others.
    pub(crate) compile_info: Option<Arc<dyn Any + Send + Sync>>,
}

impl Preparation<'_> {
    pub fn attr<'a, T: Attr<'a>>(&self, index: usize) -> Result<T::Stored> {
        self.attrs[index].stored()
    }

    pub fn compile_info<T: CompileInfo>(&mut self) -> Result<Arc<T>> {
        if let Some(parsed) = self.compile_info.clone().and_then(|any| any.downcast().ok()) {
            return Ok(parsed);
        }
        let parsed = Arc::new(parse::<T>(self.setup)?);
        self.compile_info = Some(parsed.clone());
        Ok(parsed)
    }

    pub fn context<'a, T: Context<'a>>(&self) -> T::Stored {
        T::store(self.setup)
    }

    /// The SoC's family, if `combinations` are for it.
    pub fn family_under(&self, combinations: &Combinations) -> Option<Family> {
        combinations.family_under(&self.setup.platform)
    }
}

fn parse<T: CompileInfo>(setup: &Setup) -> Result<T> {
    T::parse(&setup.compile_info, &setup.platform).map_err(|error| {
        if error.culprits().is_empty() { error.blame(&["compile_info"]) } else { error }
    })
}

#[doc(hidden)]
pub fn check_compile_info<T: CompileInfo>(setup: &Setup) -> Result<()> {
    parse::<T>(setup).map(drop)
}

/// A type that a parameter without an attribute may have.
#[diagnostic::on_unimplemented(
    message = "a parameter of type `{Self}` needs an attribute",
    note = "add `#[input]`, `#[output]`, `#[attr]` or `#[compile_info]`; \
            only `&Platform` and `Determinism` go without",
    note = "an `#[op_args]` struct must be the only parameter; make `&Platform` a field of it"
)]
#[doc(hidden)]
pub trait Context<'a> {
    type Stored: Send + Sync + 'static;

    fn store(setup: &Setup) -> Self::Stored;

    fn load(stored: &'a Self::Stored) -> Self;
}

impl<'a> Context<'a> for &'a Platform {
    type Stored = Platform;

    fn store(setup: &Setup) -> Platform {
        setup.platform.clone()
    }

    fn load(stored: &'a Platform) -> Self {
        stored
    }
}

impl Context<'_> for Determinism {
    type Stored = Self;

    fn store(setup: &Setup) -> Self {
        setup.determinism
    }

    fn load(stored: &Self) -> Self {
        *stored
    }
}
