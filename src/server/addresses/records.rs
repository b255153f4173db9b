//! The map of address records, with its one bound on memory.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use tokio::{sync::Notify, time::Instant};

use super::{backoff::Backoff, resource::Counts};
use crate::{net::ClientAddress, scheduler::SharedBudget};

/// How many addresses that hold no lease are remembered. The others are bounded by the limits on
/// what they hold, and are never evicted.
pub const MAX_INACTIVE: usize = 4096;

/// What is known about one address.
#[derive(Default)]
pub struct Record {
    /// The address's connections, kept rooms and recent chat.
    pub leases: Counts,
    pub reads: Arc<SharedBudget>,
    pub link_check: Option<Arc<Notify>>,
    /// Set once the address has spoiled a game.
    pub backoff: Option<Backoff>,
}

#[derive(Default)]
pub struct Records {
    by_address: HashMap<ClientAddress, Record>,
    /// The records with no lease, in the order of eviction: the first to expire goes first.
    inactive: BTreeSet<(Instant, ClientAddress)>,
}

impl Records {
    /// Runs `work` on the record of `address`, or on a blank one. It is kept if it has anything in
    /// it.
    pub fn update<T>(&mut self, address: ClientAddress, work: impl FnOnce(&mut Record) -> T) -> T {
        let record = self.by_address.entry(address).or_default();
        if let Some(expiry) = record.backoff.as_ref().map(Backoff::expiry) {
            self.inactive.remove(&(expiry, address));
        }
        let result = work(record);
        match (record.leases.is_empty(), record.backoff.as_ref().map(Backoff::expiry)) {
            (false, _) => {}
            (true, None) => _ = self.by_address.remove(&address),
            (true, Some(expiry)) => _ = self.inactive.insert((expiry, address)),
        }
        if self.inactive.len() > MAX_INACTIVE
            && let Some((_, evicted)) = self.inactive.pop_first()
        {
            self.by_address.remove(&evicted);
        }
        result
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.by_address.len()
    }
}
