//! Who has a key to which seat.
//!
//! Whoever takes a held seat by the room's name gets a key of their own, and the earlier keys go on
//! working. Using a key ends those that came after it, so the seat's owner has the last word.

use crate::{
    game::Mark,
    protocol::{Name, Passphrase},
    server::secrets::IssuedKey,
};

/// Past this many, a new claim to a seat replaces the newest, so that no stranger can push out
/// the owner's.
const MAX_PER_SEAT: usize = 8;

/// Oldest first. The last claim for a mark belongs to whoever has the seat.
#[derive(Default)]
pub struct SeatKeys(Vec<Claim>);

struct Claim {
    mark: Mark,
    /// The key is missing only if the system had no randomness to give.
    key: Option<IssuedKey>,
    /// What the key's holder was called when someone else took the seat.
    name: Option<Name>,
}

impl Claim {
    fn key(&self) -> Option<Passphrase> {
        self.key.as_ref().map(|issued| issued.key)
    }
}

impl SeatKeys {
    /// Someone takes the seat of `mark`, from the player called `previous` if it had one.
    pub fn add(&mut self, mark: Mark, key: Option<IssuedKey>, previous: Name) {
        if let Some(last) = self.0.iter().rposition(|claim| claim.mark == mark) {
            self.0[last].name = Some(previous);
            if self.0.iter().filter(|claim| claim.mark == mark).count() == MAX_PER_SEAT {
                self.0.remove(last);
            }
        }
        self.0.push(Claim { mark, key, name: None });
    }

    /// The key of whoever has the seat of `mark`.
    pub fn key_of(&self, mark: Mark) -> Option<Passphrase> {
        self.0.iter().rfind(|claim| claim.mark == mark)?.key()
    }

    pub fn seat_of(&self, key: Passphrase) -> Option<Mark> {
        self.0.iter().find(|claim| claim.key() == Some(key)).map(|claim| claim.mark)
    }

    /// Ends the later keys to the seat of `key`. Returns its holder's name, if someone else has had
    /// the seat since.
    pub fn redeem(&mut self, key: Passphrase) -> Option<Name> {
        let index = self.0.iter().position(|claim| claim.key() == Some(key))?;
        let mark = self.0[index].mark;
        self.0.extract_if(index + 1.., |claim| claim.mark == mark).for_each(drop);
        self.0[index].name.take()
    }

    pub fn swap_marks(&mut self) {
        self.0.iter_mut().for_each(|claim| claim.mark = claim.mark.other());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::server::secrets::Keys;

    #[test]
    fn the_owners_key_outlasts_any_number_of_others_and_using_it_ends_them() {
        let (mut seat_keys, all) = (SeatKeys::default(), Keys::default());
        let keys = Vec::from_iter((0..20).map(|previous| {
            seat_keys.add(Mark::X, all.issue(1), Name::Guest(previous));
            seat_keys.key_of(Mark::X).unwrap()
        }));
        let working = || keys.iter().filter(|&&key| all.find(key).is_ok()).count();
        assert_eq!(working(), MAX_PER_SEAT);
        assert_eq!(seat_keys.redeem(keys[0]), Some(Name::Guest(1)));
        assert_eq!((working(), seat_keys.key_of(Mark::X)), (1, Some(keys[0])));
    }
}
