//! Output that the client has not taken yet.
//!
//! At [`CAP`], the client's own input has to wait. Output that others cause stops at half of that,
//! so nobody else can bring a client there.

use std::{mem, time::Instant};

use crate::protocol::{Event, Goodbye, LineView, Style, Viewer};

const CAP: usize = 8 * 1024;
/// Room for the output of any move of the standard game.
const INITIAL_CAPACITY: usize = 896;

#[derive(Default)]
pub struct Outbox {
    bytes: Vec<u8>,
    is_behind: bool,
    has_paused: bool,
    /// A frame waits for the outbox to be empty.
    is_frame_waiting: bool,
    screen_request: Option<bool>,
}

impl Outbox {
    /// The only output for a client that gets no session.
    pub fn with_goodbye(style: Style, goodbye: Goodbye, now: Instant) -> Outbox {
        let (mut outbox, viewer) = (Outbox::default(), Viewer { style, ..Viewer::default() });
        LineView::default().show(outbox.buffer(), &Event::Bye(goodbye), viewer, now);
        outbox
    }

    /// The buffer to append output to.
    pub(super) fn buffer(&mut self) -> &mut Vec<u8> {
        if self.bytes.capacity() == 0 {
            self.bytes = Vec::with_capacity(INITIAL_CAPACITY);
        }
        &mut self.bytes
    }

    pub fn prepend(&mut self, bytes: Vec<u8>) {
        self.bytes.splice(..0, bytes);
    }

    pub fn unsent(&self) -> &[u8] {
        &self.bytes
    }

    /// Removes bytes that have been sent. An empty outbox holds no memory.
    pub fn consume(&mut self, count: usize) {
        match count == self.bytes.len() {
            true => (self.bytes, self.is_frame_waiting) = (Vec::new(), false),
            false => _ = self.bytes.drain(..count),
        }
    }

    /// Makes the [status](Outbox::status) change once all output has been sent.
    pub(super) fn report_when_empty(&mut self) {
        self.is_frame_waiting = true;
    }

    /// The flags that the session acts on. It has to run again when sending changes one.
    pub fn status(&self) -> impl PartialEq + use<> {
        (self.is_behind, self.is_full(), self.is_frame_waiting)
    }

    /// Asks the transport to start or stop reporting what a screen needs.
    pub(super) fn request_screen(&mut self, is_on: bool) {
        self.screen_request = Some(is_on);
    }

    pub fn take_screen_request(&mut self) -> Option<bool> {
        self.screen_request.take()
    }

    /// Notes that the client has been sent all that it will take for now. If `input_has_paused`,
    /// whatever it sends next may be an answer to that.
    pub fn note_flushed(&mut self, input_has_paused: bool) {
        self.is_behind = self.is_half_full();
        self.has_paused |= input_has_paused;
    }

    /// Whether there has been a flush with no input waiting, since the last call.
    pub(super) fn take_pause(&mut self) -> bool {
        mem::take(&mut self.has_paused)
    }

    /// Whether a spectator's news has to wait for the next flush.
    pub fn is_half_full(&self) -> bool {
        self.bytes.len() >= CAP / 2
    }

    /// Whether the latest flush left so much that what others cause is skipped.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// Whether the client's input and queued moves have to wait until some output has been sent.
    pub fn is_full(&self) -> bool {
        self.bytes.len() >= CAP
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_flush_leaves_puts_a_client_behind_and_that_comes_before_the_cap() {
        let mut outbox = Outbox::default();
        outbox.buffer().resize(CAP, b'x');
        assert_eq!([outbox.is_behind(), outbox.is_full()], [false, true]);
        for (sent, is_behind) in [(CAP / 2, true), (1, false)] {
            outbox.consume(sent);
            outbox.note_flushed(true);
            assert_eq!([outbox.is_behind(), outbox.is_full()], [is_behind, false]);
        }
        outbox.consume(CAP / 2 - 1);
        assert_eq!(outbox.bytes.capacity(), 0);
    }
}
