//! Lines typed before the player's turn, and their replay after a cancelled game.

use std::{collections::VecDeque, mem};

use crate::protocol::{Refusal, TypedMove};

const MAX_USED: usize = 32;

#[derive(Clone, Copy)]
pub enum Queued {
    Move(TypedMove),
    /// It is about the position at the player's turn, so it waits for that as a move does.
    Hint,
}

#[derive(Default)]
pub struct TypeAhead {
    queued: VecDeque<Queued>,
    /// The latest lines used up in a game that may yet be cancelled.
    used: Vec<Queued>,
    /// That game was cancelled with nothing queued, but a move may be waiting to be read.
    replay_is_undecided: bool,
    latest_was_queued: bool,
}

impl TypeAhead {
    pub fn len(&self) -> usize {
        self.queued.len()
    }

    pub fn is_empty(&self) -> bool {
        self.queued.is_empty()
    }

    /// Returns how many lines are queued now.
    pub fn push(&mut self, line: Queued, limit: usize) -> Result<usize, Refusal> {
        if self.len() >= limit {
            return Err(Refusal::QueueFull);
        }
        self.queued.push_back(line);
        if self.replay_is_undecided {
            self.replay(limit);
        }
        Ok(self.len())
    }

    pub fn pop(&mut self) -> Option<Queued> {
        self.queued.pop_front().inspect(|_| self.latest_was_queued = true)
    }

    /// A line is played as it is typed.
    pub fn bypass(&mut self) {
        self.latest_was_queued = false;
    }

    /// Whether the line that was played last came from the queue.
    pub fn latest_was_queued(&self) -> bool {
        self.latest_was_queued
    }

    /// Drops the queued lines, and returns how many there were.
    pub fn drop_queued(&mut self) -> usize {
        mem::take(&mut self.queued).len()
    }

    /// Keeps `entry` for [`TypeAhead::replay`]. The valid move comes last, so it always stays.
    pub fn remember_used(&mut self, entry: TypedMove) {
        if self.used.len() == MAX_USED {
            self.used.remove(0);
        }
        self.used.push(Queued::Move(entry));
    }

    pub fn forget_used(&mut self) {
        self.used = Vec::new();
        self.replay_is_undecided = false;
    }

    /// Puts what a cancelled game used in front of the queued lines, so that a script starts its
    /// next game from the top. With none queued, this waits for a [`TypeAhead::push`]: only moves
    /// sent ahead tell a script from a person, who wants to choose again.
    pub fn replay(&mut self, limit: usize) {
        self.replay_is_undecided = self.queued.is_empty() && !self.used.is_empty();
        if !self.replay_is_undecided {
            self.used.extend(self.queued.drain(..));
            self.queued = mem::take(&mut self.used).into();
            // Each cancelled game could otherwise leave the queue longer than the last.
            self.queued.truncate(MAX_USED + limit);
        }
    }

    pub fn replay_is_undecided(&self) -> bool {
        self.replay_is_undecided
    }
}
