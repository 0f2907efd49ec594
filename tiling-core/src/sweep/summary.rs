//! What a sweep reached, and what it found.

use std::collections::BTreeMap;
use std::fmt;

use super::Sweep;
use super::tally::Group;
use crate::op::{Operator, Strategy};
use crate::verify::FindingKind;
use crate::{Call, Error, Family, Result};

/// The most keys in one line of a summary.
const SHOWN_KEYS: usize = 40;

/// What a sweep reached, and what it found. `Display` tells all of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The operator.
    pub operator: &'static Operator,
    /// The seed.
    pub seed: u64,
    /// The number of calls: those planned, refused or skipped, and those that failed.
    pub calls: u64,
    /// The calls whose plan has no fault.
    pub planned: u64,
    /// How many of those have a warning.
    pub warned: u64,
    /// The calls that the sweep was told to leave out.
    pub skipped: u64,
    /// The calls that were refused, by their first culprit.
    pub refusals: BTreeMap<String, u64>,
    /// Each strategy, by priority.
    pub strategies: Vec<Reach>,
    /// One failure of each cause, in the order that they first occurred.
    pub failures: Vec<Failure>,
    /// One warning of each kind, in the order that they first occurred.
    pub warnings: Vec<Warning>,
    /// The plan that shares its work least evenly, if any has several cores and writes something.
    pub imbalance: Option<Imbalance>,
    pub(super) needs_descriptions: bool,
}

/// How far a sweep got into one strategy.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reach {
    /// The strategy.
    pub strategy: Strategy,
    /// The number of its plans, right or wrong, for each key.
    pub keys: BTreeMap<u64, u64>,
    /// The declared keys that no plan had; `None` if they are [too many](Strategy::keys) to list.
    pub missed_keys: Option<Vec<u64>>,
    /// The declared families on which it made no plan.
    pub missed_families: Vec<Family>,
    pub(super) failed: u64,
}

/// The calls that failed for one cause.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The cause.
    pub cause: Cause,
    /// The number of calls.
    pub count: u64,
    /// A minimal one: no single step makes it simpler and keeps the cause. A sweep that ends in a
    /// [`Cause::Hang`] leaves its calls as it found them.
    pub call: Call,
    /// What is wrong with that one.
    pub message: String,
    pub(super) strategy: Option<&'static str>,
    command: String,
}

impl Failure {
    pub(super) fn new(
        sweep: &Sweep,
        (cause, strategy): Group,
        count: u64,
        call: Call,
        message: String,
    ) -> Self {
        Self { cause, count, command: sweep.command(&call), call, message, strategy }
    }
}

/// The plans that have warnings of one kind, which differ only in their numbers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Warning {
    /// The number of calls.
    pub count: u64,
    /// The simplest of them.
    pub call: Call,
    /// The warning of that one.
    pub message: String,
    pub(super) command: String,
}

/// How unevenly the launched cores of one plan share the elements that they write.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imbalance {
    /// The call.
    pub call: Call,
    /// The cores that are launched.
    pub cores: i64,
    /// The elements of the busiest core.
    pub most: i64,
    /// The elements of the idlest core.
    pub least: i64,
    /// The mean of all cores.
    pub mean: f64,
    pub(super) command: String,
}

impl Imbalance {
    /// The busiest core's elements over the mean: 1 if all cores have as many.
    pub fn ratio(&self) -> f64 {
        self.most as f64 / self.mean
    }
}

/// Why a call counts as a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// An [`ErrorKind::Bug`](crate::ErrorKind::Bug): a panic, a plan that cannot launch, or a
    /// result that depends on whether outputs are given or inferred.
    Bug,
    /// The verifier found a fault in the plan, and this one first.
    Fault(FindingKind),
    /// A refusal blames a name that the operator does not have.
    UnknownCulprit,
    /// The call was not planned and verified within the [time limit](Sweep::timeout).
    Hang,
}

impl Summary {
    /// Whether nothing failed, something was planned, and every strategy describes its kernel.
    pub fn passed(&self) -> bool {
        self.failures.is_empty() && self.doubts().is_empty()
    }

