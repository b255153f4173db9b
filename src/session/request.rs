//! What a session asks of whoever holds it.

use crate::{
    game::Move,
    protocol::{ChatText, Destination, Goodbye, Venue},
};

/// What a player cannot settle alone.
#[derive(Debug, PartialEq, Eq)]
pub enum Request {
    Move(Move),
    Undo,
    Resign,
    Claim,
    Rematch,
    DeclineRematch,
    /// The player would wait here for a rematch, with an opponent who has left.
    WaitAt(Venue),
    Say(ChatText),
    Renamed,
    /// The player has made a new choice of variant.
    ChoseVariant,
    /// A spectator has switched to `json`, and needs the start of the game again.
    RestartWatching,
    Games,
    Info,
    Go(Destination),
    /// There is a change in whether the player is away, waits for a hint, or would follow their
    /// opponent's choice of variant.
    StatusChanged,
    /// There is room for output again, after some was held back or skipped.
    CaughtUp,
    /// The player must be closed, and not asked for another request.
    Leave(Goodbye),
}
