//! How a table's room comes to outlast it: in the lobby's memory, and in the store.

use super::Seat;
use crate::{
    game::{ByMark, Mark},
    net::Player,
    protocol::{Keeping, Key, Limit},
    server::{
        addresses::{AddressBook, Resource},
        room::Room,
        store::Store,
    },
};

/// A table's handle to the store. It has none if there is no store, or the room has no name.
pub struct Keeper(Option<Store>);

impl From<Option<Store>> for Keeper {
    fn from(store: Option<Store>) -> Keeper {
        Keeper(store)
    }
}

impl Keeper {
    pub fn store(&self) -> Option<&Store> {
        self.0.as_ref()
    }

    /// Gives the room to the store, which notes it if it has changed.
    pub fn save(&self, room: &mut Room, seats: &ByMark<Seat>) {
        if let Some(store) = self.store() {
            store.save(room, seats.x.player().or(seats.o.player()).is_some());
        }
    }

    /// What a player can count on, if they leave the room now.
    pub fn keeping(&self, room: &Room) -> Keeping {
        match self.store() {
            _ if !room.is_kept() => Keeping::WhileConnected,
            None => Keeping::UntilRestart,
            Some(store) if store.is_failing() => Keeping::Unsaved,
            Some(_) => Keeping::Saved,
        }
    }
}

/// The `key` to the seat of `mark`, unless `player` gets back there with their account.
pub fn key_to_show(player: &Player, room: &Room, mark: Mark, key: Key) -> Option<Key> {
    let account = player.session.profile.account();
    (account.is_none() || account != room.account_at(mark)).then_some(key)
}

/// Has `room` kept once it is empty, if the limits allow the address of `player` one more.
pub fn keep(room: &mut Room, player: &Player, addresses: &AddressBook) {
    if room.retention.lease.is_none() {
        match addresses.lease(player.permit.address(), Resource::Room) {
            Ok(lease) => room.retention.lease = Some(lease),
            Err(_) => player.permit.limit_exceeded(Limit::Rooms),
        }
    }
}
