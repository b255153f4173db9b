//! Lines that are no command. Each counts as a move, and gets at most one notice.

use super::{Request, Sending, Session, coaching::Question, type_ahead::Queued};
use crate::{
    game::Move,
    protocol::{Event, MoveError, Notice, Refusal, Requirement, TypedMove, Typo, max_queued},
};

impl Session {
    /// A move that is typed behind `hint` waits for the hint.
    pub(super) fn is_to_move(&self) -> bool {
        self.activity.is_on_turn() && self.question != Some(Question::Hint)
    }

    /// While a replay is undecided, lines were sent before this game, and so count as typed ahead.
    pub(super) fn takes_a_move_now(&self) -> bool {
        self.is_to_move() && !self.ahead.replay_is_undecided()
    }

    /// Plays `entry`, queues it, or says why it is not kept. `typo` is what the parser saw in it.
    pub(super) fn take_entry(&mut self, entry: TypedMove, typo: Option<Typo>) -> Option<Request> {
        if self.takes_a_move_now() {
            return self.play_now(entry, typo);
        }
        let answer = if !self.activity.expects_a_turn() {
            typo.map_or(Notice::NotKept, |typo| self.explain(typo)).into()
        } else {
            self.queue(entry, typo).map_or_else(Event::from, Event::from)
        };
        self.tell(answer);
        None
    }

    fn play_now(&mut self, entry: TypedMove, typo: Option<Typo>) -> Option<Request> {
        self.ahead.bypass();
        let request = self.attempt(entry);
        let is_unhelpful =
            entry.gets_an_unhelpful_error(self.screen.style(), self.next_move().variant());
        if let Some(typo) = typo.or(is_unhelpful.then_some(Typo::Notation)) {
            self.tell(self.explain(typo));
        }
        request
    }

    fn queue(&mut self, entry: TypedMove, typo: Option<Typo>) -> Result<Notice, Refusal> {
        let count = self.keep(Queued::Move(entry))?;
        let is_misspelled = self.read(entry).is_err();
        Ok(match typo.or(is_misspelled.then_some(Typo::Notation)) {
            Some(typo) => Notice::QueuedTypo { typo, may_chat: self.has(Requirement::ChatPartner) },
            None => Notice::Queued(count),
        })
    }

    /// Keeps `line` for the player's turn, and returns how many are queued now.
    pub(super) fn keep(&mut self, line: Queued) -> Result<usize, Refusal> {
        if self.sending == Sending::Quitting {
            return Err(Refusal::Quitting);
        }
        self.ahead.push(line, max_queued(self.next_move().variant()))
    }

    fn read(&self, entry: TypedMove) -> Result<Move, MoveError> {
        entry.to_move(self.screen.style(), self.next_move().variant())
    }

    pub(super) fn attempt(&mut self, entry: TypedMove) -> Option<Request> {
        if self.activity.view().is_some_and(|view| view.may_be_cancelled) {
            self.ahead.remember_used(entry);
        }
        match self.read(entry) {
            Ok(chosen) => Some(Request::Move(chosen)),
            Err(error) => {
                self.tell(Refusal::Move(error));
                None
            }
        }
    }
}
