//! One player's state, as a machine with no socket and no clock.
//!
//! A [`Session`] has two users. Its *holder*, the lobby or a table, tells it [`Update`]s and hears
//! its [`Request`]s. Its *driver*, a `Player`, brings it input and drains its [`Outbox`]. The
//! session answers every line that concerns only this player, wherever they are.

mod activity;
mod coach;
mod config;
mod display;
mod idle;
mod input_queue;
mod interpreter;
mod outbox;
mod preference;
mod profile;
mod rate_limit;
mod request;
mod situation;
#[cfg(test)]
mod tests;
mod update;

use tokio::time::Instant;

use self::{
    activity::{Activity, Role},
    coach::{Coach, Question},
    display::Display,
    idle::IdleTracker,
    input_queue::{InputQueue, Tail},
    interpreter::Interpreter,
    outbox::Missed,
    rate_limit::RateLimiter,
};
pub use self::{
    config::SessionConfig, outbox::Outbox, profile::Profile, request::Request, update::Update,
};
use crate::{
    game::{Advice, Mark, SearchJob},
    protocol::{
        Command, Ending, Event, Goodbye, Input, Limit, Line, Notice, PlayerId, ProtocolSniffer,
        Refusal, RoomName, Typo, View, max_queued,
    },
};

pub struct Session {
    profile: Profile,
    activity: Activity,
    queue: InputQueue,
    coach: Coach,
    idle: IdleTracker,
    limiter: RateLimiter,
    sniffer: ProtocolSniffer,
    display: Display,
    exceeded: Option<Limit>,
}

