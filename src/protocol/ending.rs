//! The ways in which a game can end.

use serde::{Deserialize, Serialize};

use crate::game::{Mark, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The game was played to its end.
    Played(Outcome),
    /// This side dropped out once both had moved, and loses.
    Forfeited(Mark, Cause),
    /// This side dropped out before both had moved.
    Cancelled(Mark, Cause),
    /// Before anyone had moved, both players chose the other variant.
    VariantChanged,
    /// The server could not go on with the game.
    Aborted,
}

/// How a player drops out of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Resigned,
    Timeout,
    Left,
    /// The player lost their connection, and did not come back in time.
    Absent,
    /// The player delayed a first move for too long, while someone could have had a game.
    Away,
}

impl Ending {
    /// Every value of [`Ending::reason`].
    pub const REASONS: [&str; 6] = ["line", "draw", "resigned", "timeout", "left", "cancelled"];

    /// `None` for a game that does not count.
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Ending::Played(outcome) => Some(outcome),
            Ending::Forfeited(loser, _) => Some(Outcome::Win(loser.other())),
            Ending::Cancelled(..) | Ending::VariantChanged | Ending::Aborted => None,
        }
    }

    /// Whether the players ended the game before both had moved.
    pub fn is_cancellation(self) -> bool {
        matches!(self, Ending::Cancelled(..) | Ending::VariantChanged)
    }

    pub fn winner(self) -> Option<Mark> {
        match self.outcome()? {
            Outcome::Win(mark) => Some(mark),
            Outcome::Draw => None,
        }
    }

    /// The side that dropped out, if that is how the game ended.
    pub fn dropout(self) -> Option<Mark> {
        self.dropout_and_cause().map(|(mark, _)| mark)
    }

    pub fn dropout_and_cause(self) -> Option<(Mark, Cause)> {
        match self {
            Ending::Forfeited(mark, cause) | Ending::Cancelled(mark, cause) => Some((mark, cause)),
            Ending::Played(_) | Ending::VariantChanged | Ending::Aborted => None,
        }
    }

    /// Whether the loser has left, and so is not there to hear more of the game.
    pub fn is_departure(self) -> bool {
        matches!(self, Ending::Forfeited(_, Cause::Left | Cause::Absent))
    }

    pub fn is_timeout_of(self, side: Mark) -> bool {
        matches!(self.dropout_and_cause(), Some((mark, Cause::Timeout | Cause::Away)) if mark == side)
    }

    /// The word for this ending in JSON, logs and metrics.
    pub fn reason(self) -> &'static str {
        match self {
            Ending::Played(Outcome::Win(_)) => "line",
            Ending::Played(Outcome::Draw) => "draw",
            Ending::Forfeited(_, Cause::Resigned) => "resigned",
            Ending::Forfeited(_, Cause::Timeout | Cause::Away) => "timeout",
            Ending::Forfeited(_, Cause::Left | Cause::Absent) => "left",
            Ending::Cancelled(..) | Ending::VariantChanged | Ending::Aborted => "cancelled",
        }
    }
}

/// The word for an outcome in JSON and logs.
pub fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(mark) => mark.letter(),
        Outcome::Draw => "draw",
    }
}
