//! The plans that a node has made most recently.

use std::borrow::Borrow;

use lru::LruCache;
use rustc_hash::FxBuildHasher;

use super::key::Key;
use super::tiled::Results;

/// Colliding keys cost at most a scan of the entries, so a fast hash is safe here.
pub(super) struct Cache {
    plans: LruCache<OwnedKey, Results, FxBuildHasher>,
    entries: usize,
    evicted: usize,
}

/// Lets a key that borrows a call find one that outlives it.
#[derive(PartialEq, Eq, Hash)]
struct OwnedKey(Key<'static>);

impl<'a> Borrow<Key<'a>> for OwnedKey {
    #[inline]
    fn borrow(&self) -> &Key<'a> {
        &self.0
    }
}

impl Cache {
    /// `evicted` is from 1 to `entries`.
    pub(super) fn new(entries: usize, evicted: usize) -> Self {
        Self { plans: LruCache::unbounded_with_hasher(FxBuildHasher), entries, evicted }
    }

    /// Whether there is a plan for `key`. If so, it is now the [`latest`](Self::latest).
    #[inline(always)]
    pub(super) fn promote(&mut self, key: &Key<'_>) -> bool {
        self.plans.get(key).is_some()
    }

    /// The plan last promoted or inserted.
    #[inline(always)]
    pub(super) fn latest(&mut self) -> &mut Results {
        self.plans.iter_mut().next().expect("an entry was just promoted or inserted").1
    }

    pub(super) fn insert(&mut self, key: Key<'static>, results: Results) {
        self.plans.put(OwnedKey(key), results);
        if self.plans.len() > self.entries {
            for _ in 0..self.evicted {
                self.plans.pop_lru();
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.plans.clear();
    }
}
