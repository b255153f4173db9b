//! The things that clients hold, with a limit for each address and another for all together.

use std::collections::BTreeMap;

use crate::{
    protocol::{CHAT_LINES, PlayerId},
    server::{config::Config, directory::RoomId},
};

/// Twice the limit for one player, since two friends may share an address.
const CHAT_LINES_PER_ADDRESS: usize = 2 * CHAT_LINES;
/// It takes this many addresses to use up the rooms that are kept.
const ROOM_SHARES: usize = 20;

#[derive(Clone, Copy)]
pub enum Resource {
    Connection,
    /// A room that is kept while nobody is connected.
    Room,
    /// A recent line of chat. The limit of a session is not enough, since a client could reconnect
    /// to renew it, or open many connections.
    ChatLine(Conversation),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conversation {
    Players(RoomId),
    /// An audience, which is identified by its first spectator.
    Spectators(PlayerId),
}

/// Which of a resource's two limits has been reached.
#[derive(Debug, PartialEq)]
pub enum Exhausted {
    Total,
    PerAddress,
}

/// How much of each resource is held.
#[derive(Default)]
pub struct Counts {
    connections: usize,
    rooms: usize,
    chat_lines: BTreeMap<Conversation, usize>,
}

impl Counts {
    pub fn add(&mut self, resource: Resource) {
        self.set(resource, self.get(resource) + 1);
    }

    pub fn remove(&mut self, resource: Resource) {
        self.set(resource, self.get(resource) - 1);
    }

    pub fn is_empty(&self) -> bool {
        self.connections == 0 && self.rooms == 0 && self.chat_lines.is_empty()
    }

    pub fn get(&self, resource: Resource) -> usize {
        match resource {
            Resource::Connection => self.connections,
            Resource::Room => self.rooms,
            Resource::ChatLine(within) => self.chat_lines.get(&within).copied().unwrap_or(0),
        }
    }

    fn set(&mut self, resource: Resource, count: usize) {
        match resource {
            Resource::Connection => self.connections = count,
            Resource::Room => self.rooms = count,
            Resource::ChatLine(within) if count == 0 => _ = self.chat_lines.remove(&within),
            Resource::ChatLine(within) => _ = self.chat_lines.insert(within, count),
        }
    }
}

pub struct Quotas {
    max_connections: usize,
    max_per_ip: usize,
    max_rooms: usize,
    rooms_per_address: usize,
}

impl Quotas {
    pub fn of(config: &Config) -> Quotas {
        let limits = [config.max_connections, config.max_per_ip, config.max_rooms];
        let [max_connections, max_per_ip, max_rooms] = limits.map(|it| it.unwrap_or(usize::MAX));
        let shares = if config.addresses_are_shared() { 1 } else { ROOM_SHARES };
        let rooms_per_address = (max_rooms / shares).max(1);
        Quotas { max_connections, max_per_ip, max_rooms, rooms_per_address }
    }

    /// Whether an address that holds `own` may have one more, while all together hold `all`.
    pub fn check(&self, resource: Resource, all: usize, own: usize) -> Result<(), Exhausted> {
        // No address gets more than half of the chat, so none can shut the others out.
        let (total, per_address) = match resource {
            Resource::Connection => (self.max_connections, self.max_per_ip),
            Resource::Room => (self.max_rooms, self.rooms_per_address),
            Resource::ChatLine(_) => (2 * CHAT_LINES_PER_ADDRESS, CHAT_LINES_PER_ADDRESS),
        };
        if all >= total {
            Err(Exhausted::Total)
        } else if own >= per_address {
            Err(Exhausted::PerAddress)
        } else {
            Ok(())
        }
    }
}
