//! What a session asks of whoever holds it.

use crate::{
    game::Move,
    protocol::{ChatText, Destination, Goodbye, Venue},
};

/// What a player cannot settle alone.
#[derive(Debug, PartialEq, Eq)]
pub enum Request {
    Move(Move),
    Resign,
    Rematch,
    /// The player would wait here for a rematch, with an opponent who has left.
    WaitAt(Venue),
    Say(ChatText),
    Renamed,
    /// The player would like the other variant now.
    ChoseVariant,
    /// A spectator has switched to `json`, and needs the start of the game again.
    RestartWatching,
    Games,
    Go(Destination),
    /// The player has delayed a first move for too long, and is away until their next line.
    Away,
    /// There is room for output again, after some was held back or skipped.
    CaughtUp,
    /// The player must be closed, and not asked for another request.
    Leave(Goodbye),
}
