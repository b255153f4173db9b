//! When a player who waits for the computer is told that it is thinking.

use std::time::Duration;

use tokio::time::Instant;

const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Default)]
pub enum ThinkingTimer {
    #[default]
    Stopped,
    Due(Instant),
    /// Each wait gets one notice.
    Expired,
}

impl ThinkingTimer {
    /// Starts or stops the timer as needed. Returns when the notice is due, which is in the past or
    /// `now` just once.
    pub fn tick(&mut self, is_waiting: bool, now: Instant) -> Option<Instant> {
        let due = match *self {
            _ if !is_waiting => {
                *self = ThinkingTimer::Stopped;
                return None;
            }
            ThinkingTimer::Stopped => now + PATIENCE,
            ThinkingTimer::Due(due) => due,
            ThinkingTimer::Expired => return None,
        };
        *self = if now < due { ThinkingTimer::Due(due) } else { ThinkingTimer::Expired };
        Some(due)
    }
}
