//! Who keeps whom waiting, before a game is under way.

use std::time::Duration;

use tokio::time::Instant;

/// Someone who has waited for longer than this is probably looking at another window.
const ATTENTION_SPAN: Duration = Duration::from_secs(10);

/// What is keeping a player's game from getting under way.
#[derive(Clone, Copy)]
pub enum Holdup {
    OwnFirstMove,
    /// There is no opponent, or that one has yet to move.
    Opponent,
}

#[derive(Default)]
pub struct Attendance {
    /// How long the player has owed first moves, over any number of games, since their last line.
    owed: Duration,
    state: State,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Present,
    Expecting {
        since: Instant,
    },
    /// `owed` is up to date as of this time.
    Owing {
        as_of: Instant,
    },
    Away,
}

impl Attendance {
    /// Any line shows that the player is there, but does not end their wait for somebody else.
    pub fn line_received(&mut self) {
        self.owed = Duration::ZERO;
        if !matches!(self.state, State::Expecting { .. }) {
            self.state = State::Present;
        }
    }

    pub fn stop_waiting(&mut self) {
        self.state = State::Present;
    }

    pub fn update(&mut self, holdup: Option<Holdup>, now: Instant) {
        if let State::Owing { as_of } = self.state {
            self.owed += now - as_of;
        }
        self.state = match (holdup, self.state) {
            (None, _) => State::Present,
            (Some(Holdup::Opponent), State::Expecting { since }) => State::Expecting { since },
            (Some(Holdup::Opponent), _) => State::Expecting { since: now },
            (Some(Holdup::OwnFirstMove), State::Away) => State::Away,
            (Some(Holdup::OwnFirstMove), _) => State::Owing { as_of: now },
        };
    }

    /// When the player will be away, if they stay silent.
    pub fn deadline(&self, patience: Option<Duration>) -> Option<Instant> {
        let State::Owing { as_of } = self.state else { return None };
        Some(as_of + patience?.saturating_sub(self.owed))
    }

    pub fn is_present(&self) -> bool {
        matches!(self.state, State::Present)
    }

    pub fn is_away(&self) -> bool {
        matches!(self.state, State::Away)
    }

    /// Whether the player has just become away, once.
    pub fn take_absence(&mut self, patience: Option<Duration>) -> bool {
        let is_news = matches!(self.state, State::Owing { .. })
            && patience.is_some_and(|patience| self.owed >= patience);
        if is_news {
            self.state = State::Away;
        }
        is_news
    }

    pub fn has_waited_long(&self, now: Instant) -> bool {
        matches!(self.state, State::Expecting { since } if now - since > ATTENTION_SPAN)
    }
}