/// What the holder calls.
impl Session {
    pub fn new(id: PlayerId, config: &SessionConfig, now: Instant) -> Session {
        Session {
            profile: Profile::new(id, config),
            activity: Activity::Idle,
            queue: InputQueue::default(),
            coach: Coach::new(config.search_budget),
            idle: IdleTracker::new(config),
            limiter: RateLimiter::new(now),
            sniffer: ProtocolSniffer::default(),
            display: Display::default(),
            exceeded: None,
        }
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn activity(&self) -> &Activity {
        &self.activity
    }

    pub fn outbox(&mut self) -> &mut Outbox {
        self.display.outbox()
    }

    /// Whether the player has delayed first moves for too long, without sending a line.
    pub fn is_away(&self) -> bool {
        self.idle.is_away()
    }

    /// Counts a line of chat, unless the player is chatting too fast or their table is.
    pub fn charge_chat(&mut self, table_has_room: bool, now: Instant) -> Result<(), Refusal> {
        let charged = self.limiter.charge_chat(table_has_room, now);
        charged.inspect_err(|_| self.exceeded = Some(Limit::Chat))
    }

    /// Shows the player what `update` means for them. Nothing else changes their activity.
    pub fn tell(&mut self, update: impl Into<Update>) {
        let update = update.into();
        let next = self.activity.after(&update, &self.profile);
        match update {
            Update::Event(event) => self.follow(event, next.as_ref()),
            Update::MoveAccepted => {
                self.limiter.reward_move();
                if self.coach.question() == Some(Question::Hint) {
                    self.coach.drop_question();
                    self.show(Refusal::MovedMeanwhile);
                }
            }
            Update::Paired(now) => {
                self.show_any(self.idle.has_waited_long(now).then_some(Notice::OpponentArrived));
            }
            Update::PairedWithComputer => self.profile.count_computer(),
            Update::Lost => self.show_any(self.coach.offer_review()),
            Update::Requeued => self.queue.replay(max_queued(self.profile.variant())),
            Update::Left | Update::OpponentReturned | Update::JoinedAudience => self.stop_waiting(),
            Update::MatchOver(room) => self.offer_new_game(room),
            Update::RematchAsked => self.show(Notice::RematchAsked),
            Update::OpponentLeft { who, room } => match &next {
                None => {}
                Some(Activity::Waiting(venue)) => {
                    self.show(Notice::OpponentLeftRoom { who, has_asked: true });
                    self.show(Event::Waiting(venue.clone()));
                }
                Some(Activity::AloneInRoom(_)) if !self.profile.is_program() => {
                    self.show(Notice::OpponentLeftRoom { who, has_asked: false });
                    self.offer_new_game(None);
                }
                Some(_) => {
                    self.show(Notice::OpponentLeft(who));
                    self.offer_new_game(room);
                }
            },
            Update::TookSeat { name, variant } => {
                self.profile.set_name(name);
                self.profile.preference().inherit(variant);
            }
            Update::MissedEnding { view, side, ending } => {
                let recap = Event::Recap(view.clone(), ending);
                self.display.show_as(Some(side), &recap, &self.profile, &self.activity);
                self.finish(view, Some(side), ending);
            }
        }
        if let Some(next) = next {
            self.activity = next;
        }
    }

    /// Handles an event that leads to the `next` activity, if any.
    fn follow(&mut self, event: Event, next: Option<&Activity>) {
        let side = self.activity.side();
        if let Event::End(_, ending) = event
            && self.activity.role() != Some(Role::AgainstComputer)
            && side.is_none_or(|side| ending.dropout() != Some(side))
        {
            self.limiter.allow_answers_to_an_ending();
        }
        match (&event, next) {
            (Event::Waiting(_), None) | (Event::Bye(Goodbye::HungUp), _) => {}
            (Event::Start { view, .. }, Some(Activity::BetweenGames(_))) => {
                self.stop_waiting();
                self.show(Notice::NotShown(view.game.variant()));
            }
            (_, Some(Activity::InGame { view, side, .. })) => {
                self.display.show_as(*side, &event, &self.profile, &self.activity);
                let rules = self.profile.preference().game_started(view.game.variant());
                self.show_any(rules);
                self.idle.reset_idle_timer();
                if !view.may_be_cancelled {
                    self.queue.forget_used();
                }
            }
            // The queued lines stay until the table says whether another game follows.
            (Event::End(_, ending), _) if ending.is_cancellation() => {
                self.show(event.clone());
                self.drop_question();
            }
            (Event::End(view, ending), _) => {
                self.show(event.clone());
                if side.is_some() {
                    let offer = self.profile.preference().game_ended(view.game.variant(), *ending);
                    self.show_any(offer);
                }
                self.finish(view.clone(), side, *ending);
            }
            (Event::Refused(refusal), _) => self.interpreter().refuse(refusal.clone()),
            _ => self.show(event),
        }
    }

    fn finish(&mut self, view: View, side: Option<Mark>, ending: Ending) {
        self.drop_question();
        self.stop_waiting();
        self.coach.remember(view, side, ending);
    }

    /// After a game ends, an open question would be about another game than the player meant.
    fn drop_question(&mut self) {
        if self.coach.drop_question().is_some() {
            self.show(Refusal::EndedMeanwhile);
        }
    }

    /// The player awaits no game any more, so nothing that was typed for one may fire in another.
    fn stop_waiting(&mut self) {
        self.idle.stop_waiting();
        if let dropped @ 1.. = self.queue.clear() {
            self.show(Notice::Dropped(dropped));
        }
    }

    fn offer_new_game(&mut self, room: Option<RoomName>) {
        self.stop_waiting();
        self.show(Notice::OfferNewGame);
        self.show_any(room.map(Notice::OfferRoom));
    }
}

/// What the driver calls.
impl Session {
    /// Does all that needs no more input: prompts, plays queued lines, and leaves after the last.
    pub fn advance(&mut self) -> Option<Request> {
        if self.limiter.is_exceeded(self.queue.len()) {
            return Some(Request::Leave(Goodbye::Limit(Limit::LineRate)));
        }
        if let Some(request) = self.interpreter().play_queued() {
            return Some(request);
        }
        if self.idle.mark_away_if_due() {
            return Some(Request::Away);
        }
        self.reason_to_leave().map(Request::Leave)
    }

