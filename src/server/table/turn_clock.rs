//! The clock of one turn.

use std::time::Duration;

use tokio::time::Instant;

use crate::protocol::Clock;

#[derive(Clone, Copy)]
pub struct TurnClock {
    /// `None` for a turn with no limit.
    allowed: Option<Duration>,
    /// When the turn began, plus the length of all pauses since.
    began: Instant,
    paused_at: Option<Instant>,
    has_warned: bool,
}

impl TurnClock {
    pub fn start(allowed: Option<Duration>, now: Instant) -> TurnClock {
        TurnClock { allowed, began: now, paused_at: None, has_warned: false }
    }

    /// The clock for a snapshot. This does not depend on the present time, so two snapshots of an
    /// unchanged room are equal.
    pub fn reading(&self, per_move: Option<Duration>) -> Clock {
        let used = self.paused_at.map_or(Duration::ZERO, |paused_at| paused_at - self.began);
        let as_of = (!self.is_paused()).then_some(self.began.into_std());
        Clock { per_move, left: self.allowed.map(|it| it.saturating_sub(used)), as_of }
    }

    pub fn is_paused(&self) -> bool {
        self.paused_at.is_some()
    }

    pub fn toggle_pause(&mut self, now: Instant) {
        match self.paused_at.take() {
            Some(paused_at) => self.began += now - paused_at,
            None => self.paused_at = Some(now),
        }
    }

    /// When the warning is due, with a quarter of the time left, and after that the timeout.
    pub fn deadline(&self) -> Option<Instant> {
        let allowed = self.allowed.filter(|_| !self.is_paused())?;
        Some(self.began + if self.has_warned { allowed } else { allowed - allowed / 4 })
    }

    /// At a deadline, returns the time to warn of, or `None` if the time is up.
    pub fn take_warning(&mut self) -> Option<Duration> {
        let warning = self.allowed.filter(|_| !self.has_warned).map(|allowed| allowed / 4);
        self.has_warned = true;
        warning
    }
}
