//! Counting the outcomes of a sweep's calls.

use std::collections::{BTreeMap, HashMap};

use super::shrink::{Complexity, Shrinker};
use super::trial::Outcome;
use super::{Cause, Failure, Reach, Summary, Sweep};
use crate::op::Strategy;
use crate::{Call, Platform};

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
            let mut message = found.message;
            let mut still_fails = |_: &Call, outcome| match outcome {
                Outcome::Failed { cause, plan, message: simpler }
                    if (cause, plan.map(|(strategy, _)| strategy.name())) == group =>
                {
                    message = simpler;
                    true
                }
                _ => false,
            };
            let call = Shrinker::new(found.call, socs, &mut still_fails).finish();
            Failure { cause, count: found.count, call, message }
        };
        let failures = failures.into_iter().map(shrink).collect();
        Summary { operator, seed, calls, planned, warned, refusals, strategies, failures }
    }
}
