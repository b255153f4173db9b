//! What the lobby and the tables tell a session.

use std::sync::Arc;

use tokio::time::Instant;

use crate::{
    game::{Mark, Move, Variant},
    protocol::{Ending, Event, Name, Notice, Refusal, View},
};

/// Something that has happened to a player. The session decides what follows from it.
pub enum Update {
    /// An event to show. Those about a game also move the player into it or out of it.
    Event(Event),
    MoveAccepted,
    /// The player has taken this move back. The position follows.
    Undone(Move),
    /// The player has been given an opponent, at this time.
    Paired(Instant),
    PairedWithComputer,
    /// The game that has just ended is lost, and the player is there to ask why.
    Lost,
    /// The game has been cancelled under the player, who will get another in its place.
    Requeued,
    /// The player has left a queue, room or audience.
    Left,
    /// The player has no seat any more, and knows why.
    MatchOver,
    /// The opponent has lost their connection in mid-game.
    OpponentAbsent,
    /// The player sits between games, and no rematch is on offer.
    NoOffer,
    RematchAsked,
    /// The player has said no to a rematch, or else their opponent has.
    RematchDeclined {
        is_own: bool,
    },
    JoinedAudience,
    /// Until the player leaves, silence does not get them closed.
    ExemptFromIdleTimeout,
    /// The player has come back by a key, to this name and variant.
    Returned(Name, Variant),
    /// The player has come back to `side` after its game ended.
    MissedEnding {
        view: Arc<View>,
        side: Mark,
        ending: Ending,
    },
}

impl From<Event> for Update {
    fn from(event: Event) -> Update {
        Update::Event(event)
    }
}

impl From<Notice> for Update {
    fn from(notice: Notice) -> Update {
        Update::Event(notice.into())
    }
}

impl From<Refusal> for Update {
    fn from(refusal: Refusal) -> Update {
        Update::Event(refusal.into())
    }
}