    /// Whether the sweep [passed](Self::passed), in the form that a test returns.
    ///
    /// # Errors
    ///
    /// The whole summary, as an [`ErrorKind::Bug`](crate::ErrorKind::Bug).
    pub fn check(&self) -> Result<()> {
        if self.passed() { Ok(()) } else { Err(Error::bug(self)) }
    }

    /// Why the lack of failures would prove little.
    fn doubts(&self) -> Vec<String> {
        let undescribed = self
            .operator
            .strategies()
            .iter()
            .filter(|it| self.needs_descriptions && !it.describes_kernel());
        let mut doubts = Vec::from_iter(undescribed.map(|strategy| {
            format!("`{}` has no `kernel = ...`, so its splits are not checked", strategy.name())
        }));
        let is_cut_short = self.failures.iter().any(|failure| failure.cause == Cause::Hang);
        if !is_cut_short && self.strategies.iter().all(|reach| reach.keys.is_empty()) {
            let advice = if self.refusals.keys().all(|culprit| culprit == "platform") {
                ""
            } else {
                "; declare what the operator takes with `dtype`, `rank`, `shape`, `one_of`, \
                 `range` or `examples`"
            };
            doubts.push(format!("no call was planned{advice}"));
        }
        doubts
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { operator, seed, calls, planned, warned, refusals, .. } = self;
        let (name, refused) = (operator.name(), refusals.values().sum::<u64>());
        let failed: u64 = self.failures.iter().map(|failure| failure.count).sum();
        write!(f, "{name}, seed {seed}: {calls} calls, {planned} planned")?;
        if *warned > 0 {
            write!(f, " ({warned} with a warning)")?;
        }
        write!(f, ", {refused} refused")?;
        if self.skipped > 0 {
            write!(f, ", {} skipped", self.skipped)?;
        }
        writeln!(f, ", {failed} failed")?;
        self.strategies.iter().try_for_each(|reach| writeln!(f, "{reach}"))?;
        if !refusals.is_empty() {
            let counts = refusals.iter().map(|(culprit, count)| format!("{culprit} {count}"));
            writeln!(f, "refusals by culprit: {}", Vec::from_iter(counts).join(", "))?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(f, "{warning}"))?;
        self.imbalance.iter().try_for_each(|imbalance| writeln!(f, "{imbalance}"))?;
        self.failures.iter().try_for_each(|failure| writeln!(f, "{failure}"))?;
        self.doubts().iter().try_for_each(|doubt| writeln!(f, "unproven: {doubt}"))?;
        f.write_str(if self.passed() { "passed" } else { "did not pass" })
    }
}

fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().checked_sub(SHOWN_KEYS).filter(|&more| more > 0);
    let more = more.map(|more| format!("and {more} more"));
    Vec::from_iter(items.take(SHOWN_KEYS).chain(more)).join(", ")
}

impl fmt::Display for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "strategy {}: ", self.strategy.name())?;
        if self.keys.is_empty() {
            f.write_str("not reached")?;
        } else {
            let keys = listed(self.keys.iter().map(|(key, plans)| format!("{key} ({plans})")));
            write!(f, "{} plans", self.keys.values().sum::<u64>())?;
            if self.failed > 0 {
                write!(f, " ({} of them failed)", self.failed)?;
            }
            write!(f, "\n  keys reached: {keys}")?;
            if let Some(keys @ [_, ..]) = self.missed_keys.as_deref() {
                write!(f, "\n  keys not reached: {}", listed(keys.iter().map(u64::to_string)))?;
            }
        }
        if !self.missed_families.is_empty() {
            let families = listed(self.missed_families.iter().map(Family::to_string));
            write!(f, "\n  families not swept: {families}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { count, message, command, .. } = self;
        write!(f, "failure ({count} of the calls): {message}\n  {command}")
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { count, message, command, .. } = self;
        write!(f, "warning ({count} of the calls): {message}\n  {command}")
    }
}

impl fmt::Display for Imbalance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { cores, most, least, command, .. }, ratio) = (self, self.ratio());
        write!(
            f,
            "worst imbalance: the busiest of {cores} cores writes {ratio:.2} times the mean "
        )?;
        write!(f, "({most} elements, and the idlest {least})\n  {command}")
    }
}
