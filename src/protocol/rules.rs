//! How the four kinds of room differ, as one row of data for each.
//!
//! A room gets its row when it is opened. All other code asks the row, and names no kind.

use std::{ptr, time::Duration};

/// A browser reconnects by itself, so its absence costs nothing for this long.
pub const WEB_GRACE: Duration = Duration::from_secs(30);

/// The host may replace the times. A time of `None` has no end.
#[derive(Debug)]
pub struct Rules {
    /// The word for this kind of room in JSON, in logs and in the store.
    pub kind: &'static str,
    pub tenure: Tenure,
    /// The players are strangers from the queue. Their games are listed, and neither may keep the
    /// other waiting for a first move.
    pub is_public: bool,
    /// The computer has a seat. It agrees to everything, and its opponent may ask the coach.
    pub has_computer: bool,
    /// A game starts only while both members are connected.
    pub waits_for_both: bool,
    /// The time for each move.
    pub turn: Option<Duration>,
    /// How long a player may be absent from a game in which the two have not both moved.
    pub early_grace: Option<Duration>,
    /// How long a player may be absent from a game in which both have moved.
    pub grace: Option<Duration>,
    /// How long an absence lasts before the opponent may claim the game.
    pub claim_after: Option<Duration>,
    /// How long the room is kept with nobody connected.
    pub keep: Duration,
}

/// How long a seat stays its member's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tenure {
    /// Until either player goes, which ends the room.
    OneMatch,
    /// Until the member leaves, or is absent between games when someone else comes.
    UntilReplaced,
    /// For as long as the room lasts. For the friend, that begins with their first move.
    Permanent,
}

pub static PUBLIC: Rules = Rules {
    kind: "public",
    tenure: Tenure::OneMatch,
    is_public: true,
    has_computer: false,
    waits_for_both: false,
    turn: Some(minutes(2)),
    early_grace: Some(Duration::ZERO),
    grace: Some(Duration::ZERO),
    claim_after: None,
    keep: WEB_GRACE,
};

pub static COMPUTER: Rules = Rules {
    kind: "computer",
    is_public: false,
    has_computer: true,
    turn: None,
    keep: Duration::ZERO,
    ..PUBLIC
};

/// A room whose name somebody has typed. Others may want the same name, so it is only a place to
/// meet.
pub static NAMED: Rules = Rules {
    kind: "room",
    tenure: Tenure::UntilReplaced,
    is_public: false,
    has_computer: false,
    waits_for_both: true,
    turn: Some(minutes(15)),
    early_grace: Some(Duration::ZERO),
    grace: Some(minutes(15)),
    claim_after: Some(minutes(1)),
    keep: minutes(15),
};

/// A room whose name the server has made up. Nobody else will want that name, so it can last.
pub static INVITATION: Rules = Rules {
    kind: "invitation",
    tenure: Tenure::Permanent,
    is_public: false,
    has_computer: false,
    waits_for_both: false,
    turn: None,
    early_grace: None,
    grace: None,
    claim_after: None,
    keep: minutes(30 * 24 * 60),
};

const fn minutes(count: u64) -> Duration {
    Duration::from_secs(60 * count)
}

impl Rules {
    /// Whether a member can leave for days, and loses neither their seat nor their game by it.
    pub fn keeps_seats(&self) -> bool {
        self.tenure == Tenure::Permanent
    }

    /// Whether the room ends as soon as one of its two members has left.
    pub fn ends_with_a_member(&self) -> bool {
        self.tenure == Tenure::OneMatch
    }
}

/// Each row exists once, so its address tells it from the others.
impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        ptr::eq(self, other)
    }
}
