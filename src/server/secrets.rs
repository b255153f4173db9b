//! Made-up room names, and the keys to seats.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use super::directory::TableId;
use crate::{
    lock::lock,
    protocol::{Passphrase, PlayerId, Refusal, RoomName},
};

/// A secret is all that keeps strangers out, so it comes from the system's generator.
fn random_passphrase() -> Option<Passphrase> {
    getrandom::u64().ok().map(Passphrase::from_random)
}

pub fn random_room_name() -> Result<RoomName, Refusal> {
    RoomName::parse(&random_passphrase().ok_or(Refusal::NoRandomness)?.to_string())
}

/// Where a key leads.
#[derive(Clone, Copy)]
pub enum KeyTarget {
    /// The place of this player, who waits in a room.
    Waiter(PlayerId),
    Table(TableId),
}

/// The target of each key that works. The map is shared, so that a wrong key is refused on the
/// spot, and before any game is cancelled for it.
#[derive(Clone, Default)]
pub struct Keys(Arc<Mutex<HashMap<Passphrase, KeyTarget>>>);

/// A key that works until this is dropped.
pub struct IssuedKey {
    pub key: Passphrase,
    keys: Keys,
}

impl Keys {
    pub fn issue(&self, target: KeyTarget) -> Option<IssuedKey> {
        let key = random_passphrase()?;
        lock(&self.0).insert(key, target);
        Some(IssuedKey { key, keys: self.clone() })
    }

    pub fn find(&self, key: Passphrase) -> Result<KeyTarget, Refusal> {
        lock(&self.0).get(&key).copied().ok_or(Refusal::WrongKey)
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        lock(&self.0).is_empty()
    }
}

impl IssuedKey {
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
        let names = (0..20).map(|_| random_room_name().unwrap());
        assert_eq!(names.collect::<HashSet<_>>().len(), 20);
    }
}
