//! What a player with an account is shown: their games, who is on, and results.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::{AccountId, Ending, Name, Paged, RoomName, Rules, Style};
use crate::game::{AnyGame, ByMark, Mark, Variant};

pub const ACCOUNTS_PER_DAY: usize = 200;
/// How many challenges of its own an account may have open.
pub const MAX_CHALLENGES: usize = 20;
pub const MAX_BLOCKED: usize = 100;
/// How many finished games an account keeps.
pub const HISTORY_LENGTH: u32 = 100;

/// The choices that a login brings back. The store has these fields under the same names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Never `json`, which is a choice for one connection and not for its account.
    pub style: Option<Style>,
    pub color: Option<bool>,
    pub bell: Option<bool>,
    pub variant: Option<Variant>,
}

impl Settings {
    /// These settings, with those of `others` where they have none.
    pub fn or(self, others: Settings) -> Settings {
        Settings {
            style: self.style.or(others.style),
            color: self.color.or(others.color),
            bell: self.bell.or(others.bell),
            variant: self.variant.or(others.variant),
        }
    }
}

/// One room in which an account has a seat or a challenge, as that account sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnGame {
    pub room: RoomName,
    pub rules: &'static Rules,
    pub you: Mark,
    pub opponent: Option<Name>,
    pub status: GameStatus,
    /// The latest game, or else the position that the first will start from.
    pub game: AnyGame,
    /// The time for each move, if the room was opened with one.
    pub clock: Option<Duration>,
    /// Lines of chat that came while the account was not in the room.
    pub unread: u8,
}

/// JSON has these under the same names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GameStatus {
    YourTurn,
    /// The opponent has challenged the account.
    Challenged,
    /// The opponent has asked for a rematch.
    Offered,
    /// The opponent is in the room, and the game starts when the account comes too.
    Awaited,
    TheirTurn,
    /// The account has challenged the opponent.
    Sent,
    Waiting,
    Won,
    Lost,
    Drawn,
    Cancelled,
    /// The opponent has declined the account's challenge, and its room has ended.
    Declined,
}

impl GameStatus {
    /// The result for `you` of a game that has had this `ending`.
    pub fn after(ending: Ending, you: Mark) -> GameStatus {
        match (ending.outcome(), ending.winner()) {
            (None, _) => GameStatus::Cancelled,
            (_, None) => GameStatus::Drawn,
            (_, Some(winner)) if winner == you => GameStatus::Won,
            _ => GameStatus::Lost,
        }
    }

    /// Whether the opponent waits for the account.
    pub fn is_due(self) -> bool {
        use GameStatus::*;
        matches!(self, YourTurn | Challenged | Offered | Awaited)
    }

    pub fn is_over(self) -> bool {
        use GameStatus::*;
        matches!(self, Won | Lost | Drawn | Cancelled | Declined)
    }
}

/// A connected account.
#[derive(Clone, Debug, PartialEq)]
pub struct Online {
    pub name: Name,
    pub is_playing: bool,
}

/// The answer to `who`.
#[derive(Clone, Debug)]
pub struct WhoIsOn {
    pub accounts: Paged<Online>,
    pub guests: usize,
    /// The first in the public queue, with the variant that each would like.
    pub waiting: Vec<(Name, Variant)>,
}

/// What a screen's menu offers to an account.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overview {
    /// The first of the account's games, in the order of their numbers.
    pub games: Vec<OwnGame>,
    /// The first of the other accounts that are connected.
    pub others: Vec<Online>,
}

/// One row of the standings.
#[derive(Clone, Debug)]
pub struct Standing {
    pub name: Name,
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
    pub rating: i32,
}

/// A finished game between two people.
#[derive(Clone, Debug)]
pub struct PlayedGame {
    pub ended: SystemTime,
    pub names: ByMark<Name>,
    pub game: AnyGame,
    /// How many of the moves were given, and not played.
    pub given: u8,
    pub ending: Ending,
}

impl PlayedGame {
    /// The side of an account that has played in this game.
    pub fn side_of(&self, account: AccountId) -> Mark {
        if self.names.x.account() == Some(account) { Mark::X } else { Mark::O }
    }
}
