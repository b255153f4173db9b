//! Who has a key to which seat.
//!
//! Whoever takes a held seat by the room's name gets a key of their own, and the earlier keys go on
//! working. Using a key ends those that came after it, so the seat's owner has the last word.

use crate::{
    game::Mark,
    protocol::{Name, Passphrase},
    server::secrets::IssuedKey,
};

/// Past this, the newest claim to a seat gives way to the next, so that no stranger can push out
/// the owner's.
const MAX_PER_SEAT: usize = 8;

/// Oldest first. The last one for a mark is that of whoever has the seat.
#[derive(Default)]
pub struct Claims(Vec<Claim>);

struct Claim {
    mark: Mark,
    /// Missing only if the system had no randomness to give.
    key: Option<IssuedKey>,
    /// What its holder was called when someone else took the seat.
    name: Option<Name>,
}

impl Claim {
    fn key(&self) -> Option<Passphrase> {
        self.key.as_ref().map(|issued| issued.key)
    }
}

impl Claims {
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

    /// Gives the holder of `key` their seat, and their name if someone else has had the seat.
    pub fn redeem(&mut self, key: Passphrase) -> Option<(Mark, Option<Name>)> {
        let index = self.0.iter().position(|claim| claim.key() == Some(key))?;
        let (mark, name) = (self.0[index].mark, self.0[index].name.take());
        self.0.extract_if(index + 1.., |claim| claim.mark == mark).for_each(drop);
        Some((mark, name))
    }

    /// A key follows its player into a rematch.
    pub fn swap_marks(&mut self) {
        self.0.iter_mut().for_each(|claim| claim.mark = claim.mark.other());
    }
}
