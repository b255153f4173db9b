//! Where those who cancel games wait in front of the public queue, while their address has a
//! backoff.

use std::{collections::BTreeMap, time::Duration};

use tokio::time::Instant;

use super::candidate::Candidate;
use crate::{
    protocol::PlayerId,
    server::addresses::{AddressBook, FIRST_WAIT},
};

/// When a candidate is next looked at. Those who are due together keep their order of arrival.
type Ticket = (Instant, Instant, PlayerId);

pub struct PenaltyQueue {
    addresses: AddressBook,
    queue: BTreeMap<Ticket, Candidate>,
    tickets: BTreeMap<PlayerId, Ticket>,
}

/// What is due for someone in the queue.
pub enum Due {
    Released(Candidate),
    /// The first wait is over, and meeting another address takes at least this much more. This
    /// comes once.
    Delayed(Candidate, Duration),
}

impl PenaltyQueue {
    pub fn new(addresses: AddressBook) -> PenaltyQueue {
        PenaltyQueue { addresses, queue: BTreeMap::new(), tickets: BTreeMap::new() }
    }

    /// Holds `candidate` if they have to wait for the public queue, and says whether it did.
    pub fn hold(&mut self, candidate: Candidate, now: Instant) -> bool {
        // A player whose opponent cancelled keeps their place. But an address in debt could gather
        // such players, by cancelling games among its own connections.
        let keeps_place = candidate.cancelled_by.is_some_and(|by| {
            by != candidate.address
                || self.addresses.with_backoff(by, |it| it.is_in_debt(now)) != Some(true)
        });
        let must_wait = !keeps_place && self.wait_until(&candidate, now).is_some();
        if must_wait {
            self.enqueue(candidate, candidate.arrived + FIRST_WAIT);
        }
        must_wait
    }

    pub fn leave(&mut self, id: PlayerId) {
        let held = self.tickets.remove(&id).and_then(|it| self.queue.remove(&it));
        if let Some(candidate) = held {
            self.addresses.with_backoff(candidate.address, |it| it.gave_up(candidate.arrived));
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.queue.first_key_value().map(|(&(due, ..), _)| due)
    }

    /// The next thing that is due. A wait may have grown since it began.
    pub fn tick(&mut self, now: Instant) -> Option<Due> {
        loop {
            let ((due, ..), candidate) =
                self.queue.first_entry().filter(|it| it.key().0 <= now)?.remove_entry();
            self.tickets.remove(&candidate.id);
            let Some(later) = self.wait_until(&candidate, now) else {
                self.addresses.with_backoff(candidate.address, |it| it.delay_next_entry(now));
                return Some(Due::Released(candidate));
            };
            self.enqueue(candidate, later);
            if due == candidate.arrived + FIRST_WAIT {
                return Some(Due::Delayed(candidate, later - now));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty() && self.tickets.is_empty()
    }

    fn wait_until(&self, candidate: &Candidate, now: Instant) -> Option<Instant> {
        self.addresses
            .with_backoff(candidate.address, |it| it.wait_until(candidate.arrived, now))?
    }

    fn enqueue(&mut self, candidate: Candidate, due: Instant) {
        let ticket = (due, candidate.arrived, candidate.id);
        self.queue.insert(ticket, candidate);
        self.tickets.insert(candidate.id, ticket);
    }
}
