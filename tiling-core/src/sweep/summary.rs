//! What a sweep reached, and what it found.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use super::Sweep;
use super::shrink::{Complexity, Shrinker};
use super::trial::Outcome;
use crate::op::{Operator, Strategy};
use crate::verify::FindingKind;
use crate::{Call, Platform};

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
    /// The number of calls: those planned, those refused and those that failed.
    pub calls: u64,
    /// The calls whose plan has no fault.
    pub planned: u64,
    /// How many of those have a warning.
    pub warned: u64,
    /// The calls that were refused, by their first culprit.
    pub refusals: BTreeMap<String, u64>,
    /// Each strategy, by priority.
    pub strategies: Vec<Reach>,
    /// One failure of each cause, in the order that they first occurred.
    pub failures: Vec<Failure>,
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
}

/// The calls that failed for one cause.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The cause.
    pub cause: Cause,
    /// The number of calls.
    pub count: u64,
    /// A minimal one: no single step makes it simpler and keeps the cause.
    pub call: Call,
    /// What is wrong with that one.
    pub message: String,
}

/// Why a call counts as a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// An [`ErrorKind::Bug`](crate::ErrorKind::Bug): a panic, or a plan that cannot launch.
    Bug,
    /// The verifier found a fault in the plan, and this one first.
    Fault(FindingKind),
    /// A refusal blames a name that the operator does not have.
    UnknownCulprit,
}

impl Summary {
    /// Whether nothing failed, something was planned, and every strategy describes its kernel.
    pub fn passed(&self) -> bool {
        self.failures.is_empty() && self.doubts().is_empty()
    }

    /// Why the lack of failures would prove little.
    fn doubts(&self) -> Vec<String> {
        let undescribed = self.operator.strategies().iter().filter(|it| !it.describes_kernel());
        let mut doubts = Vec::from_iter(undescribed.map(|strategy| {
            format!("`{}` has no `kernel = ...`, so its splits are not checked", strategy.name())
        }));
        if self.strategies.iter().all(|reach| reach.keys.is_empty()) {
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
        writeln!(f, ", {refused} refused, {failed} failed")?;
        self.strategies.iter().try_for_each(|reach| writeln!(f, "{reach}"))?;
        if !refusals.is_empty() {
            let counts = refusals.iter().map(|(culprit, count)| format!("{culprit} {count}"));
            writeln!(f, "refusals by culprit: {}", Vec::from_iter(counts).join(", "))?;
        }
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
            return f.write_str("not reached");
        }
        let keys = listed(self.keys.iter().map(|(key, plans)| format!("{key} ({plans})")));
        write!(f, "{} plans\n  keys reached: {keys}", self.keys.values().sum::<u64>())?;
        match self.missed_keys.as_deref() {
            None | Some([]) => Ok(()),
            Some(keys) => {
                write!(f, "\n  keys not reached: {}", listed(keys.iter().map(u64::to_string)))
            }
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { count, call, message, .. } = self;
        write!(f, "failure ({count} of the calls): {message}\n  tiling plan {call}")
    }
}

/// The counts of one thread. Merging gives the same in any order.
#[derive(Default)]
pub(super) struct Tally {
    planned: u64,
    warned: u64,
    refusals: BTreeMap<String, u64>,
    /// By the strategy's position, and the key.
    plans: BTreeMap<(usize, u64), u64>,
    /// By cause and strategy, so that one strategy's many failures do not hide another's few.
    failures: HashMap<Group, Found>,
}

/// A cause, and the name of the strategy whose plan it is in.
pub(super) type Group = (Cause, Option<&'static str>);

/// The calls that failed for one cause, and the simplest of them, where shrinking starts.
struct Found {
    count: u64,
    first: u64,
    rank: (Complexity, u64),
    call: Call,
    message: String,
}

impl Tally {
    pub(super) fn record(&mut self, index: u64, call: Call, outcome: Outcome) {
        let strategies = call.operator.strategies();
        let plan = match outcome {
            Outcome::Planned { strategy, key, warned } => {
                self.planned += 1;
                self.warned += u64::from(warned);
                Some((strategy, key))
            }
            Outcome::Refused(error) => {
                let culprit = error.culprits().first().map_or("op", String::as_str);
                *self.refusals.entry(culprit.to_owned()).or_default() += 1;
                None
            }
            Outcome::Failed { cause, plan, message } => {
                let rank = (Complexity::of(&call, Platform::all()), index);
                let group = (cause, plan.map(|(strategy, _)| strategy.name()));
                self.add_failure(group, Found { count: 1, first: index, rank, call, message });
                plan
            }
        };
        if let Some((strategy, key)) = plan
            && let Some(position) = strategies.iter().position(|&it| it == strategy)
        {
            *self.plans.entry((position, key)).or_default() += 1;
        }
    }

    fn add_failure(&mut self, group: Group, mut found: Found) {
        if let Some(known) = self.failures.remove(&group) {
            let (count, first) = (known.count + found.count, known.first.min(found.first));
            found = Found { count, first, ..std::cmp::min_by_key(known, found, |it| it.rank) };
        }
        self.failures.insert(group, found);
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        fn add<K: Ord>(counts: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
            more.into_iter().for_each(|(key, count)| *counts.entry(key).or_default() += count);
        }
        self.planned += other.planned;
        self.warned += other.warned;
        add(&mut self.refusals, other.refusals);
        add(&mut self.plans, other.plans);
        other.failures.into_iter().for_each(|(group, found)| self.add_failure(group, found));
        self
    }

    pub(super) fn summarize(self, sweep: &Sweep, socs: &[Platform]) -> Summary {
        let Self { planned, warned, refusals, plans, failures } = self;
        let &Sweep { operator, seed, calls, .. } = sweep;
        let reach = |(position, &strategy): (usize, &Strategy)| {
            let own = plans.range((position, 0)..=(position, u64::MAX));
            let keys = BTreeMap::from_iter(own.map(|(&(_, key), &count)| (key, count)));
            let mut missed_keys = strategy.keys();
            missed_keys.iter_mut().for_each(|all| all.retain(|key| !keys.contains_key(key)));
            Reach { strategy, keys, missed_keys }
        };
        let strategies = operator.strategies().iter().enumerate().map(reach).collect();

        let mut failures = Vec::from_iter(failures);
        failures.sort_by_key(|(_, found)| found.first);
        let shrink = |(group @ (cause, _), found): (Group, Found)| {
            let (call, message) = Shrinker::new(found.call, group, found.message, socs).finish();
            Failure { cause, count: found.count, call, message }
        };
        let failures = failures.into_iter().map(shrink).collect();
        Summary { operator, seed, calls, planned, warned, refusals, strategies, failures }
    }
}
