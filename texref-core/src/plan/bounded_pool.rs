//! Lends out things that are costly to make, of which there may be only so many.

use std::mem;

pub(crate) enum Offer<T> {
    Idle(T),
    /// The caller is to make one.
    Vacancy,
    AllBusy,
}

pub(crate) struct BoundedPool<T> {
    idle: Vec<T>,
    /// Idle, lent or being made.
    count: usize,
}

impl<T> Default for BoundedPool<T> {
    fn default() -> Self {
        Self { idle: Vec::new(), count: 0 }
    }
}

impl<T> BoundedPool<T> {
    /// Any offer but `AllBusy` is answered with [`give_back`](Self::give_back).
    pub fn take(&mut self, limit: usize) -> Offer<T> {
        match self.idle.pop() {
            Some(idle) => Offer::Idle(idle),
            None if self.count == limit => Offer::AllBusy,
            None => {
                self.count += 1;
                Offer::Vacancy
            }
        }
    }

    /// `None` if it could not be made.
    pub fn give_back(&mut self, lent: Option<T>) {
        match lent {
            Some(lent) => self.idle.push(lent),
            None => self.count -= 1,
        }
    }

    pub fn take_idle(&mut self) -> Vec<T> {
        self.count -= self.idle.len();
        mem::take(&mut self.idle)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_more_than_the_limit_are_out_at_once() {
        let mut pool = BoundedPool::default();
        (0..2).for_each(|_| assert!(matches!(pool.take(2), Offer::Vacancy)));
        assert!(matches!(pool.take(2), Offer::AllBusy));
        pool.give_back(Some(()));
        assert_eq!(pool.take_idle().len(), 1);
        assert!(matches!(pool.take(2), Offer::Vacancy));
        assert!(matches!(pool.take(2), Offer::AllBusy));
    }

    #[test]
    fn one_that_could_not_be_made_leaves_its_vacancy() {
        let mut pool = BoundedPool::<()>::default();
        assert!(matches!(pool.take(1), Offer::Vacancy));
        pool.give_back(None);
        assert!(matches!(pool.take(1), Offer::Vacancy));
    }
}
