//! How long an address waits for the public queue after it has spoiled games, by having them
//! cancelled under other people.
//!
//! - Each connection waits a moment. A health check is gone before that has passed.
//! - Each game spoiled for *another* address is a minute of debt, which time pays off. While in
//!   debt, its connections meet other addresses one at a time, and the gap doubles with each
//!   minute that is owed. So however many it has, it soon gets one try a minute, and one accident
//!   costs next to nothing.

use std::time::Duration;

use tokio::time::Instant;

pub const FIRST_WAIT: Duration = Duration::from_millis(250);
pub(super) const DEBT_PER_GAME: Duration = Duration::from_secs(60);
/// How long a backoff without debt lasts after the address's last offence.
const MEMORY: Duration = Duration::from_secs(5 * 60);

pub struct Backoff {
    last_offence: Instant,
    in_debt_until: Instant,
    next_entry: Instant,
}

impl Backoff {
    pub(super) fn new(now: Instant) -> Backoff {
        Backoff { last_offence: now, in_debt_until: now, next_entry: now }
    }

    pub(super) fn spoiled(&mut self, adds_debt: bool, now: Instant) {
        self.last_offence = now;
        if adds_debt {
            self.in_debt_until = self.in_debt_until.max(now) + DEBT_PER_GAME;
            self.delay_next_entry(now);
        }
    }

    pub(super) fn expiry(&self) -> Instant {
        self.in_debt_until.max(self.last_offence + MEMORY)
    }

    /// A connection that came at `arrived` has left during its wait. It would have spoiled a game,
    /// so a health check is never forgotten.
    pub fn gave_up(&mut self, arrived: Instant) {
        self.last_offence = self.last_offence.max(arrived);
    }

    /// Starts the gap before the next connection may enter, if the address is in debt.
    pub fn delay_next_entry(&mut self, now: Instant) {
        let owed = (self.in_debt_until - now).as_millis().div_ceil(DEBT_PER_GAME.as_millis());
        if let Some(doublings) = owed.checked_sub(1) {
            self.next_entry = now + DEBT_PER_GAME.min(FIRST_WAIT * (1 << doublings.min(16)));
        }
    }

    /// When a connection that came at `arrived` may enter, unless that is `now`.
    pub fn wait_until(&self, arrived: Instant, now: Instant) -> Option<Instant> {
        let entry = self.next_entry.max(arrived + FIRST_WAIT);
        (now < entry && now < self.expiry()).then_some(entry)
    }

    pub fn is_in_debt(&self, now: Instant) -> bool {
        self.in_debt_until > now
    }
}
