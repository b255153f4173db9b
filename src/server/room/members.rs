//! Whose the two seats of a room are. A member keeps their seat while they are not connected.

use crate::{
    game::{ByMark, Mark},
    protocol::{Key, PlayerId},
    server::secrets::IssuedKey,
};

#[derive(Default)]
pub struct Members(ByMark<Option<Member>>);

pub struct Member {
    /// A member with no key cannot come back.
    pub key: Option<IssuedKey>,
    /// The member's latest connection. The computer has none, and neither has a member who has not
    /// been back since a restart.
    pub connection: Option<PlayerId>,
    /// Whether the member was the first in the room.
    pub(super) is_opener: bool,
    /// Whether the member has ever moved in this room.
    pub(super) has_moved: bool,
}

impl From<ByMark<Option<Member>>> for Members {
    fn from(members: ByMark<Option<Member>>) -> Members {
        Members(members)
    }
}

impl Members {
    pub fn get(&self, mark: Mark) -> Option<&Member> {
        self.0[mark].as_ref()
    }

    pub fn get_mut(&mut self, mark: Mark) -> Option<&mut Member> {
        self.0[mark].as_mut()
    }

    pub fn is_free(&self, mark: Mark) -> bool {
        self.0[mark].is_none()
    }

    /// Whether both seats have a member.
    pub fn is_full(&self) -> bool {
        self.0.x.is_some() && self.0.o.is_some()
    }

    pub fn is_opener(&self, mark: Mark) -> bool {
        self.get(mark).is_some_and(|it| it.is_opener)
    }

    pub fn connection(&self, mark: Mark) -> Option<PlayerId> {
        self.get(mark)?.connection
    }

    pub fn key_of(&self, mark: Mark) -> Option<Key> {
        self.get(mark)?.key.as_ref().map(IssuedKey::key)
    }

    /// Whether any member could come back.
    pub fn have_keys(&self) -> bool {
        Mark::find(|mark| self.key_of(mark).is_some()).is_some()
    }

    pub fn seat_of(&self, key: Key) -> Option<Mark> {
        Mark::find(|mark| self.key_of(mark) == Some(key))
    }

    pub(super) fn add(&mut self, mark: Mark, key: Option<IssuedKey>, connection: Option<PlayerId>) {
        let is_opener = self.is_free(mark.other());
        self.0[mark] = Some(Member { key, connection, is_opener, has_moved: false });
    }

    /// Dropping the member ends their key.
    pub(super) fn remove(&mut self, mark: Mark) -> Option<Member> {
        self.0[mark].take()
    }

    pub(super) fn swap(&mut self) {
        self.0.swap();
    }
}
