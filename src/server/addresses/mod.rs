//! What each client address holds, and the limits on that.

mod hash;
mod resource;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use tokio::sync::Notify;

use self::resource::{Counts, Quotas};
pub use self::{
    hash::AddressHash,
    resource::{Conversation, Exhausted, Resource},
};
use super::config::Config;
use crate::{lock::lock, net::ClientAddress, scheduler::SharedBudget};

/// A handle to the server's one record for each address.
#[derive(Clone)]
pub struct AddressBook(Arc<Book>);

struct Book {
    quotas: Quotas,
    /// See [`Config::addresses_are_shared`].
    are_shared: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// What all addresses together hold.
    totals: Counts,
    records: Records,
    /// How many rooms from the store count against the addresses with each hash.
    restored_rooms: HashMap<AddressHash, usize>,
}

/// The record of each address that holds a lease. The limits on leases therefore bound this map.
#[derive(Default)]
struct Records(HashMap<ClientAddress, Record>);

#[derive(Default)]
struct Record {
    /// The address's connections, kept rooms and recent chat.
    leases: Counts,
    reads: Arc<SharedBudget>,
    link_check: Option<Arc<Notify>>,
}

impl Records {
    /// Runs `work` on the record of `address`, or on a blank one.
    fn update<T>(&mut self, address: ClientAddress, work: impl FnOnce(&mut Record) -> T) -> T {
        let record = self.0.entry(address).or_default();
        let result = work(record);
        if record.leases.is_empty() {
            self.0.remove(&address);
        }
        result
    }
}

/// One unit of a resource, which counts against an address until this is dropped. So no way out of
/// a task can leak one.
pub struct Lease {
    book: AddressBook,
    holder: Holder,
    resource: Resource,
}

#[derive(Clone, Copy)]
enum Holder {
    Address(ClientAddress),
    /// The address that opened a stored room. A room from version 1 of the store has no hash.
    Restored(Option<AddressHash>),
}

impl AddressBook {
    pub fn new(config: &Config) -> AddressBook {
        let (quotas, are_shared) = (Quotas::of(config), config.addresses_are_shared());
        AddressBook(Arc::new(Book { quotas, are_shared, state: Mutex::default() }))
    }

    pub fn lease(&self, address: ClientAddress, resource: Resource) -> Result<Lease, Exhausted> {
        let State { totals, records, restored_rooms } = &mut *lock(&self.0.state);
        let restored = match resource {
            Resource::Room => restored_rooms.get(&AddressHash::of(address)).copied().unwrap_or(0),
            _ => 0,
        };
        records.update(address, |record| {
            let own = record.leases.get(resource) + restored;
            self.0.quotas.check(resource, totals.get(resource), own)?;
            record.leases.add(resource);
            Ok(())
        })?;
        totals.add(resource);
        Ok(Lease { book: self.clone(), holder: Holder::Address(address), resource })
    }

    /// Counts a room from the store. It is kept even past the limits.
    pub fn lease_restored_room(&self, hash: Option<AddressHash>) -> Lease {
        let State { totals, restored_rooms, .. } = &mut *lock(&self.0.state);
        totals.add(Resource::Room);
        if let Some(hash) = hash {
            *restored_rooms.entry(hash).or_default() += 1;
        }
        Lease { book: self.clone(), holder: Holder::Restored(hash), resource: Resource::Room }
    }

    /// The budget for reading that a connection has in common with the others of its address, if
    /// it has none of its own.
    pub fn read_budget(&self, address: ClientAddress) -> Option<Arc<SharedBudget>> {
        let shared = || lock(&self.0.state).records.update(address, |record| record.reads.clone());
        (!self.0.are_shared).then(shared)
    }

    /// The signal for the connections of `address` to test their links.
    pub fn link_check(&self, address: ClientAddress) -> Arc<Notify> {
        lock(&self.0.state)
            .records
            .update(address, |it| it.link_check.get_or_insert_default().clone())
    }
}

impl Lease {
    pub fn address_hash(&self) -> Option<AddressHash> {
        match self.holder {
            Holder::Address(address) => Some(AddressHash::of(address)),
            Holder::Restored(hash) => hash,
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let State { totals, records, restored_rooms } = &mut *lock(&self.book.0.state);
        totals.remove(self.resource);
        match self.holder {
            Holder::Address(address) => {
                records.update(address, |record| record.leases.remove(self.resource));
            }
            Holder::Restored(Some(hash)) => {
                _ = restored_rooms.entry(hash).and_modify(|it| *it -= 1)
            }
            Holder::Restored(None) => {}
        }
    }
}

#[cfg(test)]
mod tests;
