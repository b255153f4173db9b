//! What a session asks of whoever holds it.

use crate::{
    game::{AnyGame, Move},
    protocol::{ChatText, Destination, Goodbye, Peek, Refusal},
};

/// A request, nothing more to do, or a refusal to show.
pub(super) type Handled = Result<Option<Request>, Refusal>;

/// What a player cannot settle alone.
#[derive(Debug, PartialEq, Eq)]
pub enum Request {
    Move(Move),
    Undo,
    Resign,
    Claim,
    Rematch,
    DeclineRematch,
    Say(ChatText),
    Renamed,
    ChoseVariant {
        has_changed: bool,
    },
    /// The player has asked to be shown the room again.
    Snapshot,
    Lookup(Lookup),
    Peek(Peek),
    Go(Destination),
    /// There is a change in whether the player is away, or waits for a hint.
    StatusChanged,
    /// There is room for output again, after some was held back or skipped.
    CaughtUp,
    /// The player must be closed, and not asked for another request.
    Leave(Goodbye),
}

/// A request for what only the server knows, which changes nothing.
#[derive(Debug, PartialEq, Eq)]
pub enum Lookup {
    Games,
    Info,
    /// The moves of this game, with a link, which needs the server's address.
    Moves(AnyGame),
}
