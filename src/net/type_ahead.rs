//! Lines typed before the player's turn.

use std::collections::VecDeque;

use crate::protocol::{Entry, MAX_QUEUED, Refusal};

#[derive(Default)]
pub struct TypeAhead {
    queued: VecDeque<Entry>,
    /// The latest lines taken while the game could still be cancelled.
    taken: VecDeque<Entry>,
    /// `quit` waits behind the queued lines.
    pub quitting: bool,
}

impl TypeAhead {
    pub fn len(&self) -> usize {
        self.queued.len()
    }

    pub fn is_empty(&self) -> bool {
        self.queued.is_empty()
    }

    /// Returns how many lines are queued now.
    pub fn push(&mut self, entry: Entry) -> Result<usize, Refusal> {
        if self.quitting {
            return Err(Refusal::Quitting);
        }
        if self.len() >= MAX_QUEUED {
            return Err(Refusal::QueueFull);
        }
        self.queued.push_back(entry);
        Ok(self.len())
    }

    pub fn pop(&mut self) -> Option<Entry> {
        self.queued.pop_front()
    }

    /// Keeps `entry` for [`TypeAhead::put_back`]. The valid move comes last, so it always stays.
    pub fn remember(&mut self, entry: Entry) {
        if self.taken.len() == MAX_QUEUED {
            self.taken.pop_front();
        }
        self.taken.push_back(entry);
    }

    /// Queues again what a cancelled game took, so that a script starts its next game from the top.
    pub fn put_back(&mut self) {
        self.taken.append(&mut self.queued);
        std::mem::swap(&mut self.queued, &mut self.taken);
        // Each cancelled game could otherwise leave the queue longer than the last.
        self.queued.truncate(2 * MAX_QUEUED);
    }

    /// Drops the queued lines, and returns how many there were.
    pub fn drop_queued(&mut self) -> usize {
        std::mem::take(&mut self.queued).len()
    }

    pub fn forget_taken(&mut self) {
        self.taken = VecDeque::new();
    }
}
