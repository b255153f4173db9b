//! Lines that are no command. Each counts as a move, and gets at most one notice.

use super::{Request, Sending, Session};
use crate::protocol::{Entry, Event, MoveError, Need, Notice, Refusal, Slip, Style};

impl Session {
    /// While a replay is undecided, lines were sent before this game, and so count as typed ahead.
    pub(super) fn takes_a_move_now(&self) -> bool {
        self.activity.is_on_turn() && !self.ahead.replay_is_undecided()
    }

    /// Plays `entry`, queues it, or says why it is not kept. `slip` is what the parser saw in it.
    pub(super) fn take_entry(&mut self, entry: Entry, slip: Option<Slip>) -> Option<Request> {
        if self.takes_a_move_now() {
            return self.play_now(entry, slip);
        }
        let answer = if !self.activity.expects_a_turn() {
            slip.map_or(Notice::NotKept, |slip| self.explain(slip)).into()
        } else {
            self.queue(entry, slip).map_or_else(Event::from, Event::from)
        };
        self.tell(answer);
        None
    }

    fn play_now(&mut self, entry: Entry, slip: Option<Slip>) -> Option<Request> {
        self.ahead.bypass();
        let request = self.attempt(entry);
        // The error of `grid` asks for numbers, which is no help to someone who has typed one.
        let style = self.screen.style();
        let is_unhelpful = style == Style::Grid && entry.cell(style) == Err(MoveError::NotAMove);
        if let Some(slip) = slip.or(is_unhelpful.then_some(Slip::Notation)) {
            self.tell(self.explain(slip));
        }
        request
    }

    fn queue(&mut self, entry: Entry, slip: Option<Slip>) -> Result<Notice, Refusal> {
        if self.sending == Sending::Quitting {
            return Err(Refusal::Quitting);
        }
        let count = self.ahead.push(entry)?;
        let is_misspelled = entry.cell(self.screen.style()).is_err();
        Ok(match slip.or(is_misspelled.then_some(Slip::Notation)) {
            Some(slip) => Notice::QueuedSlip { slip, may_chat: self.has(Need::Listener) },
            None => Notice::Queued(count),
        })
    }

    pub(super) fn attempt(&mut self, entry: Entry) -> Option<Request> {
        if self.activity.view().is_some_and(|view| view.may_be_cancelled) {
            self.ahead.remember_used(entry);
        }
        match entry.cell(self.screen.style()) {
            Ok(cell) => Some(Request::Move(cell)),
            Err(error) => {
                self.tell(Refusal::Move(error));
                None
            }
        }
    }
}
