//! Output that the client has not taken.
//!
//! What others cause is held back or skipped once there is a little of it, so only a client's own
//! requests can bring it to a limit.

use std::{mem, time::Duration};

use tokio::time::Instant;

use super::{Request, Session};
use crate::protocol::{Event, Goodbye, Limit, Notice};

/// This much output is sent without waiting for more. A client who leaves this much is *behind*.
const FULL: usize = 2 * 1024;
/// Without a large buffer, no more input is read once a client has left this much...
const STALLED: usize = 2 * FULL;
/// ...and it has this long to take some.
const STALL_TIMEOUT: Duration = Duration::from_secs(5);
/// Its queued lines wait too from this much on, which takes the many large boards of ultimate.
const SWAMPED: usize = 2 * STALLED;
const MAX_UNSENT: usize = 64 * 1024;

const NOT_READING: Goodbye = Goodbye::Limit(Limit::UnsentOutput);

#[derive(Default)]
pub struct Backlog {
    /// What the latest write left.
    level: Level,
    /// There has been input since that write, so new output is the client's own doing.
    has_asked: bool,
    missed: Missed,
    stall_deadline: Option<Instant>,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Level {
    #[default]
    KeepingUp,
    Behind,
    Stalled,
}

/// What the client has gone without, for lack of room.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Missed {
    #[default]
    Nothing,
    HeldBack,
    Skipped,
}

impl Backlog {
    pub fn input_received(&mut self) {
        (self.has_asked, self.stall_deadline) = (true, None);
    }

    /// Whether to leave `event` out. Others can repeat chat and notices without end, but each start,
    /// move and ending needs something from this player, or else [`Session::has_room`].
    pub fn skips(&mut self, event: &Event) -> bool {
        let skips = self.level >= Level::Behind
            && !self.has_asked
            && match event {
                Event::Notice(notice) => !matches!(notice, Notice::Key(_) | Notice::PlayersLeft),
                _ => matches!(event, Event::Chat { .. } | Event::RematchOffer { .. }),
            };
        if skips {
            self.missed = Missed::Skipped;
        }
        skips
    }
}

impl Session {
    /// Whether there is enough output to send it now.
    pub fn is_full(&mut self) -> bool {
        self.output().len() >= FULL
    }

    /// Whether more may be told that can wait. If not, [`Request::CaughtUp`] says when to go on.
    pub fn has_room(&mut self) -> bool {
        if self.is_full() {
            self.backlog.missed = self.backlog.missed.max(Missed::HeldBack);
        }
        !self.is_full()
    }

    pub fn is_behind(&self) -> bool {
        self.backlog.level >= Level::Behind
    }

    /// Whether input has to wait until the client reads.
    pub fn is_stalled(&self) -> bool {
        self.backlog.level == Level::Stalled
    }

    /// Whether queued lines have to wait as well. If so, [`Request::CaughtUp`] says when to go on.
    pub(super) fn is_swamped(&mut self) -> bool {
        self.is_stalled() && self.output().len() >= SWAMPED && !self.has_room()
    }

    /// Input is waiting behind a stall. Returns when to ask again, or fails if that time has come.
    pub fn stall(&mut self, now: Instant) -> Result<Instant, Goodbye> {
        self.output().shrink_to_fit();
        let deadline = *self.backlog.stall_deadline.get_or_insert(now + STALL_TIMEOUT);
        if now < deadline { Ok(deadline) } else { Err(NOT_READING) }
    }

    /// The client has been sent all that it will take for now.
    pub fn flushed(&mut self, has_large_buffer: bool) -> Option<Request> {
        self.screen.sent();
        let unsent = self.output().len();
        self.backlog.level = match unsent {
            ..FULL => Level::KeepingUp,
            STALLED.. if !has_large_buffer => Level::Stalled,
            _ => Level::Behind,
        };
        if mem::take(&mut self.backlog.has_asked) && unsent > MAX_UNSENT {
            return Some(Request::Leave(NOT_READING));
        }
        if self.is_behind() || self.backlog.missed == Missed::Nothing {
            return None;
        }
        if mem::take(&mut self.backlog.missed) == Missed::Skipped {
            self.tell(Notice::Skipped);
        }
        Some(Request::CaughtUp)
    }
}
