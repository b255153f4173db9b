//! A game's clock, as its viewers know it.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    /// What a player gets for each move. `None` if the game has no clock.
    pub per_move: Option<Duration>,
    /// What the side on turn had left at `as_of`. `None` with no clock, and for the computer.
    pub left: Option<Duration>,
    /// When the clock was last started. `None` while it is paused.
    pub as_of: Option<Instant>,
}

impl Clock {
    /// What the side on turn has left at `time`.
    pub fn left_at(&self, time: Instant) -> Option<Duration> {
        let used = self.as_of.map_or(Duration::ZERO, |as_of| time - as_of);
        Some(self.left?.saturating_sub(used))
    }

    pub fn seconds_left(&self, time: Instant) -> Option<u64> {
        self.left_at(time).map(whole_seconds)
    }

    pub fn ms_left(&self, time: Instant) -> Option<u64> {
        self.left_at(time).map(|it| it.as_millis() as u64)
    }

    /// A turn with no limit has no clock to pause.
    pub fn is_paused(&self) -> bool {
        self.left.is_some() && self.as_of.is_none()
    }
}

/// Rounded up, so that a wait which has just begun shows its whole time.
pub fn whole_seconds(time: Duration) -> u64 {
    time.as_millis().div_ceil(1000) as u64
}
