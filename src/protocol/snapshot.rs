//! A room at one moment, and what has just happened in it.
//!
//! Text, JSON and the page are all drawn from a [`Snapshot`]. One function builds it, whole. From
//! then on it is shared between its viewers, and none of them can change it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use serde::Serialize;

use super::{ChatText, Clock, Ending, GameNumber, Key, Name, RoomName, Rules, Score, Seated};
use crate::game::{AnyGame, ByMark, Mark, Move, Variant};

/// A room as everyone in it sees it.
#[derive(Debug, PartialEq)]
pub struct Snapshot {
    pub rules: &'static Rules,
    pub room: Option<RoomName>,
    /// Whether the room outlasts its connections.
    pub is_kept: bool,
    /// For how long the room is kept after its last player has gone.
    pub kept_for: Duration,
    /// Whether the store is able to save the room just now. `None` for a room that is not stored.
    pub is_saved: Option<bool>,

    /// Who has each seat, or had it last.
    pub names: ByMark<Name>,
    pub seats: ByMark<Presence>,
    /// The seat that the room's name would give.
    pub open_seat: Option<Mark>,
    /// Whether the room is that of a challenge whose game has not begun. The name of a free seat is
    /// then that of the account that is challenged.
    pub is_open_challenge: bool,
    /// When an absent member has to be back, if their absence has a limit.
    pub held_until: Option<Instant>,
    pub score: Score,
    /// The players' recent chat, oldest first.
    pub chat: Arc<[(Mark, ChatText)]>,

    pub phase: Phase,
    pub number: GameNumber,
    /// The latest game. While the room waits for one, the position that it will start from.
    pub game: AnyGame,
    /// How many moves the game started with, which nobody played.
    pub given: u8,
    /// How often a move has been taken back.
    pub undos: u32,
    /// Whether both have moved, so that resigning would lose the game and not cancel it.
    pub counts: bool,
    pub clock: Clock,

    /// Whether a member has been absent for so long that the other may claim the game.
    pub may_claim: bool,
    pub may_rematch: bool,
    pub rematch_offer: Option<Offer>,
    /// The variant that the offered rematch would have. A program may not know the one asked for.
    pub rematch_variant: Option<Variant>,
    pub variant_offer: Option<Offer>,
}

/// What has led to a snapshot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Started,
    Moved,
    /// The player has taken this move back.
    Undone(Move),
    Ended(Ending),
    /// A name or the clock has changed in a running game.
    Updated,
    /// This seat has a new member, who may have replaced an absent one.
    Joined {
        mark: Mark,
        replaces: bool,
    },
    Returned(Mark),
    /// This player is no longer connected. The snapshot says whether they still have the seat.
    Left(Mark),
    /// This player has begun to wait for an opponent.
    Waiting(Mark),
    /// No game is running, and the players stay in the room.
    BetweenGames,
    RematchAsked(Mark),
    RematchDeclined(Mark),
    /// A player has chosen a variant, which may be an offer to the other.
    VariantChosen,
    /// A player has said something. The line itself is told apart from the snapshot.
    Chatted,
    /// The viewer has fallen behind, and has missed any number of changes.
    Skipped,
    /// Something that only the snapshot itself shows.
    Other,
}

/// The four states of a seat. The code uses these words for them and no others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    /// The seat has no member.
    Free,
    /// The member has no connection. JSON calls this `cut_off`.
    Absent,
    /// The member is connected, but has kept a stranger waiting for a first move.
    Away,
    Present,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Waiting,
    Playing,
    Over(Ending),
}

/// One player's wish for a game of `variant`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Offer {
    pub by: Mark,
    pub variant: Variant,
}

/// What only one player knows of a room.
#[derive(Clone, Copy, Debug)]
pub struct OwnSeat {
    pub mark: Mark,
    /// A seat without a key cannot be returned to.
    pub key: Option<Key>,
}

impl Snapshot {
    /// The side to move, while a game runs.
    pub fn turn(&self) -> Option<Mark> {
        (self.phase == Phase::Playing).then(|| self.game.next_mark())
    }

    pub fn is_connected(&self, mark: Mark) -> bool {
        matches!(self.seats[mark], Presence::Present | Presence::Away)
    }

    /// Whether the player on turn is away, and keeps a connected opponent waiting.
    pub fn is_held_up(&self) -> bool {
        let is_away = |mark| self.seats[mark] == Presence::Away && self.is_connected(mark.other());
        !self.counts && self.turn().is_some_and(is_away)
    }

    /// Whether `side` has a move to take back, which only the computer allows.
    pub fn may_undo(&self, side: Mark) -> bool {
        // On turn, the last move is the computer's, and the player's own is the one before it.
        let moves_needed = |turn| if turn == side { 2 } else { 1 };
        self.rules.has_computer
            && self.turn().is_some_and(|turn| self.game.move_count() >= moves_needed(turn))
    }

    /// The variant of the offered rematch, unless it is that of the last game.
    pub fn rematch_change(&self) -> Option<Variant> {
        self.rematch_variant.filter(|&it| it != self.game.variant())
    }

    pub fn seated(&self, mark: Mark) -> Seated {
        Seated::at(mark, &self.names)
    }
}
