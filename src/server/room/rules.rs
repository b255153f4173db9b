//! How the four kinds of room differ, as one row of data for each.

use std::time::Duration;

use crate::{protocol::RoomKind, server::config::Config};

/// A browser reconnects by itself, so its absence costs nothing for this long.
const WEB_GRACE: Duration = Duration::from_secs(30);

/// A time of `None` has no end.
pub struct Rules {
    pub tenure: Tenure,
    /// The time for each move.
    turn: Option<Duration>,
    /// How long a player may be absent from a game before both have moved, and after.
    early_grace: Option<Duration>,
    grace: Option<Duration>,
    /// How long an absence lasts before the opponent may claim the game.
    pub claim_after: Option<Duration>,
    /// How long the room is kept with nobody connected.
    keep: Duration,
}

/// How long a seat stays its member's.
#[derive(Clone, Copy, PartialEq)]
pub enum Tenure {
    /// Until either player goes, which ends the room.
    OneMatch,
    /// Until the member leaves, or is absent between games when someone else comes.
    UntilReplaced,
    /// For as long as the room lasts. For the friend, that begins with their first move.
    Permanent,
}

const PUBLIC: Rules = Rules {
    tenure: Tenure::OneMatch,
    turn: Some(minutes(2)),
    early_grace: Some(Duration::ZERO),
    grace: Some(Duration::ZERO),
    claim_after: None,
    keep: WEB_GRACE,
};
const NAMED: Rules = Rules {
    tenure: Tenure::UntilReplaced,
    turn: Some(minutes(15)),
    early_grace: Some(Duration::ZERO),
    grace: Some(minutes(15)),
    claim_after: Some(minutes(1)),
    keep: minutes(15),
};
const INVITATION: Rules = Rules {
    tenure: Tenure::Permanent,
    turn: None,
    early_grace: None,
    grace: None,
    claim_after: None,
    keep: minutes(30 * 24 * 60),
};
const COMPUTER: Rules = Rules { turn: None, keep: Duration::ZERO, ..PUBLIC };

const fn minutes(count: u64) -> Duration {
    Duration::from_secs(60 * count)
}

impl Rules {
    pub fn of(kind: RoomKind) -> &'static Rules {
        match kind {
            RoomKind::Public => &PUBLIC,
            RoomKind::Named => &NAMED,
            RoomKind::Invitation => &INVITATION,
            RoomKind::Computer => &COMPUTER,
        }
    }

    pub fn turn(&self, config: &Config) -> Option<Duration> {
        config.turn_timeout.or(self.turn).filter(|it| !it.is_zero())
    }

    /// How long a player may be absent before that cancels or loses the game.
    pub fn grace(&self, config: &Config, both_moved: bool, is_web: bool) -> Option<Duration> {
        let grace =
            if both_moved { self.host_grace(config).or(self.grace) } else { self.early_grace };
        let web_grace = config.reconnect_grace.map_or(WEB_GRACE, |it| it.min(WEB_GRACE));
        grace.map(|it| if is_web { it.max(web_grace) } else { it })
    }

    /// A room is kept for at least as long as it would hold a seat.
    pub fn keep(&self, config: &Config) -> Duration {
        self.keep.max(self.host_grace(config).unwrap_or_default())
    }

    /// The host's grace is not for strangers, who should not have to wait it out.
    fn host_grace(&self, config: &Config) -> Option<Duration> {
        config.reconnect_grace.filter(|_| self.tenure != Tenure::OneMatch)
    }
}
