//! What is known about one address.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;

use super::{backoff::Backoff, resource::Counts};
use crate::{protocol::Refusal, scheduler::SharedBudget};

/// Guessing a seat's key disconnects its player. Without this limit, one address could reconnect
/// and try enough keys to hit one on a full server within minutes.
const WRONG_KEYS_PER_PERIOD: u16 = 500;
const PERIOD: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Record {
    /// The address's connections and recent chat.
    pub leases: Counts,
    pub reads: Arc<SharedBudget>,
    /// Set once the address has spoiled a game.
    pub backoff: Option<Backoff>,
    wrong_keys: Option<WrongKeys>,
}

struct WrongKeys {
    count: u16,
    period_end: Instant,
}

impl Record {
    /// Counts a key if it is wrong. Past the limit, a right one is refused too.
    pub fn count_key(&mut self, is_right: bool, now: Instant) -> Result<(), Refusal> {
        self.wrong_keys.take_if(|it| it.period_end <= now);
        if self.wrong_keys.as_ref().is_some_and(|it| it.count >= WRONG_KEYS_PER_PERIOD) {
            return Err(Refusal::TooManyWrongKeys);
        }
        if !is_right {
            let first = WrongKeys { count: 0, period_end: now + PERIOD };
            self.wrong_keys.get_or_insert(first).count += 1;
        }
        Ok(())
    }

    /// When the wrong keys and spoiled games of this address stop counting, if it has any.
    pub fn expiry(&self) -> Option<Instant> {
        let keys = self.wrong_keys.as_ref().map(|it| it.period_end);
        keys.max(self.backoff.as_ref().map(Backoff::expiry))
    }
}
