//! The plans that a node has used most recently.

use super::key::{Key, Request};
use super::tiled::Results;
use crate::op::Signature;

/// Ends a chain: no entry has this index.
const END: usize = usize::MAX;

/// A chained hash table, since a lookup in a general one costs more than comparing the call does.
///
/// A hit only notes the time, and leaves the ordering to the rare eviction. Colliding hashes cost
/// at most a scan of the entries.
pub(super) struct Cache {
    entries: Vec<Entry>,
    /// The first entry of each chain. Their number is a power of two.
    chains: Vec<usize>,
    clock: u64,
    limit: usize,
    evicted: usize,
}

struct Entry {
    hash: u64,
    next: usize,
    last_used: u64,
    key: Key,
    results: Results,
}

impl Cache {
    /// `evicted` is from 1 to `limit`.
    pub(super) fn new(limit: usize, evicted: usize) -> Self {
        Self { entries: Vec::new(), chains: vec![END], clock: 0, limit, evicted }
    }

    /// The index of the entry for `request`.
    #[inline(always)]
    pub(super) fn find(
        &self,
        hash: u64,
        request: &Request<'_>,
        signature: &Signature,
    ) -> Option<usize> {
        let mut index = *self.chains.get(self.chain(hash))?;
        loop {
            let entry = self.entries.get(index)?;
            if entry.hash == hash && entry.key.matches(request, signature) {
                return Some(index);
            }
            index = entry.next;
        }
    }

    /// Makes an entry the most recent.
    pub(super) fn promote(&mut self, index: usize) -> &mut Results {
        let entry = &mut self.entries[index];
        self.clock += 1;
        entry.last_used = self.clock;
        &mut entry.results
    }

    /// Adds the plan for a call that was not found.
    pub(super) fn insert(&mut self, hash: u64, key: Key, results: Results) {
        self.clock += 1;
        self.entries.push(Entry { hash, next: END, last_used: self.clock, key, results });
        let count = self.entries.len();
        if count > self.limit {
            self.evict();
        } else if 2 * count > self.chains.len() {
            self.rebuild(2 * self.chains.len());
        } else {
            self.link(count - 1);
        }
    }

    pub(super) fn clear(&mut self) {
        *self = Self::new(self.limit, self.evicted);
    }

    fn evict(&mut self) {
        let mut times: Vec<u64> = self.entries.iter().map(|entry| entry.last_used).collect();
        let (_, &mut last_evicted, _) = times.select_nth_unstable(self.evicted - 1);
        self.entries.retain(|entry| entry.last_used > last_evicted);
        self.rebuild(self.chains.len());
    }

    fn rebuild(&mut self, chains: usize) {
        self.chains.clear();
        self.chains.resize(chains, END);
        (0..self.entries.len()).for_each(|index| self.link(index));
    }

    fn link(&mut self, index: usize) {
        let chain = self.chain(self.entries[index].hash);
        self.entries[index].next = std::mem::replace(&mut self.chains[chain], index);
    }

    fn chain(&self, hash: u64) -> usize {
        hash as usize & (self.chains.len() - 1)
    }
}
