//! What the lobby and the tables tell a session.

use tokio::time::Instant;

use super::profile::Identity;
use crate::{
    game::{Mark, Move},
    protocol::{Ending, Event, Notice, Passphrase, Refusal, RoomName, Seated, View},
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
    /// The player has left a queue, room, table or audience.
    Left,
    /// The match has broken up, and the player knows why. It was in this room, if any.
    MatchOver(Option<RoomName>),
    RematchAsked,
    /// The player has said no to a rematch, or else their opponent has.
    RematchDeclined {
        is_own: bool,
    },
    /// The opponent has gone between games. A second such update changes nothing.
    OpponentLeft {
        who: Seated,
        room: Option<RoomName>,
    },
    /// The opponent has come back between games.
    OpponentReturned,
    /// The player has become a spectator at a table.
    JoinedAudience,
    /// The player has taken over a seat, or a place in a room, from this identity.
    TookSeat(Identity),
    /// The player's key to the room that they are in. It is missing only if the system had no
    /// randomness to give.
    Key(Option<Passphrase>),
    /// The player has come back to `side` after its game ended.
    MissedEnding {
        view: View,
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
