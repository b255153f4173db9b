//! All that a client draws of a room, in one value.

use super::{ChatLine, Ending, Key, RoomName, View};
use crate::game::{ByMark, Level, Mark, Variant};

/// A room as everyone in it sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub room: Option<RoomName>,
    /// Whether the room outlasts its connections.
    pub is_kept: bool,
    /// Whether the store is able to save the room just now. `None` for a room that is not stored.
    pub is_saved: Option<bool>,
    pub phase: Phase,
    /// The latest game. Before the first, an empty board.
    pub view: View,
    pub is_free: ByMark<bool>,
    /// The seat that the room's name would give.
    pub open_seat: Option<Mark>,
    pub may_rematch: bool,
    pub rematch_offer: Option<Offer>,
    pub variant_offer: Option<Offer>,
    /// Whether the player on turn is away from a public game.
    pub is_away: bool,
}

/// For how long a player can count on what they leave in a room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keeping {
    /// Only while somebody is connected.
    WhileConnected,
    /// The server has no store.
    UntilRestart,
    /// The store is failing just now.
    Unsaved,
    Saved,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Waiting,
    Playing,
    Over(Ending),
}

/// One player's wish for a game of `variant`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    pub by: Mark,
    pub variant: Variant,
}

/// What a snapshot has for a player alone.
#[derive(Clone, Debug)]
pub struct OwnSeat {
    pub mark: Mark,
    pub key: Option<Key>,
    /// The recent chat, for a player who has just come or asked.
    pub chat: Option<Vec<ChatLine>>,
    /// The level of the computer that the player might try next.
    pub next_level: Option<Level>,
}
