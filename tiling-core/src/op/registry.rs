//! The operators that are linked into the program.

use std::sync::LazyLock;

use super::strategy::TILING_STRATEGIES;
use super::{CoreType, Cores, Setup, Signature, Strategy, Tiler, stock};
use crate::layout::{FieldLayout, StructLayout};
use crate::lookup::{folded, unknown};
use crate::signature::DEFAULT_IMPL;
use crate::text::choices;
use crate::unwind::contain;
use crate::{Error, ErrorKind, Family, Platform, Result};

/// Every `#[op_tiling]` in the program, by operator. It is immutable, and shared by all threads.
#[derive(Debug)]
pub struct Registry {
    operators: Vec<Operator>,
}

impl Registry {
    /// The operators of all crates that are linked in.
    ///
    /// Rust does not link a crate that the program never names; `use my_ops as _;` names it.
    ///
    /// # Errors
    ///
    /// If there are none. A [conflict](Operator::conflict) fails only its own operator.
    pub fn linked() -> Result<&'static Self> {
        static LINKED: LazyLock<Result<Registry>> = LazyLock::new(Registry::gather);
        LINKED.as_ref().map_err(Error::clone)
    }

    fn gather() -> Result<Self> {
        let mut strategies: Vec<Strategy> =
            TILING_STRATEGIES.iter().flat_map(Strategy::all_of).collect();
        strategies.retain(|it| stock::is_registered(it.0.signature));
        if strategies.is_empty() {
            return Err(Error::bug(
                "no operator is linked in; name its crate with `use my_ops as _;`",
            ));
        }
        strategies.sort_by_key(|it| (it.0.signature.name, it.priority(), it.name(), it.0.place));
        let namesakes = strategies.chunk_by(|a, b| a.0.signature.name == b.0.signature.name);
        Ok(Self { operators: namesakes.map(Operator::new).collect() })
    }

    /// The operators, by name.
    pub fn operators(&self) -> &[Operator] {
        &self.operators
    }

    /// The operator of this name. Letter case and underscores do not matter.
    ///
    /// # Errors
    ///
    /// A refusal that blames `op`, with a suggestion, or the operator's
    /// [conflict](Operator::conflict).
    pub fn find(&self, name: &str) -> Result<&Operator> {
        let all = || self.operators.iter();
        let found = all()
            .find(|operator| operator.name() == name)
            .or_else(|| all().find(|operator| folded(operator.name()).eq(folded(name))))
            .ok_or_else(|| {
                Error::refused(&["op"], unknown("operator", name, all().map(Operator::name)))
            })?;
        found.conflict.clone().map_or(Ok(found), Err)
    }

    /// As [`find`](Self::find), but falls back on the operator `DefaultImpl`, as CANN's runtime does.
    pub(crate) fn find_or_default(&self, name: &str) -> Result<&Operator> {
        self.find(name).or_else(|error| match error.kind() {
            ErrorKind::Bug => Err(error),
            _ => self.find(DEFAULT_IMPL).or(Err(error)),
        })
    }
}

/// An operator: its declaration, and its strategies in the order that they are tried.
#[derive(Debug)]
pub struct Operator {
    signature: &'static Signature,
    strategies: Vec<Strategy>,
    conflict: Option<Error>,
}

impl Operator {
    /// From all the strategies of one name, of which those of a stock operator give way.
    fn new(namesakes: &[Strategy]) -> Self {
        let mut strategies = namesakes.to_vec();
        if strategies.iter().any(|it| !stock::is_stock(it.0.signature)) {
            strategies.retain(|it| !stock::is_stock(it.0.signature));
        }
        let mut operator =
            Self { signature: strategies[0].0.signature, strategies, conflict: None };
        let conflicts = Vec::from_iter(operator.conflicts());
        operator.conflict = (!conflicts.is_empty()).then(|| Error::bug(conflicts.join("\n")));
        operator
    }

    pub(crate) fn is_stock(&self) -> bool {
        stock::is_stock(self.signature)
    }

    /// Why it cannot be used, if two of its registrations conflict or an attr's default is not
    /// allowed. [`Registry::find`] and [`prepare`](Self::prepare) then fail with this.
    pub fn conflict(&self) -> Option<&Error> {
        self.conflict.as_ref()
    }

