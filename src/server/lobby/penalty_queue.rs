//! Where those who cancel games wait in front of the public queue, while their address has a
//! backoff.

use std::{collections::BTreeMap, time::Duration};

use tokio::time::Instant;

use super::seeker::Seeker;
use crate::{
    protocol::PlayerId,
    server::addresses::{AddressBook, FIRST_WAIT},
};

/// When a seeker is next looked at. Those who are due together keep their order of arrival.
type Ticket = (Instant, Instant, PlayerId);

pub struct PenaltyQueue {
    addresses: AddressBook,
    queue: BTreeMap<Ticket, Seeker>,
    tickets: BTreeMap<PlayerId, Ticket>,
}

/// What is due for someone in the queue.
pub enum Due {
    Released(Seeker),
    /// The first wait is over, and meeting another address takes at least this much more. This
    /// comes once.
    Delayed(Seeker, Duration),
}

impl PenaltyQueue {
    pub fn new(addresses: AddressBook) -> PenaltyQueue {
        PenaltyQueue { addresses, queue: BTreeMap::new(), tickets: BTreeMap::new() }
    }

    /// Holds `seeker` if they have to wait for the public queue, and says whether it did.
    pub fn hold(&mut self, seeker: Seeker, now: Instant) -> bool {
        // A player whose opponent cancelled keeps their place. But an address in debt could gather
        // such players, by cancelling games among its own connections.
        let keeps_place = seeker.cancelled_by.is_some_and(|by| {
            by != seeker.address
                || self.addresses.with_backoff(by, |it| it.is_in_debt(now)) != Some(true)
        });
        let must_wait = !keeps_place && self.wait_until(&seeker, now).is_some();
        if must_wait {
            self.enqueue(seeker, seeker.arrived + FIRST_WAIT);
        }
        must_wait
    }

    pub fn leave(&mut self, id: PlayerId) {
        let held = self.tickets.remove(&id).and_then(|it| self.queue.remove(&it));
        if let Some(seeker) = held {
            self.addresses.with_backoff(seeker.address, |it| it.gave_up(seeker.arrived));
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.queue.first_key_value().map(|(&(due, ..), _)| due)
    }

    /// The next thing that is due. A wait may have grown since it began.
    pub fn tick(&mut self, now: Instant) -> Option<Due> {
        loop {
            let ((due, ..), seeker) =
                self.queue.first_entry().filter(|it| it.key().0 <= now)?.remove_entry();
            self.tickets.remove(&seeker.id);
            let Some(later) = self.wait_until(&seeker, now) else {
                self.addresses.with_backoff(seeker.address, |it| it.delay_next_entry(now));
                return Some(Due::Released(seeker));
            };
            self.enqueue(seeker, later);
            if due == seeker.arrived + FIRST_WAIT {
                return Some(Due::Delayed(seeker, later - now));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty() && self.tickets.is_empty()
    }

    fn wait_until(&self, seeker: &Seeker, now: Instant) -> Option<Instant> {
        self.addresses.with_backoff(seeker.address, |it| it.wait_until(seeker.arrived, now))?
    }

    fn enqueue(&mut self, seeker: Seeker, due: Instant) {
        let ticket = (due, seeker.arrived, seeker.id);
        self.queue.insert(ticket, seeker);
        self.tickets.insert(seeker.id, ticket);
    }
}
