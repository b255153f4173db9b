//! The addresses that have lately cancelled public games.

use std::{collections::HashMap, time::Duration};

use tokio::time::Instant;

use crate::net::ClientAddress;

/// An address is forgotten this long after its last cancellation.
const MEMORY: Duration = Duration::from_secs(5 * 60);
/// An accident cancels a game or two. An address that has cancelled this many is persistent.
const PERSISTENT: u8 = 5;
/// At this many addresses, all are forgotten. That costs a waiting player a few games.
const MAX_ADDRESSES: usize = 4096;

#[derive(Default)]
pub struct Cancellations(HashMap<ClientAddress, Record>);

struct Record {
    latest: Instant,
    /// How many of the games were with another address.
    of_others: u8,
}

impl Cancellations {
    pub fn add(&mut self, by: ClientAddress, is_of_another: bool, now: Instant) {
        if self.0.len() == MAX_ADDRESSES {
            self.0.clear();
        }
        let before = self.recent(by, now).map_or(0, |it| it.of_others);
        self.0.insert(
            by,
            Record { latest: now, of_others: before.saturating_add(is_of_another.into()) },
        );
    }

    pub fn has_recent(&self, address: ClientAddress, now: Instant) -> bool {
        self.recent(address, now).is_some()
    }

    pub fn is_persistent(&self, address: ClientAddress, now: Instant) -> bool {
        self.recent(address, now).is_some_and(|it| it.of_others >= PERSISTENT)
    }

    fn recent(&self, address: ClientAddress, now: Instant) -> Option<&Record> {
        self.0.get(&address).filter(|it| now < it.latest + MEMORY)
    }
}

#[cfg(test)]
mod tests {
    use std::net::{IpAddr, Ipv4Addr};

    use super::*;

    #[test]
    fn a_crowd_of_addresses_takes_bounded_memory() {
        let (mut all, now) = (Cancellations::default(), Instant::now());
        for number in 0..3 * MAX_ADDRESSES as u32 {
            let address = IpAddr::from(Ipv4Addr::from_bits(number)).into();
            all.add(address, true, now);
            assert!(all.has_recent(address, now) && all.0.len() <= MAX_ADDRESSES);
        }
    }
}
