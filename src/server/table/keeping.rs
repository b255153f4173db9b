//! How a table's room comes to outlast it: in the lobby's memory, and in the store.

use super::Seat;
use crate::{
    game::ByMark,
    net::Player,
    protocol::{Keeping, Limit},
    server::{
        addresses::{AddressBook, Resource},
        room::Room,
        store::Store,
    },
};

/// A table's handle to the store. It has none if there is no store, or the room has no name.
pub struct Keeper(Option<Box<Store>>);

impl From<Option<Store>> for Keeper {
    fn from(store: Option<Store>) -> Keeper {
        Keeper(store.map(Box::new))
    }
}

impl Keeper {
    pub fn store(&self) -> Option<&Store> {
        self.0.as_deref()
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

/// Has `room` kept once it is empty, if the limits allow the address of `player` one more.
pub fn keep(room: &mut Room, player: &Player, addresses: &AddressBook) {
    if room.retention.lease.is_none() {
        match addresses.lease(player.permit.address(), Resource::Room) {
            Ok(lease) => room.retention.lease = Some(lease),
            Err(_) => player.permit.limit_exceeded(Limit::Rooms),
        }
    }
}
