//! How fast one client may send lines and chat.

use std::time::Duration;

use tokio::time::Instant;

use crate::protocol::{CHAT_LINES, CHAT_WINDOW, MAX_LINE};

const BURST: i32 = 200;
/// Twenty lines a second.
const TIME_PER_LINE: Duration = Duration::from_millis(50);
/// Room for the longest line, with its edits and telnet commands. More counts as another line.
const BYTES_PER_LINE: usize = 2 * MAX_LINE;

/// A token bucket. Every line is paid for as it arrives, since only playing it can show that it
/// is a valid move.
pub struct LineAllowance {
    balance: i32,
    /// How many have come since the last charge.
    bytes: u16,
    refilled: Instant,
}

impl LineAllowance {
    pub fn new(now: Instant) -> LineAllowance {
        LineAllowance { balance: BURST, bytes: 0, refilled: now }
    }

    pub fn charge(&mut self, now: Instant) {
        let lines = now.duration_since(self.refilled).as_millis() / TIME_PER_LINE.as_millis();
        match u16::try_from(lines) {
            Ok(lines) if self.balance + i32::from(lines) < BURST => {
                self.balance += i32::from(lines);
                self.refilled += TIME_PER_LINE * u32::from(lines);
            }
            _ => *self = LineAllowance::new(now),
        }
        (self.balance, self.bytes) = (self.balance - 1, 0);
    }

    pub fn charge_bytes(&mut self, count: usize, now: Instant) {
        let bytes = usize::from(self.bytes) + count;
        (0..bytes / BYTES_PER_LINE).for_each(|_| self.charge(now));
        self.bytes = (bytes % BYTES_PER_LINE) as u16;
    }

    /// A valid move gets its own line back, and earns one more.
    pub fn reward(&mut self) {
        self.balance = BURST.min(self.balance + 2);
    }

    /// `queued` lines may yet turn out to be valid moves, and do not count.
    pub fn is_overdrawn(&self, queued: usize) -> bool {
        self.balance < 0 && self.balance.unsigned_abs() as usize > queued
    }
}

/// When the latest lines of chat were sent.
#[derive(Default)]
pub struct ChatAllowance(Box<[Instant]>);

impl ChatAllowance {
    /// Whether one more line may be sent now.
    pub fn has_room(&self, now: Instant) -> bool {
        self.recent(now).count() < CHAT_LINES
    }

    pub fn count(&mut self, now: Instant) {
        self.0 = self.recent(now).chain([now]).collect();
    }

    fn recent(&self, now: Instant) -> impl Iterator<Item = Instant> {
        self.0.iter().copied().filter(move |&sent| now.duration_since(sent) < CHAT_WINDOW)
    }
}
