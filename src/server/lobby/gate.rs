//! The line in front of the public queue, for those whom the [`Backoff`] makes wait.

use std::{collections::BTreeMap, time::Duration};

use tokio::time::Instant;

use super::{
    IdMap,
    backoff::{Backoff, FIRST_WAIT},
    candidate::Candidate,
};
use crate::{net::ClientAddress, protocol::PlayerId};

/// When a candidate is next looked at. Those who are due together keep their order of arrival.
type Ticket = (Instant, Instant, PlayerId);

pub struct Gate {
    backoff: Backoff,
    line: BTreeMap<Ticket, Candidate>,
    tickets: IdMap<PlayerId, Ticket>,
}

/// What has become of someone at the gate.
pub enum News {
    Released(Candidate),
    /// The first wait is over, and at least this much more is to come. It is said once.
    Delayed(PlayerId, Duration),
}

impl Gate {
    pub fn new(backoff: Backoff) -> Gate {
        Gate { backoff, line: BTreeMap::new(), tickets: IdMap::default() }
    }

    pub fn spoiled(&mut self, by: ClientAddress, victim: ClientAddress, now: Instant) {
        self.backoff.spoiled(by, victim, now);
    }

    /// Puts `candidate` in the line if they have to wait, and says whether it did.
    pub fn hold(&mut self, candidate: Candidate, now: Instant) -> bool {
        // Whoever was cancelled on keeps their place. But an address in debt could stock up on
        // such players, by cancelling games among its own connections.
        let keeps_place = candidate.cancelled_by.is_some_and(|by| {
            by != candidate.origin || !self.backoff.is_in_debt(candidate.origin, now)
        });
        let must_wait = !keeps_place && self.wait_until(&candidate, now).is_some();
        if must_wait {
            self.line_up(candidate, candidate.arrived + FIRST_WAIT);
        }
        must_wait
    }

    pub fn leave(&mut self, id: PlayerId) {
        if let Some(candidate) = self.tickets.remove(&id).and_then(|it| self.line.remove(&it)) {
            self.backoff.gave_up(candidate.origin, candidate.arrived);
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.line.first_key_value().map(|(&(due, ..), _)| due)
    }

    /// The next thing that is due. A wait may have grown since it began.
    pub fn tick(&mut self, now: Instant) -> Option<News> {
        loop {
            let ((due, ..), candidate) =
                self.line.first_entry().filter(|it| it.key().0 <= now)?.remove_entry();
            let Some(later) = self.wait_until(&candidate, now) else {
                self.tickets.remove(&candidate.id);
                self.backoff.entered(candidate.origin, now);
                return Some(News::Released(candidate));
            };
            self.line_up(candidate, later);
            if due == candidate.arrived + FIRST_WAIT {
                return Some(News::Delayed(candidate.id, later - now));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.line.is_empty() && self.tickets.is_empty()
    }

    fn wait_until(&self, candidate: &Candidate, now: Instant) -> Option<Instant> {
        self.backoff.wait_until(candidate.origin, candidate.arrived, now)
    }

    fn line_up(&mut self, candidate: Candidate, due: Instant) {
        let ticket = (due, candidate.arrived, candidate.id);
        self.line.insert(ticket, candidate);
        self.tickets.insert(candidate.id, ticket);
    }
}
