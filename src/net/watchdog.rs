//! Finds a dead link while output is in flight, when keepalive is paused.
//!
//! `TCP_USER_TIMEOUT` would count from the write and not from the peer's last sign of life. It
//! would also end a live client that is not reading.

use std::time::Duration;

use tokio::time::Instant;

/// The gaps between retransmissions double, so the first after an outage of 45 s may come at 90 s.
/// The link may have been quiet for the keepalive time before that.
const MAX_SILENCE: Duration = Duration::from_secs(110);
/// Keepalive allows 70 s of silence before a write, and the first check has to come in time.
const FIRST_CHECK: Duration = Duration::from_secs(30);
/// Long enough for a live peer to acknowledge what has just been sent.
const RECHECK: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Watchdog {
    /// `None` while no output can be in flight.
    next_check: Option<Instant>,
    /// The last check found output unanswered too.
    is_suspect: bool,
}

impl Watchdog {
    pub fn note_sent(&mut self) {
        self.next_check.get_or_insert_with(|| Instant::now() + FIRST_CHECK);
    }

    pub fn next_check(&self) -> Option<Instant> {
        self.next_check
    }

    /// Makes the check that is due. `silence` is how long the peer has been silent, if it has not
    /// answered the latest output.
    pub fn finds_dead(&mut self, silence: Option<Duration>, now: Instant) -> bool {
        let is_dead = self.is_suspect && silence >= Some(MAX_SILENCE);
        self.is_suspect = silence.is_some();
        self.next_check = silence.map(|it| now + MAX_SILENCE.saturating_sub(it).max(RECHECK));
        is_dead
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `silence` gives the peer's silence in seconds, from the seconds since the write.
    fn seconds_until_dead(silence: fn(u64) -> Option<u64>) -> Option<u64> {
        let (mut watchdog, written) = (Watchdog::default(), Instant::now());
        watchdog.note_sent();
        loop {
            let now = watchdog.next_check()?;
            let seconds = (now - written).as_secs();
            if watchdog.finds_dead(silence(seconds).map(Duration::from_secs), now) {
                return Some(seconds);
            }
        }
    }

    #[test]
    fn silence_counts_from_the_last_sign_of_life_and_not_from_the_write() {
        assert_eq!(seconds_until_dead(Some), Some(110));
        assert_eq!(seconds_until_dead(|time| Some(time + 70)), Some(40));
    }

    #[test]
    fn a_late_answer_saves_the_link_and_so_does_one_that_is_on_its_way() {
        assert_eq!(seconds_until_dead(|time| (time < 91).then_some(time + 10)), None);
        assert_eq!(seconds_until_dead(|time| (time == 30).then_some(120)), None);
    }
}
