//! The limits on one client's input: how fast it may send lines and chat, and in which protocol.

use std::time::Duration;

use tokio::time::Instant;

use crate::protocol::{CHAT_LINES, CHAT_WINDOW, Input, Limit, MAX_LINE, ProtocolSniffer, Refusal};

const BURST: i32 = 200;
/// Twenty lines a second.
const TIME_PER_LINE: Duration = Duration::from_millis(50);
/// Twice what a player may send after an ending: a move that was on its way, a line of chat,
/// `review`, and the command for the next game.
const ANSWERS_TO_AN_ENDING: i32 = 8;
/// Room for the longest line, with its edits and telnet commands. More counts as another line.
const BYTES_PER_LINE: usize = 2 * MAX_LINE;

/// A token bucket for lines, and a sliding window for chat.
pub struct InputGuard {
    /// Every line is charged as it arrives, since only playing it can show that it is a valid move.
    tokens: i32,
    refilled: Instant,
    /// How many bytes have come since the last charge.
    bytes: u16,
    /// When the latest lines of chat were sent.
    chat: Vec<Instant>,
    sniffer: ProtocolSniffer,
    /// A limit that the client has exceeded without being closed, until it is reported.
    exceeded: Option<Limit>,
}

impl InputGuard {
    pub fn new(now: Instant) -> InputGuard {
        let (chat, sniffer, exceeded) = Default::default();
        InputGuard { tokens: BURST, refilled: now, bytes: 0, chat, sniffer, exceeded }
    }

    /// Counts `bytes` of input and the item that they complete, if any, and returns that item.
    pub(super) fn check(
        &mut self,
        input: Option<Input>,
        bytes: usize,
        now: Instant,
    ) -> Option<Input> {
        self.charge_bytes(bytes, now);
        let input = self.sniffer.check(input?);
        // Telnet options, keys and resizes come in bursts, so only their bytes count.
        if !matches!(input, Input::Reply(_) | Input::Screen(_) | Input::Ended) {
            self.charge_line(now);
        }
        Some(input)
    }

    pub(super) fn note_exceeded(&mut self, limit: Limit) {
        self.exceeded = Some(limit);
    }

    /// A limit that the client has exceeded without being closed. Each is returned once.
    pub fn take_exceeded(&mut self) -> Option<Limit> {
        self.exceeded.take()
    }

    fn charge_line(&mut self, now: Instant) {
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

    fn charge_bytes(&mut self, count: usize, now: Instant) {
        let bytes = usize::from(self.bytes) + count;
        (0..bytes / BYTES_PER_LINE).for_each(|_| self.charge_line(now));
        self.bytes = (bytes % BYTES_PER_LINE) as u16;
    }

    /// A valid move gets its own token back, and earns one more.
    pub(super) fn reward_move(&mut self) {
        self.tokens = BURST.min(self.tokens + 2);
    }

    /// Raises the line limit when somebody else ends a game, so that answering a run of quick
    /// endings is not taken for a flood.
    pub(super) fn allow_answers_to_an_ending(&mut self) {
        self.tokens = BURST.min(self.tokens + ANSWERS_TO_AN_ENDING);
    }

    /// Whether the client has sent too many lines. Those that are `queued` may yet turn out to be
    /// valid moves, so they do not count.
    pub(super) fn is_flooded(&self, queued: usize) -> bool {
        self.tokens < 0 && self.tokens.unsigned_abs() as usize > queued
    }

    /// Counts a line of chat, unless this limit or the table's refuses it.
    pub fn charge_chat(&mut self, table_has_room: bool, now: Instant) -> Result<(), Refusal> {
        self.chat.retain(|&sent| now - sent < CHAT_WINDOW);
        let is_too_fast = self.chat.len() >= CHAT_LINES;
        if is_too_fast || !table_has_room {
            self.note_exceeded(Limit::Chat);
            return Err(if is_too_fast { Refusal::ChatTooFast } else { Refusal::ChatTooBusy });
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
        let mut guard = InputGuard::new(now);
        (0..BURST + 2).for_each(|_| guard.charge_line(now));
        assert_eq!([1, 2].map(|queued| guard.is_flooded(queued)), [true, false]);
        guard.charge_line(now + 3 * TIME_PER_LINE);
        assert!(!guard.is_flooded(0));
    }

    #[test]
    fn chat_that_the_table_refuses_does_not_count_against_its_sender() {
        let now = Instant::now();
        let mut guard = InputGuard::new(now);
        assert_eq!(guard.charge_chat(false, now), Err(Refusal::ChatTooBusy));
        (0..CHAT_LINES).for_each(|_| guard.charge_chat(true, now).unwrap());
        assert_eq!(guard.charge_chat(false, now), Err(Refusal::ChatTooFast));
    }
}
