//! A game's clock, as its viewers know it.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    /// What a player gets for each move. `None` if the game has no clock.
    pub per_move: Option<Duration>,
    /// What the side on turn has left. `None` for the computer too.
    pub left: Option<Duration>,
    /// When that was so. `None` while the clock is paused.
    pub as_of: Option<Instant>,
}

impl Clock {
    pub fn run_until(&mut self, now: Instant) {
        if let (Some(left), Some(as_of)) = (&mut self.left, &mut self.as_of) {
            (*left, *as_of) = (left.saturating_sub(now - *as_of), now);
        }
    }

    pub fn seconds_left(&self) -> Option<u64> {
        self.left.map(whole_seconds)
    }
}

/// Rounded up, so that a wait which has just begun shows its whole time.
pub fn whole_seconds(time: Duration) -> u64 {
    time.as_millis().div_ceil(1000) as u64
}
