//! Everything that a player can be told, before it is put into any style.

use std::sync::Arc;

use super::{goodbye::Goodbye, notice::Notice};
use crate::{
    game::{Mark, Variant},
    protocol::{ChatLine, Ending, Key, OwnSeat, Peek, Refusal, RoomName, Seated, Snapshot, View},
};

/// A [`View`] is large, so all who are shown one share it.
#[derive(Clone, Debug)]
pub enum Event {
    /// The first thing that a connection is sent.
    Opening,
    /// There is no opponent yet: in a room, or else in the public queue.
    Waiting {
        room: Option<RoomName>,
        key: Option<Key>,
    },
    /// A game begins, or this viewer joins it. `you` is `None` for a spectator.
    Start {
        view: Arc<View>,
        you: Option<Mark>,
        /// The key to their seat, if it has one.
        key: Option<Key>,
    },
    Moved(Arc<View>),
    /// The running game has changed in a way that text shows only later, such as a paused clock.
    /// Announcing a new name would be chat that `mute` does not stop.
    Updated(Arc<View>),
    /// The running game once more.
    Position(Arc<View>),
    End(Arc<View>, Ending),
    /// A finished game once more.
    FinalPosition(Arc<View>, Ending),
    /// How the game ended, for a player who has come back to their seat since.
    Recap(Arc<View>, Ending),
    RematchOffer {
        from: Seated,
        /// The variant of the next game, unless it is that of the last.
        change: Option<Variant>,
    },
    Chat(ChatLine),
    /// Only `json` shows this. A spectator has no seat.
    Snapshot(Box<Snapshot>, Option<OwnSeat>),
    /// The answer to `peek`, which has no snapshot if there is no such room.
    Peek(Peek, Option<Box<Snapshot>>, Option<OwnSeat>),
    Notice(Notice),
    Refused(Refusal),
    Bye(Goodbye),
}

impl Event {
    pub fn start_watching(view: impl Into<Arc<View>>) -> Event {
        Event::Start { view: view.into(), you: None, key: None }
    }
}

impl From<Notice> for Event {
    fn from(notice: Notice) -> Event {
        Event::Notice(notice)
    }
}

impl From<Refusal> for Event {
    fn from(refusal: Refusal) -> Event {
        Event::Refused(refusal)
    }
}
