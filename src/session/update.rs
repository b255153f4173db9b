//! What the lobby and the tables tell a session.

use std::sync::Arc;

use super::place::Place;
use crate::protocol::{
    AccountNotice, Change, ChatLine, Name, Notice, OwnSeat, Refusal, Settings, Snapshot,
};

/// Something that has happened to a player. The session decides what follows from it.
#[derive(Clone)]
pub enum Update {
    /// The player has gone to the menu or the queue, or has begun to watch a room.
    Went(Place),
    /// The room has changed, and this is the player's seat in it now.
    Changed(Arc<Snapshot>, Option<OwnSeat>, Change),
    Chat(ChatLine),
    Say(Notice),
    Refused(Refusal),
    /// The player has logged in to an account with these settings.
    Restored(Settings),
    /// The host has given an account this name.
    Renamed(Name),
}

impl From<Place> for Update {
    fn from(place: Place) -> Update {
        Update::Went(place)
    }
}

impl From<Notice> for Update {
    fn from(notice: Notice) -> Update {
        Update::Say(notice)
    }
}

impl From<AccountNotice> for Update {
    fn from(notice: AccountNotice) -> Update {
        Update::Say(notice.into())
    }
}

impl From<Refusal> for Update {
    fn from(refusal: Refusal) -> Update {
        Update::Refused(refusal)
    }
}
