//! Keeps things that are costly to destroy for a later user, up to a number of bytes.

use std::collections::VecDeque;

/// Looking through this many costs far less than the driver's allocation.
const MAX_ITEMS: usize = 1024;

/// Items, each with its bytes, from the oldest on.
pub(crate) struct IdleList<T> {
    items: VecDeque<(T, usize)>,
    bytes: usize,
}

impl<T> Default for IdleList<T> {
    fn default() -> Self {
        Self { items: VecDeque::new(), bytes: 0 }
    }
}

impl<T> IdleList<T> {
    /// The newest item that `fits`.
    pub fn take(&mut self, fits: impl Fn(&T) -> bool) -> Option<T> {
        let (item, bytes) = self.items.remove(self.items.iter().rposition(|(item, _)| fits(item))?)?;
        self.bytes -= bytes;
        Some(item)
    }

    /// Returns what is to be destroyed. A full list gives up its older half, so that few calls return anything.
    pub fn put(&mut self, item: T, bytes: usize, limit: usize) -> Vec<T> {
        if bytes > limit {
            return vec![item];
        }
        let is_full = self.bytes + bytes > limit || self.items.len() == MAX_ITEMS;
        let evicted =
            if is_full { self.evict((limit - bytes).min(limit / 2), MAX_ITEMS / 2) } else { Vec::new() };
        self.items.push_back((item, bytes));
        self.bytes += bytes;
        evicted
    }

    /// Returns the oldest items, until the rest are within `limit`.
    pub fn shrink_to(&mut self, limit: usize) -> Vec<T> {
        self.evict(limit, MAX_ITEMS)
    }

    fn evict(&mut self, max_bytes: usize, max_items: usize) -> Vec<T> {
        let mut evicted = Vec::new();
        while (self.bytes > max_bytes || self.items.len() > max_items)
            && let Some((item, bytes)) = self.items.pop_front()
        {
            self.bytes -= bytes;
            evicted.push(item);
        }
        evicted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stays_within_its_limits_and_loses_nothing() {
        for (limit, largest) in [(0, 10), (1000, 1500), (1000, 20), (usize::MAX / 2, 20)] {
            let (mut list, mut gone, mut evictions) = (IdleList::default(), Vec::new(), 0);
            for number in 0..5000 {
                let bytes = fastrand::usize(1..=largest);
                let evicted = list.put((number, bytes), bytes, limit);
                evictions += usize::from(!evicted.is_empty());
                gone.extend(evicted);
                gone.extend(list.take(|(number, _)| number % 7 == 0));
                assert!(list.items.iter().map(|((_, bytes), _)| bytes).sum::<usize>() <= limit);
                assert!(list.items.len() <= MAX_ITEMS);
            }
            assert!(largest > limit || evictions < 200, "{evictions} of the calls evicted");
            gone.extend(list.shrink_to(0));
            gone.sort_unstable();
            assert!(gone.into_iter().map(|(number, _)| number).eq(0..5000));
        }
    }
}
