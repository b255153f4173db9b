//! Output that the client has not taken yet, and what is done about a client that reads slowly.
//!
//! Output that others cause is skipped or held back once a little has piled up. So only a client's
//! own requests can bring its outbox to the limit.

use std::{mem, time::Duration};

use tokio::time::Instant;

use super::byte_queue::ByteQueue;
use crate::protocol::{Event, Goodbye, Limit, Notice, Screen, Style, Viewer};

/// This much is sent without waiting for more. A client that leaves this much unsent is behind.
const FULL: usize = 2 * 1024;
/// With this much unsent and no large send buffer, a client's input and queued moves wait.
const STALLED: usize = 2 * FULL;
/// How long a stalled client has to take some output before it is closed.
const STALL_TIMEOUT: Duration = Duration::from_secs(5);
/// A client with a large send buffer stalls with this much unsent, and is closed if its own input
/// leads to more.
const MAX_UNSENT: usize = 64 * 1024;

const NOT_READING: Goodbye = Goodbye::Limit(Limit::UnsentOutput);

#[derive(Default)]
pub struct Outbox {
    bytes: ByteQueue,
    /// How the client stood after the latest flush.
    reader: Reader,
    /// Input has come since that flush, so new output is the client's own doing.
    has_new_input: bool,
    missed: Missed,
    stall_deadline: Option<Instant>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Reader {
    #[default]
    KeepingUp,
    Behind,
    Stalled,
}

/// What a client has gone without, for lack of room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Missed {
    #[default]
    Nothing,
    HeldBack,
    Skipped,
}

impl Outbox {
    /// The only output for a client that gets no session.
    pub fn with_goodbye(style: Style, goodbye: Goodbye) -> Outbox {
        let (mut outbox, viewer) = (Outbox::default(), Viewer { style, ..Viewer::default() });
        Screen::default().show(outbox.buffer(), &Event::Bye(goodbye), viewer);
        outbox
    }

    /// The buffer to append output to.
    pub(super) fn buffer(&mut self) -> &mut Vec<u8> {
        self.bytes.back()
    }

    pub fn prepend(&mut self, bytes: Vec<u8>) {
        self.bytes.prepend(bytes);
    }

    /// The next chunk to send. It is empty only once everything has been sent.
    pub fn unsent(&self) -> &[u8] {
        self.bytes.front()
    }

    /// Removes bytes that have been sent.
    pub fn consume(&mut self, count: usize) {
        self.bytes.consume(count);
    }

    pub fn is_full(&self) -> bool {
        self.bytes.len() >= FULL
    }

    pub fn is_behind(&self) -> bool {
        self.reader != Reader::KeepingUp
    }

    /// Whether input and queued moves have to wait until the client reads.
    pub fn is_stalled(&self) -> bool {
        self.reader == Reader::Stalled
    }

    /// Whether to leave `event` out. Others can repeat chat and notices without end. Each start,
    /// move and ending needs something from this player, or is held back while the outbox is full.
    pub(super) fn skips(&self, event: &Event) -> bool {
        let is_expendable = match event {
            // The next snapshot has all that this one has.
            Event::Snapshot(..) => return self.is_behind(),
            Event::Notice(Notice::Key(_) | Notice::PlayersLeft) => false,
            Event::Notice(Notice::Hint(..) | Notice::Review(_) | Notice::Candidates(..)) => false,
            Event::Notice(Notice::RoomSaved(_) | Notice::LastSaveFailed(_)) => false,
            Event::Notice(_) | Event::Chat(_) | Event::RematchOffer { .. } => true,
            Event::Updated(_) => true,
            _ => false,
        };
        is_expendable && self.is_behind() && !self.has_new_input
    }

    pub(super) fn note_skipped(&mut self, event: &Event) {
        match event {
            Event::Snapshot(..) => self.note_held_back(),
            _ => self.missed = Missed::Skipped,
        }
    }

    /// Notes that output is waiting for room, so that the session reports when there is some.
    pub fn note_held_back(&mut self) {
        self.missed = self.missed.max(Missed::HeldBack);
    }

    /// Whether there is no room for more. If so, the session reports when there is.
    pub fn holds_back(&mut self) -> bool {
        let is_full = self.is_full();
        if is_full {
            self.note_held_back();
        }
        is_full
    }

    pub(super) fn note_input(&mut self) {
        (self.has_new_input, self.stall_deadline) = (true, None);
    }

    /// Starts the stall timer, unless it is running. Returns its deadline, or fails once that is
    /// past.
    pub fn time_stall(&mut self, now: Instant) -> Result<Instant, Goodbye> {
        let deadline = *self.stall_deadline.get_or_insert(now + STALL_TIMEOUT);
        if now < deadline { Ok(deadline) } else { Err(NOT_READING) }
    }

    /// Judges what a flush has left. Returns what the client had missed, once it has caught up.
    pub(super) fn end_flush(&mut self, has_large_buffer: bool) -> Result<Missed, Goodbye> {
        let limit = if has_large_buffer { MAX_UNSENT } else { STALLED };
        self.reader = match self.bytes.len() {
            ..FULL => Reader::KeepingUp,
            unsent if unsent < limit => Reader::Behind,
            _ => Reader::Stalled,
        };
        self.bytes.shrink();
        if mem::take(&mut self.has_new_input) && self.bytes.len() > MAX_UNSENT {
            return Err(NOT_READING);
        }
        Ok(if self.is_behind() { Missed::Nothing } else { mem::take(&mut self.missed) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn left_with(unsent: usize, has_large_buffer: bool) -> Outbox {
        let mut outbox = Outbox::default();
        outbox.buffer().resize(unsent, b'x');
        outbox.end_flush(has_large_buffer).unwrap();
        outbox
    }

    #[test]
    fn a_client_falls_behind_then_stalls_and_a_large_buffer_puts_off_the_stall() {
        let state = |it: Outbox| [it.is_behind(), it.is_stalled()];
        assert_eq!(state(left_with(FULL - 1, false)), [false, false]);
        assert_eq!(state(left_with(FULL, false)), [true, false]);
        assert_eq!(state(left_with(STALLED, false)), [true, true]);
        assert_eq!(state(left_with(MAX_UNSENT - 1, true)), [true, false]);
        assert_eq!(state(left_with(MAX_UNSENT, true)), [true, true]);
    }

    #[test]
    fn only_a_clients_own_input_gets_it_closed_and_no_answer_to_that_is_skipped() {
        let mut outbox = left_with(MAX_UNSENT + 1, true);
        assert!(outbox.skips(&Notice::StillHere.into()));
        outbox.note_input();
        assert!(!outbox.skips(&Notice::StillHere.into()));
        assert_eq!(outbox.end_flush(true), Err(NOT_READING));
    }

    #[test]
    fn what_was_missed_is_reported_once_and_only_after_catching_up() {
        let mut outbox = left_with(FULL, false);
        outbox.note_skipped(&Notice::StillHere.into());
        outbox.note_held_back();
        assert_eq!(outbox.end_flush(false), Ok(Missed::Nothing));
        outbox.consume(1);
        let reports = [(); 2].map(|()| outbox.end_flush(false));
        assert_eq!(reports, [Ok(Missed::Skipped), Ok(Missed::Nothing)]);
    }
}
