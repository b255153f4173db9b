//! Everything that a player can be told, before it is put into any style.

use super::{ChatText, Goodbye, MoveError, Name, Notice, Refusal, RoomName};
use crate::game::{ByMark, Game, Mark, Outcome};

/// Connections are numbered in order of arrival.
pub type PlayerId = u64;
/// Games are numbered as they start. A rematch is a new game.
pub type GameNumber = u64;

#[derive(Clone, Debug)]
pub enum Event {
    /// The first thing that a connection is sent.
    Opening,
    Waiting(Venue),
    /// A game begins, or this viewer joins it. `you` is `None` for a spectator.
    Start {
        view: View,
        you: Option<Mark>,
    },
    Moved(View),
    /// A player of the running game has a new name. Announcing it would be chat that `mute`
    /// does not stop, so it only shows in later notices.
    Renamed(View),
    /// The running game once more.
    Position(View),
    End(View, Ending),
    /// A finished game once more.
    Recap(View, Ending),
    BadMove(MoveError),
    RematchOffer {
        from: Name,
    },
    Chat {
        speaker: PlayerId,
        from: Name,
        text: ChatText,
    },
    Notice(Notice),
    Refused(Refusal),
    Bye(Goodbye),
}

/// A whole game at one moment. It is so small that events carry it in full, and a viewer needs no
/// history to draw it.
#[derive(Clone, Debug)]
pub struct View {
    pub number: GameNumber,
    pub game: Game,
    pub names: ByMark<Name>,
}

/// Where two people meet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Venue {
    Public,
    Room(RoomName),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The board decided it.
    Played(Outcome),
    /// This side dropped out once both had moved, and loses.
    Forfeited(Mark, Cause),
    /// This side dropped out before both had moved.
    Cancelled(Mark, Cause),
    /// The server could not go on with it.
    Aborted,
}

/// How a player drops out of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Resigned,
    Timeout,
    Left,
}

/// The results of one pair of players, through their rematches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub wins: ByMark<u64>,
    pub draws: u64,
}

impl Ending {
    /// Every value of [`Ending::reason`].
    pub const REASONS: [&str; 6] = ["line", "draw", "resigned", "timeout", "left", "cancelled"];

    /// `None` for a game that does not count.
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Ending::Played(outcome) => Some(outcome),
            Ending::Forfeited(loser, _) => Some(Outcome::Win(loser.other())),
            Ending::Cancelled(..) | Ending::Aborted => None,
        }
    }

    pub fn winner(self) -> Option<Mark> {
        match self.outcome()? {
            Outcome::Win(mark) => Some(mark),
            Outcome::Draw => None,
        }
    }

    /// Whether the game ended because a player went away.
    pub fn has_leaver(self) -> bool {
        matches!(self, Ending::Forfeited(_, Cause::Left) | Ending::Cancelled(_, Cause::Left))
    }

    /// The word for this ending in JSON, logs and metrics.
    pub fn reason(self) -> &'static str {
        match self {
            Ending::Played(Outcome::Win(_)) => "line",
            Ending::Played(Outcome::Draw) => "draw",
            Ending::Forfeited(_, Cause::Resigned) => "resigned",
            Ending::Forfeited(_, Cause::Timeout) => "timeout",
            Ending::Forfeited(_, Cause::Left) => "left",
            Ending::Cancelled(..) | Ending::Aborted => "cancelled",
        }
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
