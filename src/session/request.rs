//! What a session asks of whoever holds it.

use crate::{
    game::Move,
    protocol::{ChatText, Destination, Goodbye},
};

/// What a player cannot settle alone.
#[derive(Debug, PartialEq, Eq)]
pub enum Request {
    Move(Move),
    Resign,
    Rematch,
    Say(ChatText),
    Renamed,
    /// The player would like the other variant now.
    ChoseVariant,
    Games,
    Go(Destination),
    /// The player has owed a first move for too long. That ends with their next line.
    Away,
    /// There is room for output again, after some was held back or skipped.
    CaughtUp,
    /// The player must be closed, and not asked for another request.
    Leave(Goodbye),
}
