//! Lines typed before the player's turn, and the `quit` or end of input that waits behind them.

use std::mem;

use crate::protocol::{Refusal, TypedMove};

const MAX_USED: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Queued {
    Move(TypedMove),
    /// A hint is about the position at the player's turn, so it waits for that as a move does.
    Hint,
}

/// What follows the queued lines.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tail {
    #[default]
    MoreInput,
    Quit,
    EndOfInput,
}

#[derive(Default)]
pub struct InputQueue {
    /// Oldest first.
    queued: Vec<Queued>,
    tail: Tail,
    /// The latest lines used up in a game that may yet be cancelled, for [`InputQueue::replay`].
    used: Vec<Queued>,
    /// A game was cancelled with nothing queued. Its lines are replayed only if it turns out that
    /// another move was already waiting to be read.
    replay_is_undecided: bool,
    latest_was_queued: bool,
    /// The input has paused since the last line was queued, as it does when a person types.
    has_paused: bool,
}

impl InputQueue {
    pub fn len(&self) -> usize {
        self.queued.len()
    }

    pub fn is_empty(&self) -> bool {
        self.queued.is_empty()
    }

    pub fn tail(&self) -> Tail {
        self.tail
    }

    /// Returns how many lines are queued now.
    pub fn push(&mut self, line: Queued, limit: usize) -> Result<usize, Refusal> {
        if self.tail == Tail::Quit {
            return Err(Refusal::Quitting);
        } else if self.len() >= limit {
            return Err(Refusal::QueueFull);
        }
        self.queued.push(line);
        self.has_paused = false;
        if self.replay_is_undecided {
            self.replay(limit);
        }
        Ok(self.len())
    }

    /// Drops the last lines that can be no move, such as a farewell before `quit`, and returns how
    /// many. A script sends its lines with no pause and expects their errors, so those stay.
    pub fn drop_typed_junk(&mut self) -> usize {
        let before = self.len();
        let is_junk = |line: &mut Queued| *line == Queued::Move(TypedMove::Junk);
        while self.has_paused && self.queued.pop_if(is_junk).is_some() {}
        before - self.len()
    }

    pub fn push_quit(&mut self) {
        self.tail = Tail::Quit;
    }

    /// Notes the end of input. If a `quit` is queued, that stays the reason for leaving.
    pub fn push_end_of_input(&mut self) {
        if self.tail == Tail::MoreInput {
            self.tail = Tail::EndOfInput;
        }
    }

    pub fn pop(&mut self) -> Option<Queued> {
        let line = (!self.is_empty()).then(|| self.queued.remove(0));
        line.inspect(|_| self.latest_was_queued = true)
    }

    /// Notes that a line is played as it is typed.
    pub fn bypass(&mut self) {
        self.latest_was_queued = false;
    }

    /// Whether the line that was played last came from the queue.
    pub fn latest_was_queued(&self) -> bool {
        self.latest_was_queued
    }

    /// Drops the queued lines and a queued `quit`, and returns how many lines there were.
    pub fn cancel(&mut self) -> usize {
        self.tail = Tail::MoreInput;
        mem::take(&mut self.queued).len()
    }

    /// Drops all that was typed for one game, and returns how many lines were still queued.
    pub fn clear(&mut self) -> usize {
        self.forget_used();
        mem::take(&mut self.queued).len()
    }

    /// Keeps a line for a replay. At the limit the oldest is dropped, which is never the valid
    /// move: that comes after the player's invalid ones.
    pub fn remember_used(&mut self, typed: TypedMove) {
        if self.used.len() == MAX_USED {
            self.used.remove(0);
        }
        self.used.push(Queued::Move(typed));
    }

    pub fn forget_used(&mut self) {
        self.used = Vec::new();
        self.replay_is_undecided = false;
    }

    /// Puts what a cancelled game used in front of the queued lines, so that a script starts its
    /// next game from the top. With none queued, this waits for a [`InputQueue::push`]: only moves
    /// sent ahead tell a script from a person, who wants to choose again.
    pub fn replay(&mut self, limit: usize) {
        self.replay_is_undecided = self.queued.is_empty() && !self.used.is_empty();
        if !self.replay_is_undecided {
            self.used.append(&mut self.queued);
            self.queued = mem::take(&mut self.used);
            // Each cancelled game could otherwise leave the queue longer than the last.
            self.queued.truncate(MAX_USED + limit);
        }
    }

    pub fn replay_is_undecided(&self) -> bool {
        self.replay_is_undecided
    }

    /// Notes that all input so far has been read. No move was waiting, so there will be no replay.
    pub fn input_paused(&mut self) {
        self.has_paused = true;
        if self.replay_is_undecided {
            self.forget_used();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIVE: TypedMove = TypedMove::One(5);

    #[test]
    fn no_line_is_queued_past_the_limit_or_behind_quit_until_cancel() {
        let mut queue = InputQueue::default();
        assert_eq!([(); 2].map(|()| queue.push(Queued::Hint, 1)), [Ok(1), Err(Refusal::QueueFull)]);
        queue.push_quit();
        assert_eq!((queue.clear(), queue.push(Queued::Hint, 1)), (1, Err(Refusal::Quitting)));
        assert_eq!((queue.cancel(), queue.push(Queued::Hint, 1)), (0, Ok(1)));
    }

    #[test]
    fn replays_go_in_front_and_do_not_grow_the_queue_without_end() {
        let mut queue = InputQueue::default();
        queue.push(Queued::Hint, 8).unwrap();
        for _ in 0..100 {
            queue.remember_used(FIVE);
            queue.replay(8);
        }
        assert_eq!((queue.len(), queue.pop()), (MAX_USED + 8, Some(Queued::Move(FIVE))));
    }
}
