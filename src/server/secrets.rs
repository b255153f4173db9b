//! Made-up room names, and the keys to seats.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use super::directory::RoomId;
use crate::{
    lock::lock,
    protocol::{Key, Passphrase, PlayerId, Refusal, RoomName},
};

/// A secret is all that keeps strangers out, so it comes from the system's generator. A system
/// without one cannot start the server.
fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the generator worked at the start");
    bytes
}

pub fn random_room_name() -> RoomName {
    Passphrase::from_random(random()).into()
}

pub fn random_key() -> Key {
    Key::from_random(random())
}

/// Where a key leads.
#[derive(Clone, Copy)]
pub enum KeyTarget {
    /// This browser, which waits in the public queue.
    Queue(PlayerId),
    Room(RoomId),
}

impl KeyTarget {
    pub fn room(self) -> Option<RoomId> {
        let KeyTarget::Room(id) = self else { return None };
        Some(id)
    }
}

/// The target of each key that works. All tasks share the map, so a table can refuse a wrong key
/// before the player has left their game for it.
#[derive(Clone, Default)]
pub struct Keys(Arc<Mutex<HashMap<Key, KeyTarget>>>);

/// A key that works until this is dropped.
pub struct IssuedKey {
    key: Key,
    keys: Keys,
}

impl Keys {
    pub fn issue(&self, target: KeyTarget) -> IssuedKey {
        self.restore(random_key(), target)
    }

    /// Makes a key work that an earlier server has issued.
    pub fn restore(&self, key: Key, target: KeyTarget) -> IssuedKey {
        let issued = IssuedKey { key, keys: self.clone() };
        issued.retarget(target);
        issued
    }

    pub fn find(&self, key: Key) -> Result<KeyTarget, Refusal> {
        lock(&self.0).get(&key).copied().ok_or(Refusal::WrongKey)
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        lock(&self.0).is_empty()
    }
}

impl IssuedKey {
    pub fn key(&self) -> Key {
        self.key
    }

    pub fn retarget(&self, target: KeyTarget) {
        lock(&self.keys.0).insert(self.key, target);
    }
}

impl Drop for IssuedKey {
    fn drop(&mut self) {
        lock(&self.keys.0).remove(&self.key);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn names_do_not_repeat() {
        assert_eq!((0..20).map(|_| random_room_name()).collect::<HashSet<_>>().len(), 20);
    }
}