    /// Takes `bytes` of input, and the item that they complete, if any.
    pub fn receive(&mut self, input: Option<Input>, bytes: usize, now: Instant) -> Option<Request> {
        self.outbox().note_input();
        self.limiter.charge_bytes(bytes, now);
        let input = self.sniffer.check(input?);
        self.idle.reset_idle_timer();
        // Telnet options come in bursts, and are charged by their bytes.
        if !matches!(input, Input::Reply(_) | Input::Ended) {
            self.limiter.charge_line(now);
        }
        if matches!(input, Input::Line(_) | Input::TooLong(_)) {
            self.display.screen().line_typed();
            self.idle.line_received();
        }
        let leave = |goodbye| Some(Request::Leave(goodbye));
        match input {
            Input::Line(line) => return self.take_line(Line::parse(&line, self.profile.variant())),
            Input::TooLong(_) => return self.take_line(Line::Typo(Typo::TooLong)),
            Input::EndOfFile => return self.take_line(Line::Command(Ok(Command::Quit))),
            Input::LeaveKey | Input::Interrupt => return leave(Goodbye::Quit),
            Input::Endless => return leave(Goodbye::Limit(Limit::NoLineEnd)),
            Input::Foreign => return leave(Goodbye::Limit(Limit::Protocol)),
            Input::Reply(bytes) => self.outbox().buffer().extend(bytes),
            Input::AreYouThere => self.show(Notice::StillHere),
            Input::Ended => {
                self.queue.push_end_of_input();
                // If the client has closed outright, this notice brings back a reset.
                self.show_any(self.reason_to_leave().is_none().then_some(Notice::InputEnded));
            }
        }
        None
    }

    fn take_line(&mut self, line: Line) -> Option<Request> {
        match line {
            Line::Typo(Typo::TooLong) => self.exceeded = Some(Limit::LineLength),
            Line::Command(Err(Refusal::ChatTooLong)) if self.profile.has_chat() => {
                self.exceeded = Some(Limit::Chat);
            }
            _ => {}
        }
        self.interpreter().take_line(line)
    }

    /// Notes that the client has been sent all that it will take for now.
    pub fn flushed(&mut self, has_large_buffer: bool) -> Option<Request> {
        self.display.screen().sent();
        match self.outbox().end_flush(has_large_buffer) {
            Err(goodbye) => Some(Request::Leave(goodbye)),
            Ok(Missed::Nothing) => None,
            Ok(missed) => {
                self.show_any((missed == Missed::Skipped).then_some(Notice::Skipped));
                Some(Request::CaughtUp)
            }
        }
    }

    /// Notes that all input so far has been received. Returns when to call again if no more comes,
    /// or fails after the idle timeout.
    pub fn pause(&mut self, now: Instant) -> Result<Option<Instant>, Goodbye> {
        self.queue.input_paused();
        self.idle.tick(&self.activity, now)
    }

    pub fn has_queued_lines(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Whether the result of the latest search is still wanted.
    pub fn has_question(&self) -> bool {
        self.coach.question().is_some()
    }

    /// The search for a new question. The driver runs it, and calls [`Session::advise`].
    pub fn take_search(&mut self) -> Option<SearchJob<Advice>> {
        self.coach.take_job()
    }

    /// Answers the open question.
    pub fn advise(&mut self, advice: Advice) -> Option<Request> {
        self.interpreter().advise(advice)
    }

    /// A limit that the client has exceeded without being closed. Each is returned once.
    pub fn take_exceeded(&mut self) -> Option<Limit> {
        self.exceeded.take()
    }

    /// A player who will send no more stays for as long as nothing is needed of them.
    fn reason_to_leave(&self) -> Option<Goodbye> {
        let goodbye = match self.queue.tail() {
            Tail::MoreInput => return None,
            Tail::Quit => Goodbye::Quit,
            Tail::EndOfInput if self.activity.expects_a_turn() => Goodbye::InputEnded,
            Tail::EndOfInput => Goodbye::HungUp,
        };
        let has_more_to_see = self.activity.view().is_some() && !self.activity.is_on_turn();
        (!self.has_queued_lines() && !self.has_question() && !has_more_to_see).then_some(goodbye)
    }

    fn interpreter(&mut self) -> Interpreter<'_> {
        let Session { activity, profile, queue, coach, display, .. } = self;
        Interpreter { activity, profile, queue, coach, display }
    }

    fn show(&mut self, event: impl Into<Event>) {
        self.display.show(event.into(), &self.profile, &self.activity);
    }

    fn show_any(&mut self, notice: Option<Notice>) {
        notice.into_iter().for_each(|notice| self.show(notice));
    }
}
