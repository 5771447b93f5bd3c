//! A cache of driver objects, which evicts those that no view holds.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Comparing this many keys, as a mip chain has, costs less than hashing one.
const FASTER_TO_SCAN: usize = 20;

/// Keeps a cached object from being evicted. It borrows nothing, so a view that holds it needs no `drop`. The default
/// keeps nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct InUse(Option<Arc<IsPermanent>>);

type IsPermanent = AtomicBool;

impl InUse {
    /// Keeps the object for as long as its cache.
    pub fn make_permanent(self) {
        self.0.iter().for_each(|is_permanent| is_permanent.store(true, Ordering::Relaxed));
    }
}

/// Objects `O` by key `K`. It keeps `CAPACITY` before it looks for idle ones to evict.
pub(crate) struct ObjectCache<K, O, const CAPACITY: usize> {
    entries: Vec<(K, O, Arc<IsPermanent>)>,
    index: HashMap<K, usize>,
    next_sweep: usize,
}

impl<K, O, const CAPACITY: usize> Default for ObjectCache<K, O, CAPACITY> {
    fn default() -> Self {
        Self { entries: Vec::new(), index: HashMap::new(), next_sweep: CAPACITY }
    }
}

impl<K: Copy + Eq + Hash, O, const CAPACITY: usize> ObjectCache<K, O, CAPACITY> {
    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<(&O, InUse)> {
        let (_, object, users) = match self.entries.len() {
            ..=FASTER_TO_SCAN => self.entries.iter().find(|(other, ..)| other == key)?,
            _ => &self.entries[*self.index.get(key)?],
        };
        Some((object, InUse((!users.load(Ordering::Relaxed)).then(|| users.clone()))))
    }

    pub fn insert(&mut self, key: K, object: O) -> InUse {
        let users = Arc::<IsPermanent>::default();
        self.index.insert(key, self.entries.len());
        self.entries.push((key, object, users.clone()));
        InUse(Some(users))
    }

    /// Whether it is time to [`sweep`](Self::sweep).
    pub fn is_full(&self) -> bool {
        self.entries.len() >= self.next_sweep
    }

    /// Removes the objects that no view holds. Queued kernels may still be using them.
    pub fn sweep(&mut self) -> Vec<O> {
        self.extract(|_, users| Arc::get_mut(users).is_some_and(|is_permanent| !*is_permanent.get_mut()))
    }

    /// Removes objects whoever holds them, because their memory is ending.
    pub fn remove_if(&mut self, is_chosen: impl Fn(&K) -> bool) -> Vec<O> {
        self.extract(|key, _| is_chosen(key))
    }

    fn extract(&mut self, is_chosen: impl Fn(&K, &mut Arc<IsPermanent>) -> bool) -> Vec<O> {
        let chosen = self.entries.extract_if(.., |(key, _, users)| is_chosen(key, users));
        let chosen: Vec<_> = chosen.map(|(_, object, _)| object).collect();
        if !chosen.is_empty() {
            self.index = self.entries.iter().enumerate().map(|(index, (key, ..))| (*key, index)).collect();
        }
        // Doubling keeps the cost linear when many views stay alive.
        self.next_sweep = CAPACITY.max(2 * self.entries.len());
        chosen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn idle_objects_are_bounded_and_held_ones_stay() {
        const CAPACITY: usize = 64;
        let mut cache = ObjectCache::<_, _, CAPACITY>::default();
        let _held = cache.insert(0, 0);
        cache.insert(-1, -1).make_permanent();
        let mut evicted = Vec::new();
        for key in 1..1000 {
            if cache.is_full() {
                evicted.extend(cache.sweep());
            }
            cache.insert(key, key);
            assert!(cache.entries.len() <= CAPACITY);
            assert_eq!(cache.get(&0).map(|(&object, _)| object), Some(0));
            assert_eq!(cache.get(&-1).map(|(&object, _)| object), Some(-1));
        }
        assert_eq!(evicted.len() + cache.entries.len(), 1001);
        assert!(evicted.iter().all(|key| cache.get(key).is_none()));
    }
}
