//! One player's state, as a machine with no socket and no clock.
//!
//! A [`Session`] is given the client's input and is told of events. It appends what the client
//! should read to its output, answers every line that concerns only this player, and yields the
//! rest as [`Request`]s. Its driver calls, in a loop:
//!
//! 1. [`Session::advance`], for whatever needs no more input;
//! 2. [`Session::receive`], if there is input;
//! 3. otherwise [`Session::pause`], and then waits for input or for [`Session::deadline`].
//!
//! After each write it calls [`Session::flushed`], so the session knows how well its client reads.
//! If the session has a [`Session::thought`], the driver has that worked out meanwhile.

mod activity;
mod allowance;
mod attendance;
mod backlog;
mod coaching;
mod events;
mod guidance;
mod input;
mod moves;
mod parting;
mod request;
#[cfg(test)]
mod tests;
mod type_ahead;
mod variants;

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;

use self::{
    activity::Activity,
    allowance::{ChatAllowance, LineAllowance},
    attendance::Attendance,
    backlog::Backlog,
    coaching::{Finished, Question},
    type_ahead::{Queued, TypeAhead},
    variants::Taste,
};
pub use self::{activity::Role, request::Request};
use crate::{
    game::Variant,
    protocol::{Command, Goodbye, Limit, Name, PlayerId, Screen, Style},
};

pub struct Session {
    id: PlayerId,
    name: Name,
    screen: Screen,
    backlog: Backlog,
    activity: Activity,
    /// The latest game that was not cancelled. Boxed, so that a first game does not pay for it.
    finished: Option<Box<Finished>>,
    question: Option<Question>,
    taste: Taste,
    ahead: TypeAhead,
    sending: Sending,
    lines: LineAllowance,
    chat: ChatAllowance,
    terms: Arc<Terms>,
    /// Set when input pauses outside a game, and cleared by input or a game.
    idle_deadline: Option<Instant>,
    attendance: Attendance,
    exceeded: Option<Limit>,
    computers_met: u32,
}

/// The host's settings for every player. All sessions share one. A time of `None` is for ever.
pub struct Terms {
    /// How long they may be silent outside a game, before they are closed.
    pub idle: Option<Duration>,
    /// The same while they owe a first move, before they are away.
    pub first_move: Option<Duration>,
    pub has_chat: bool,
    /// What they play until they choose.
    pub variant: Variant,
    pub search_budget: crate::game::SearchBudget,
}

/// Whether the client has more moves to send.
#[derive(Clone, Copy, PartialEq)]
enum Sending {
    Open,
    /// `quit` waits behind the queued lines.
    Quitting,
    Ended,
}

impl Session {
    pub fn new(id: PlayerId, style: Style, terms: Arc<Terms>, now: Instant) -> Session {
        Session {
            id,
            name: Name::Guest(id),
            screen: Screen::new(style),
            backlog: Backlog::default(),
            activity: Activity::Resting,
            finished: None,
            question: None,
            taste: Taste::default(),
            ahead: TypeAhead::default(),
            sending: Sending::Open,
            lines: LineAllowance::new(now),
            chat: ChatAllowance::default(),
            terms,
            attendance: Attendance::default(),
            idle_deadline: None,
            exceeded: None,
            computers_met: 0,
        }
    }

    pub fn id(&self) -> PlayerId {
        self.id
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn has_queued_lines(&self) -> bool {
        !self.ahead.is_empty()
    }

    /// Whether they have owed first moves for too long, without sending a line.
    pub fn is_away(&self) -> bool {
        self.attendance.is_away()
    }

    /// What the client has yet to be sent. The driver removes what it sends.
    pub fn output(&mut self) -> &mut Vec<u8> {
        self.screen.output()
    }

    /// The limit that the client has just exceeded, once.
    pub fn take_exceeded(&mut self) -> Option<Limit> {
        self.exceeded.take()
    }

    /// Prompts, plays queued lines, and leaves if that is all that is left to do.
    pub fn advance(&mut self) -> Option<Request> {
        if self.lines.is_overdrawn(self.ahead.len()) {
            return Some(Request::Leave(Goodbye::Limit(Limit::LineRate)));
        }
        while self.is_to_move() && !self.is_swamped() {
            self.screen.prompt(self.next_move());
            let request = match self.ahead.pop() {
                Some(Queued::Move(entry)) => self.attempt(entry),
                Some(Queued::Hint) => self.carry_out(Ok(Command::Hint)),
                None => break,
            };
            if request.is_some() {
                return request;
            }
        }
        if self.attendance.take_absence(self.terms.first_move) {
            return Some(Request::Away);
        }
        self.reason_to_leave().map(Request::Leave)
    }

    /// All that the client has sent so far has been received. Fails if it has been idle too long.
    pub fn pause(&mut self, now: Instant) -> Result<(), Goodbye> {
        if self.ahead.replay_is_undecided() {
            self.ahead.forget_used();
        }
        self.attendance.update(self.activity.holdup(), now);
        if let (Some(timeout), None) = (self.terms.idle, self.activity.view())
            && *self.idle_deadline.get_or_insert(now + timeout) <= now
        {
            return Err(Goodbye::Limit(Limit::Idle));
        }
        Ok(())
    }

    /// Whether a pause changes anything. In mid-game it does not, and the clock need not be read.
    pub fn minds_pauses(&self) -> bool {
        self.activity.view().is_none_or(|view| view.may_be_cancelled)
            || !self.attendance.is_present()
    }

    /// When [`Session::pause`] is due again.
    pub fn deadline(&self) -> Option<Instant> {
        self.idle_deadline.or(self.attendance.deadline(self.terms.first_move))
    }

    /// Whether something that the player has typed is still to be played or answered.
    fn has_lines_pending(&self) -> bool {
        self.has_queued_lines() || self.has_question()
    }

    /// A player who has said all that they will say stays for as long as nothing is needed of them.
    fn reason_to_leave(&self) -> Option<Goodbye> {
        let goodbye = match (self.sending, &self.activity) {
            (Sending::Open, _) => return None,
            (Sending::Quitting, _) => Goodbye::Quit,
            (
                Sending::Ended,
                Activity::Resting | Activity::BetweenGames(_) | Activity::LeftBehind(_),
            ) => Goodbye::HungUp,
            (Sending::Ended, _) => Goodbye::InputEnded,
        };
        let has_more_to_see = self.activity.view().is_some() && !self.activity.is_on_turn();
        (!self.has_lines_pending() && !has_more_to_see).then_some(goodbye)
    }
}
