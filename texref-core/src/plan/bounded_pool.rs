//! Who gets the pinned memory of staged copies.

use std::mem;

pub(crate) enum Offer<Crew> {
    Idle(Crew),
    /// The caller is to make a crew.
    Vacancy,
    /// The copy goes direct.
    Nothing,
}

/// The crews of one context.
pub(crate) struct Roster<Crew> {
    idle: Vec<Crew>,
    /// Idle, at work or being made.
    count: usize,
}

impl<Crew> Default for Roster<Crew> {
    fn default() -> Self {
        Self { idle: Vec::new(), count: 0 }
    }
}

impl<Crew> Roster<Crew> {
    /// Any offer but `Nothing` is answered with [`give_back`](Self::give_back).
    pub fn take(&mut self, max_crews: usize) -> Offer<Crew> {
        if let Some(crew) = self.idle.pop() {
            return Offer::Idle(crew);
        }
        if self.count == max_crews {
            return Offer::Nothing;
        }
        self.count += 1;
        Offer::Vacancy
    }

    /// `None` if the crew could not be made.
    pub fn give_back(&mut self, crew: Option<Crew>) {
        match crew {
            Some(crew) => self.idle.push(crew),
            None => self.count -= 1,
        }
    }

    /// Removes the idle crews.
    pub fn dismiss(&mut self) -> Vec<Crew> {
        self.count -= self.idle.len();
        mem::take(&mut self.idle)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_goes_direct_while_every_crew_is_busy() {
        let mut roster = Roster::default();
        (0..2).for_each(|_| assert!(matches!(roster.take(2), Offer::Vacancy)));
        assert!(matches!(roster.take(2), Offer::Nothing));
        roster.give_back(Some(()));
        assert_eq!(roster.dismiss().len(), 1);
        assert!(matches!(roster.take(2), Offer::Vacancy));
        assert!(matches!(roster.take(2), Offer::Nothing));
    }

    #[test]
    fn a_failed_pin_is_tried_again_by_the_next_copy() {
        let mut roster = Roster::<()>::default();
        assert!(matches!(roster.take(1), Offer::Vacancy));
        roster.give_back(None);
        assert!(matches!(roster.take(1), Offer::Vacancy));
    }
}
