//! What the lobby keeps for those who wait, besides their spot in the matchmaking.

use std::collections::HashMap;

use crate::{
    net::ClientAddress,
    protocol::{Passphrase, PlayerId},
    server::secrets::{IssuedKey, KeyTarget},
};

#[derive(Default)]
pub struct Places {
    /// The keys of those who wait in a room.
    keys: HashMap<PlayerId, IssuedKey>,
    /// Those who get no game until they have read their output, and who cancelled their last one.
    held_back: HashMap<PlayerId, ClientAddress>,
}

impl Places {
    pub fn keep_key(&mut self, id: PlayerId, key: IssuedKey) {
        key.retarget(KeyTarget::Waiter(id));
        self.keys.insert(id, key);
    }

    pub fn key_of(&self, id: PlayerId) -> Option<Passphrase> {
        self.keys.get(&id).map(|issued| issued.key)
    }

    pub fn take_key(&mut self, id: PlayerId) -> Option<IssuedKey> {
        self.keys.remove(&id)
    }

    pub fn hold_back(&mut self, id: PlayerId, cancelled_by: ClientAddress) {
        self.held_back.insert(id, cancelled_by);
    }

    /// If `id` was held back, returns who had cancelled their game.
    pub fn resume(&mut self, id: PlayerId) -> Option<ClientAddress> {
        self.held_back.remove(&id)
    }

    pub fn leave(&mut self, id: PlayerId) {
        self.keys.remove(&id);
        self.held_back.remove(&id);
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.held_back.is_empty()
    }
}
