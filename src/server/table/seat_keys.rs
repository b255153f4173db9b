//! Who has a key to which seat.
//!
//! Whoever takes a held seat by the room's name gets a key of their own, and the earlier keys go on
//! working. Using a key ends those that came after it, so the seat's owner has the last word.

use crate::{game::Mark, protocol::Passphrase, server::secrets::IssuedKey, session::Identity};

/// Past this many, a new key to a seat replaces the newest, so that no stranger can push out
/// the owner's.
const MAX_PER_SEAT: usize = 8;

/// Oldest first. The last entry for a mark belongs to whoever has the seat.
#[derive(Default)]
pub struct SeatKeys(Vec<Entry>);

struct Entry {
    mark: Mark,
    /// The key is missing only if the system had no randomness to give.
    key: Option<IssuedKey>,
    /// Who the key's holder was when someone else took the seat.
    identity: Option<Identity>,
}

impl Entry {
    fn key(&self) -> Option<Passphrase> {
        self.key.as_ref().map(|issued| issued.key)
    }
}

impl SeatKeys {
    /// Someone takes the seat of `mark`, from the player `previous` if it had one.
    pub fn add(&mut self, mark: Mark, key: Option<IssuedKey>, previous: Identity) {
        if let Some(last) = self.0.iter().rposition(|entry| entry.mark == mark) {
            self.0[last].identity = Some(previous);
            if self.0.iter().filter(|entry| entry.mark == mark).count() == MAX_PER_SEAT {
                self.0.remove(last);
            }
        }
        self.0.push(Entry { mark, key, identity: None });
    }

    /// The key of whoever has the seat of `mark`.
    pub fn key_of(&self, mark: Mark) -> Option<Passphrase> {
        self.0.iter().rfind(|entry| entry.mark == mark)?.key()
    }

    /// Takes that key, for a player who goes on waiting in the room.
    pub fn take(&mut self, mark: Mark) -> Option<IssuedKey> {
        self.0.iter_mut().rfind(|entry| entry.mark == mark)?.key.take()
    }

    pub fn seat_of(&self, key: Passphrase) -> Option<Mark> {
        self.0.iter().find(|entry| entry.key() == Some(key)).map(|entry| entry.mark)
    }

    /// Revokes the keys issued for the same seat after `key`. Returns the identity of `key`'s
    /// owner, if someone else has had the seat since.
    pub fn redeem(&mut self, key: Passphrase) -> Option<Identity> {
        let index = self.0.iter().position(|entry| entry.key() == Some(key))?;
        let mark = self.0[index].mark;
        self.0.extract_if(index + 1.., |entry| entry.mark == mark).for_each(drop);
        self.0[index].identity.take()
    }

    pub fn swap_marks(&mut self) {
        self.0.iter_mut().for_each(|entry| entry.mark = entry.mark.other());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        protocol::Name,
        server::secrets::{KeyTarget, Keys},
    };

    fn guest(id: u64) -> Identity {
        Identity { name: Name::Guest(id), chosen_variant: None }
    }

    #[test]
    fn the_owners_key_outlasts_any_number_of_others_and_using_it_ends_them() {
        let (mut seat_keys, all) = (SeatKeys::default(), Keys::default());
        let keys = Vec::from_iter((0..20).map(|previous| {
            seat_keys.add(Mark::X, all.issue(KeyTarget::Table(1)), guest(previous));
            seat_keys.key_of(Mark::X).unwrap()
        }));
        let working = || keys.iter().filter(|&&key| all.find(key).is_ok()).count();
        assert_eq!(working(), MAX_PER_SEAT);
        assert_eq!(seat_keys.redeem(keys[0]), Some(guest(1)));
        assert_eq!((working(), seat_keys.key_of(Mark::X)), (1, Some(keys[0])));
    }
}
