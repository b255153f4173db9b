//! How fast one client may send lines and chat.

use std::time::Duration;

use tokio::time::Instant;

use crate::protocol::{CHAT_LINES, CHAT_WINDOW, MAX_LINE, Refusal};

const BURST: i32 = 200;
/// Twenty lines a second.
const TIME_PER_LINE: Duration = Duration::from_millis(50);
/// A move that was on its way, a word of chat, a review, the next game, and as much again.
const ANSWERS_TO_AN_ENDING: i32 = 8;
/// Room for the longest line, with its edits and telnet commands. More counts as another line.
const BYTES_PER_LINE: usize = 2 * MAX_LINE;

/// A token bucket for lines, and a sliding window for chat.
pub struct RateLimiter {
    /// Every line is charged as it arrives, since only playing it can show that it is a valid move.
    tokens: i32,
    refilled: Instant,
    /// How many bytes have come since the last charge.
    bytes: u16,
    /// When the latest lines of chat were sent.
    chat: Vec<Instant>,
}

impl RateLimiter {
    pub fn new(now: Instant) -> RateLimiter {
        RateLimiter { tokens: BURST, refilled: now, bytes: 0, chat: Vec::new() }
    }

    pub fn charge_line(&mut self, now: Instant) {
        let lines = now.duration_since(self.refilled).as_millis() / TIME_PER_LINE.as_millis();
        match u16::try_from(lines) {
            Ok(lines) if self.tokens + i32::from(lines) < BURST => {
                self.tokens += i32::from(lines);
                self.refilled += TIME_PER_LINE * u32::from(lines);
            }
            _ => (self.tokens, self.refilled) = (BURST, now),
        }
        (self.tokens, self.bytes) = (self.tokens - 1, 0);
    }

    pub fn charge_bytes(&mut self, count: usize, now: Instant) {
        let bytes = usize::from(self.bytes) + count;
        (0..bytes / BYTES_PER_LINE).for_each(|_| self.charge_line(now));
        self.bytes = (bytes % BYTES_PER_LINE) as u16;
    }

    /// A valid move gets its own token back, and earns one more.
    pub fn reward_move(&mut self) {
        self.tokens = BURST.min(self.tokens + 2);
    }

    /// An opponent can end games at any speed, and answering that is no flood.
    pub fn allow_answers_to_an_ending(&mut self) {
        self.tokens = BURST.min(self.tokens + ANSWERS_TO_AN_ENDING);
    }

    /// `queued` lines may yet turn out to be valid moves, and do not count.
    pub fn is_exceeded(&self, queued: usize) -> bool {
        self.tokens < 0 && self.tokens.unsigned_abs() as usize > queued
    }

    /// Counts a line of chat, unless this limit or the table's refuses it.
    pub fn charge_chat(&mut self, table_has_room: bool, now: Instant) -> Result<(), Refusal> {
        self.chat.retain(|&sent| now - sent < CHAT_WINDOW);
        if self.chat.len() >= CHAT_LINES {
            return Err(Refusal::ChatTooFast);
        } else if !table_has_room {
            return Err(Refusal::ChatTooBusy);
        }
        self.chat.push(now);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queued_lines_do_not_count_and_tokens_come_back_with_time() {
        let now = Instant::now();
        let mut limiter = RateLimiter::new(now);
        (0..BURST + 2).for_each(|_| limiter.charge_line(now));
        assert_eq!([1, 2].map(|queued| limiter.is_exceeded(queued)), [true, false]);
        limiter.charge_line(now + 3 * TIME_PER_LINE);
        assert!(!limiter.is_exceeded(0));
    }

    #[test]
    fn chat_that_the_table_refuses_does_not_count_against_its_sender() {
        let now = Instant::now();
        let mut limiter = RateLimiter::new(now);
        assert_eq!(limiter.charge_chat(false, now), Err(Refusal::ChatTooBusy));
        (0..CHAT_LINES).for_each(|_| limiter.charge_chat(true, now).unwrap());
        assert_eq!(limiter.charge_chat(false, now), Err(Refusal::ChatTooFast));
    }
}