    /// The operator type: `GeluQuant`.
    pub fn name(&self) -> &'static str {
        self.signature.name
    }

    /// The inputs, outputs and attrs.
    pub fn signature(&self) -> &'static Signature {
        self.signature
    }

    /// The strategies, by priority.
    pub fn strategies(&self) -> &[Strategy] {
        &self.strategies
    }

    pub(super) fn strategies_on(&self, platform: &Platform) -> impl Iterator<Item = Strategy> {
        self.strategies.iter().copied().filter(|strategy| strategy.applies_to(platform))
    }

    /// For each family that has a strategy, the first built-in SoC that does. It stands for the
    /// family, as an `OpDef` cannot tell the SoCs of one apart.
    pub(super) fn socs(&self) -> Vec<&'static Platform> {
        let mut socs: Vec<&Platform> = Vec::new();
        for soc in Platform::all() {
            if socs.iter().all(|it| it.family != soc.family) && self.strategies_on(soc).count() > 0
            {
                socs.push(soc);
            }
        }
        socs
    }

    /// The families of built-in SoCs that it has a strategy for.
    pub fn families(&self) -> Vec<Family> {
        self.socs().iter().map(|soc| soc.family).collect()
    }

    /// The name of its kernel's file on `family`, without an extension, if a strategy gives one.
    /// CANN's default is the operator's name in snake case.
    pub fn kernel_file(&self, family: Family) -> Option<&'static str> {
        let soc = self.socs().into_iter().find(|soc| soc.family == family)?;
        self.strategies_on(soc).find_map(|strategy| strategy.0.kernel_file)
    }

    /// The structs that its strategies fill, each once.
    pub fn structs(&self) -> Vec<&'static StructLayout> {
        let mut structs = Vec::new();
        for data in self.strategies.iter().map(|strategy| strategy.data()) {
            if !structs.contains(&data) {
                structs.push(data);
            }
        }
        structs
    }

    /// The struct of this name among [`structs`](Self::structs) and those nested in them.
    pub fn find_struct(&self, name: &str) -> Option<&'static StructLayout> {
        fn search(layout: &'static StructLayout, name: &str) -> Option<&'static StructLayout> {
            let inside = |field: &FieldLayout| search(field.nested()?, name);
            if layout.name == name { Some(layout) } else { layout.fields.iter().find_map(inside) }
        }
        self.structs().into_iter().find_map(|layout| search(layout, name))
    }

    /// The size of its largest struct: enough room for the data of any plan.
    pub fn max_data_size(&self) -> usize {
        self.strategies.iter().map(|strategy| strategy.data().size).max().unwrap_or(0)
    }

    /// The strategy whose kernel runs for `key`, on `platform` if one is given.
    ///
    /// # Errors
    ///
    /// A refusal that blames `tiling_key` if none declares it.
    pub fn strategy_for(&self, key: u64, platform: Option<&Platform>) -> Result<Strategy> {
        let candidates = || {
            let all = self.strategies.iter().copied();
            all.filter(|strategy| platform.is_none_or(|platform| strategy.applies_to(platform)))
        };
        candidates().find(|strategy| strategy.declares(key)).ok_or_else(|| {
            let on = platform.map(|platform| format!(" on {}", platform.soc)).unwrap_or_default();
            let keys = candidates().map(Strategy::keys).collect::<Option<Vec<_>>>();
            let known = match keys.map(|keys| keys.concat()) {
                Some(keys) if keys.len() <= 40 => format!("; it has {}", choices(keys)),
                _ => String::new(),
            };
            Error::refused(
                &["tiling_key"],
                format_args!("{} has no key {key}{on}{known}", self.name()),
            )
        })
    }

    /// Checks the platform and attrs, parses the compile info and picks the SoC's strategies.
    ///
    /// # Errors
    ///
    /// A refusal that blames an attr, `platform` or `compile_info`.
    pub fn prepare(&'static self, setup: &Setup) -> Result<Tiler> {
        self.conflict.clone().map_or_else(|| Tiler::new(self, setup), Err)
    }

    /// Parses the compile info as [`prepare`](Self::prepare) would, for a host that has no attrs yet.
    ///
    /// # Errors
    ///
    /// Those of [`CompileInfo::parse`](crate::CompileInfo::parse). Any other fault is left to `prepare`.
    pub fn check_compile_info(&self, setup: &Setup) -> Result<()> {
        let setup = &*setup.as_seen_by(self.signature);
        let platform = &setup.platform;
        contain(|| {
            if platform.validate().is_err()
                || !self.strategies.iter().any(|it| it.applies_to(platform))
            {
                return Ok(());
            }
            self.signature.compile_info_checks.iter().try_for_each(|check| check(setup))
        })
    }

    fn conflicts(&self) -> impl Iterator<Item = String> {
        let all = &self.strategies;
        let pairs = (0..all.len()).flat_map(move |i| all[..i].iter().map(move |&a| (a, all[i])));
        let rivals =
            pairs.filter_map(|(a, b)| Some(format!("{a:?} and {b:?} {}", conflict(a, b)?)));
        let defaults = self.signature.attrs.iter().filter_map(move |param| {
            let refusal = param.resolve(Some(&param.default()?)).err()?;
            Some(format!("the default of `{}` in {:?} {}", param.name, all[0], refusal.message()))
        });
        let on_cubes = all.iter().filter(|strategy| {
            self.signature.cores == Cores::Vector && strategy.core_type() != CoreType::Vector
        });
        let on_cubes =
            on_cubes.map(|it| format!("{it:?} runs on cube cores, despite `cores = Vector`"));
        rivals
            .chain(defaults)
            .chain(on_cubes)
            .chain(self.refused_column())
            .map(|fault| format!("{}: {fault}", self.name()))
    }
}

fn conflict(a: Strategy, b: Strategy) -> Option<String> {
    if !std::ptr::eq(a.0.signature, b.0.signature) {
        return Some("both declare the operator; strategies share one `#[op_args]` struct".into());
    }
    let platform = Platform::all().iter().find(|it| a.applies_to(it) && b.applies_to(it))?;
    if a.priority() == b.priority() && a.is_first_of_function() && b.is_first_of_function() {
        return Some(format!("both have priority {} on {}", a.priority(), platform.soc));
    }
    if let (Some(first), Some(second)) = (a.0.kernel_file, b.0.kernel_file)
        && first != second
    {
        return Some(format!("name the kernel files {first} and {second} on {}", platform.soc));
    }
    if a.data() == b.data() {
        return None;
    }
    let shared = |a: Strategy, b: Strategy| a.keys()?.into_iter().find(|&key| b.declares(key));
    let key = shared(a, b).or_else(|| shared(b, a))?;
    Some(format!("fill different structs for key {key}; narrow each with `keys = ...`"))
}
