//! The clock of the times that are stored.

use std::time::Duration;

use tokio::time::Instant;

/// Counts the seconds for which servers have had one store open. No room ages while the server is
/// down, a restart renews none, and a wrong date on the machine does no harm.
#[derive(Clone, Copy)]
pub struct Uptime {
    /// The time that earlier servers had counted when this one opened the store.
    earlier: Duration,
    opened: Instant,
}

impl Uptime {
    pub fn resume(seconds: u32) -> Uptime {
        Uptime { earlier: Duration::from_secs(seconds.into()), opened: Instant::now() }
    }

    pub fn at(self, instant: Instant) -> u32 {
        // A difference of instants is never negative, so one of these two is zero.
        let (after, before) = (instant - self.opened, self.opened - instant);
        (self.earlier + after).saturating_sub(before).as_secs().try_into().unwrap_or(u32::MAX)
    }

    /// The instant of a time that an earlier server has stored.
    pub fn instant(self, seconds: u32) -> Instant {
        let age = self.earlier.saturating_sub(Duration::from_secs(seconds.into()));
        self.opened.checked_sub(age).unwrap_or(self.opened)
    }
}
