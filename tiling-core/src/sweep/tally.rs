//! Counting the outcomes of a sweep's calls.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

use super::shrink::Complexity;
use super::trial::Outcome;
use super::{Cause, Failure, Imbalance, Reach, Summary, Sweep, Warning};
use crate::op::Strategy;
use crate::verify::{CoreUse, Report};
use crate::{Call, Family, Platform};

/// A call with fewer elements than this for each core is too small to balance, so its imbalance
/// counts only if no call is larger.
const BALANCED_FROM: f64 = 1024.0;

/// The counts of some calls. Merging gives the same in any order.
#[derive(Default)]
pub(super) struct Tally {
    calls: u64,
    planned: u64,
    warned: u64,
    skipped: u64,
    refusals: BTreeMap<String, u64>,
    /// By the strategy's position, and the key.
    plans: BTreeMap<(usize, u64), u64>,
    /// How many of those failed, by the strategy's position.
    failed_plans: BTreeMap<usize, u64>,
    /// The families on which the strategy of each position has made a plan.
    families: HashSet<(usize, Family)>,
    /// By cause and strategy, so that one strategy's many failures do not hide another's few.
    failures: Groups<Group>,
    /// By the words of the message.
    warnings: Groups<String>,
    /// With the index of its call.
    imbalance: Option<(Imbalance, u64)>,
}

/// A cause, and the name of the strategy whose plan it is in.
pub(super) type Group = (Cause, Option<&'static str>);

struct Groups<K>(HashMap<K, Found>);

/// The calls that share a fault or a warning, and the simplest of them.
struct Found {
    count: u64,
    first: u64,
    rank: (Complexity, u64),
    call: Call,
    message: String,
}

impl Found {
    fn new(index: u64, call: Call, message: String) -> Self {
        Self {
            count: 1,
            first: index,
            rank: (Complexity::of(&call, Platform::all()), index),
            call,
            message,
        }
    }
}

impl<K> Default for Groups<K> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Hash + Eq> Groups<K> {
    fn add(&mut self, key: K, mut found: Found) {
        if let Some(known) = self.0.remove(&key) {
            let (count, first) = (known.count + found.count, known.first.min(found.first));
            found = Found { count, first, ..std::cmp::min_by_key(known, found, |it| it.rank) };
        }
        self.0.insert(key, found);
    }

    fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, found)| self.add(key, found));
    }

    /// In the order that they first occurred.
    fn in_order(self) -> impl Iterator<Item = (K, Found)> {
        let mut groups = Vec::from_iter(self.0);
        groups.sort_by(|a, b| (a.1.first, &a.1.message).cmp(&(b.1.first, &b.1.message)));
        groups.into_iter()
    }
}

impl Tally {
    pub(super) fn calls(&self) -> u64 {
        self.calls
    }

    pub(super) fn record(&mut self, index: u64, call: Call, outcome: Outcome) {
        self.calls += 1;
        let (strategies, family) = (call.operator.strategies(), call.setup.platform.family);
        let has_failed = matches!(outcome, Outcome::Failed { .. });
        let plan = match outcome {
            Outcome::Planned { strategy, key, report } => {
                self.record_plan(index, &call, &report);
                Some((strategy, key))
            }
            Outcome::Refused(error) => {
                let culprit = error.culprits().first().map_or("op", String::as_str);
                *self.refusals.entry(culprit.to_owned()).or_default() += 1;
                None
            }
            Outcome::Skipped => {
                self.skipped += 1;
                None
            }
            Outcome::Failed { cause, plan, message } => {
                let group = (cause, plan.map(|(strategy, _)| strategy.name()));
                self.failures.add(group, Found::new(index, call, message));
                plan
            }
        };
        if let Some((strategy, key)) = plan
            && let Some(position) = strategies.iter().position(|&it| it == strategy)
        {
            *self.plans.entry((position, key)).or_default() += 1;
            *self.failed_plans.entry(position).or_default() += u64::from(has_failed);
            self.families.insert((position, family));
        }
    }

    fn record_plan(&mut self, index: u64, call: &Call, report: &Report) {
        self.planned += 1;
        self.warned += u64::from(!report.findings.is_empty());
        let kinds =
            report.findings.iter().rev().map(|it| (Vec::from_iter(it.gist()).join(" "), it));
        for (gist, finding) in BTreeMap::from_iter(kinds) {
            self.warnings.add(gist, Found::new(index, call.clone(), finding.message.clone()));
        }

        let loads = Vec::from_iter(report.cores.iter().map(CoreUse::elements_written));
        if let Some((&least, &most)) =
            loads.iter().min().zip(loads.iter().max()).filter(|it| *it.1 > 0 && loads.len() > 1)
        {
            let mean = loads.iter().map(|&load| load as f64).sum::<f64>() / loads.len() as f64;
            let (cores, call, command) = (loads.len() as i64, call.clone(), String::new());
            self.add_imbalance((Imbalance { call, cores, most, least, mean, command }, index));
        }
    }

    fn add_imbalance(&mut self, new: (Imbalance, u64)) {
        let badness = |(it, index): &(Imbalance, u64)| {
            (it.mean >= BALANCED_FROM, it.ratio(), std::cmp::Reverse(*index))
        };
        if self.imbalance.as_ref().is_none_or(|known| badness(known) < badness(&new)) {
            self.imbalance = Some(new);
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        fn add<K: Ord>(counts: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
            more.into_iter().for_each(|(key, count)| *counts.entry(key).or_default() += count);
        }
        self.calls += other.calls;
        self.planned += other.planned;
        self.warned += other.warned;
        self.skipped += other.skipped;
        add(&mut self.refusals, other.refusals);
        add(&mut self.plans, other.plans);
        add(&mut self.failed_plans, other.failed_plans);
        self.families.extend(other.families);
        self.failures.merge(other.failures);
        self.warnings.merge(other.warnings);
        other.imbalance.into_iter().for_each(|imbalance| self.add_imbalance(imbalance));
    }

    /// The failures are not shrunk yet.
    pub(super) fn summarize(self, sweep: &Sweep) -> Summary {
        let Self { calls, planned, warned, skipped, refusals, plans, families, .. } = self;
        let &Sweep { operator, seed, .. } = sweep;
        let reach = |(position, &strategy): (usize, &Strategy)| {
            let own = plans.range((position, 0)..=(position, u64::MAX));
            let keys = BTreeMap::from_iter(own.map(|(&(_, key), &count)| (key, count)));
            let mut missed_keys = strategy.keys();
            missed_keys.iter_mut().for_each(|all| all.retain(|key| !keys.contains_key(key)));
            let mut missed_families = strategy.families().to_vec();
            missed_families.retain(|&family| !families.contains(&(position, family)));
            let failed = self.failed_plans.get(&position).copied().unwrap_or(0);
            Reach { strategy, keys, missed_keys, missed_families, failed }
        };
        let failure = |(group, Found { count, call, message, .. })| {
            Failure::new(sweep, group, count, call, message)
        };
        let warning = |(_, Found { count, call, message, .. })| Warning {
            command: sweep.command(&call),
            count,
            call,
            message,
        };
        Summary {
            operator,
            seed,
            calls,
            planned,
            warned,
            skipped,
            refusals,
            strategies: operator.strategies().iter().enumerate().map(reach).collect(),
            failures: self.failures.in_order().map(failure).collect(),
            warnings: self.warnings.in_order().map(warning).collect(),
            imbalance: self
                .imbalance
                .map(|(it, _)| Imbalance { command: sweep.command(&it.call), ..it }),
            needs_descriptions: sweep.verifier.is_none(),
        }
    }
}
