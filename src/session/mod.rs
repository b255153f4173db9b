//! One player's state, as a machine with no socket and no clock.
//!
//! A [`Session`] has two users. Its *holder*, the lobby or a table, tells it [`Update`]s and hears
//! its [`Request`]s. Its *driver*, a `Player`, brings it input and drains its [`Outbox`]. The
//! session answers every line that concerns only this player, wherever they are.

mod activity;
mod byte_queue;
mod coach;
mod coach_commands;
mod config;
mod display;
mod idle;
mod input_queue;
mod interpreter;
mod ladder;
mod outbox;
mod preference;
mod profile;
mod questions;
mod rate_limit;
mod request;
mod situation;
#[cfg(test)]
mod tests;
mod thinking;
mod update;

use std::{mem, sync::Arc};

use tokio::time::Instant;

use self::{
    activity::{Activity, Role},
    coach::Coach,
    display::Display,
    idle::IdleTracker,
    input_queue::{InputQueue, Tail},
    interpreter::Interpreter,
    ladder::Ladder,
    outbox::Missed,
    rate_limit::RateLimiter,
    situation::Situation,
    thinking::ThinkingTimer,
};
pub use self::{
    config::SessionConfig,
    outbox::Outbox,
    profile::Profile,
    request::{Lookup, Request},
    update::Update,
};
use crate::{
    deadline::earliest,
    game::{Advice, Mark, SearchJob},
    protocol::{
        Command, Ending, Event, Goodbye, Input, Limit, Line, Notice, OwnSeat, PlayerId,
        ProtocolSniffer, Query, Refusal, RoomKind, Snapshot, Style, Typo, View, max_queued,
    },
};

pub struct Session {
    profile: Profile,
    activity: Activity,
    queue: InputQueue,
    coach: Coach,
    ladder: Ladder,
    idle: IdleTracker,
    thinking: ThinkingTimer,
    /// What the holder last heard of.
    reported: Status,
    /// The client has sent part of a line, and no line end yet.
    is_mid_line: bool,
    limiter: RateLimiter,
    sniffer: ProtocolSniffer,
    display: Display,
    exceeded: Option<Limit>,
}

/// The facts that a table acts on as soon as they change, although no line says them.
#[derive(Clone, Copy, Default, PartialEq)]
struct Status {
    is_away: bool,
    awaits_hint: bool,
}

/// What the holder calls.
impl Session {
    pub fn new(id: PlayerId, config: &Arc<SessionConfig>, now: Instant) -> Session {
        Session {
            profile: Profile::new(id, config),
            activity: Activity::Idle,
            queue: InputQueue::default(),
            coach: Coach::new(config.search_budget),
            ladder: Ladder::default(),
            idle: IdleTracker::new(config.clone()),
            thinking: ThinkingTimer::default(),
            reported: Status::default(),
            is_mid_line: false,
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

    pub fn situation(&self) -> Situation<'_> {
        let Session { profile, activity, queue, coach, .. } = self;
        Situation { profile, activity, queue, coach }
    }

    /// Counts a line of chat, unless the player is chatting too fast or their table is.
    pub fn charge_chat(&mut self, table_has_room: bool, now: Instant) -> Result<(), Refusal> {
        let charged = self.limiter.charge_chat(table_has_room, now);
        charged.inspect_err(|_| self.exceeded = Some(Limit::Chat))
    }

    /// Shows a snapshot, if the style has them, with the parts that only the session knows.
    pub fn show_snapshot(&mut self, snapshot: &Snapshot, mut own: Option<OwnSeat>, now: Instant) {
        if !self.profile.reads_snapshots() {
            return;
        }
        let mut snapshot = Box::new(snapshot.clone());
        snapshot.view.clock.run_until(now.into_std());
        if let Some(own) = &mut own {
            own.next_level = self.ladder.suggested_level().filter(|_| snapshot.may_rematch);
            if let Some(lines) = &mut own.chat {
                lines.retain(|it| self.profile.hears(it.id));
            }
        }
        self.show(Event::Snapshot(snapshot, own));
    }

    /// Shows the player what `update` means for them. Nothing else changes their activity.
    pub fn tell(&mut self, update: impl Into<Update>) {
        let update = update.into();
        let next = self.activity.after(&update);
        match update {
            Update::Event(event) => self.follow(event, next.as_ref()),
            Update::MoveAccepted => {
                self.limiter.reward_move();
                if self.situation().awaits_hint() {
                    self.coach.questions.close();
                    self.show(Refusal::MovedMeanwhile);
                }
            }
            Update::Undone(undone) => {
                if self.situation().awaits_hint() {
                    self.coach.questions.close();
                }
                self.drop_queued_lines();
                self.show(Notice::Undone(undone));
            }
            Update::Paired(now) => {
                if self.idle.has_waited_long(now) {
                    self.show(Notice::OpponentArrived);
                }
            }
            Update::PairedWithComputer => self.profile.count_computer(),
            Update::Lost => self.show_any(self.coach.offer_review()),
            Update::Requeued => self.queue.replay(max_queued(self.profile.variant())),
            Update::Left => self.leave(),
            Update::MatchOver => {
                self.leave();
                self.show(Notice::OfferNewGame);
            }
            Update::NoOffer | Update::JoinedAudience => self.stop_waiting(),
            Update::OpponentAbsent => {}
            Update::ExemptFromIdleTimeout => self.idle.set_exempt(true),
            Update::RematchAsked => self.show(Notice::RematchAsked),
            Update::RematchDeclined { is_own } => {
                self.stop_waiting();
                // A program plays until its `rematch` is refused.
                self.show(if is_own {
                    Event::from(Notice::Declined)
                } else {
                    Refusal::Declined.into()
                });
            }
            Update::Returned(name, variant) => {
                self.profile.set_name(name);
                self.profile.preference().set_default(variant);
            }
            Update::MissedEnding { view, side, ending } => {
                let recap = Event::Recap(view.clone(), ending);
                self.display.show_as(Some(side), &recap, &self.profile, &self.activity);
                if !ending.is_cancellation() {
                    self.finish(view, Some(side), ending);
                }
            }
        }
        if let Some(next) = next {
            self.activity = next;
        }
    }

    /// Handles an event that leads to the `next` activity, if any.
    fn follow(&mut self, event: Event, next: Option<&Activity>) {
        let side = self.activity.side();
        let is_out_of_time = match event {
            Event::Notice(Notice::Hurry(_)) => true,
            Event::End(_, ending) => {
                self.count_ending(ending);
                side.is_some_and(|side| ending.is_timeout_of(side))
            }
            Event::Start { .. } | Event::Moved(_) => {
                // A new turn has a wait of its own, and a clock that is not paused.
                (self.thinking, self.reported.awaits_hint) = (ThinkingTimer::Stopped, false);
                false
            }
            _ => false,
        };
        match (&event, next) {
            (Event::Waiting { .. }, None) | (Event::Bye(Goodbye::HungUp), _) => {}
            (_, Some(Activity::InGame { view, side, .. })) => {
                if !self.outbox().skips(&event) {
                    self.display.show_as(*side, &event, &self.profile, &self.activity);
                }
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
                if let Some(side) = side {
                    self.ladder.record(view, side, ending.winner());
                    let offer = self.profile.preference().game_ended(view.game.variant(), *ending);
                    self.show_any(offer);
                }
                self.finish(view.clone(), side, *ending);
            }
            (Event::Notice(Notice::OfferRematch), _) => self.show(self.ladder.closing_notice()),
            (Event::Refused(refusal), _) => self.interpreter().refuse(refusal.clone()),
            _ => self.show(event),
        }
        if is_out_of_time && self.is_mid_line {
            self.show(Notice::NeedsLineEnd);
        }
    }

    /// An ending that another person has brought about earns the lines to answer it.
    fn count_ending(&mut self, ending: Ending) {
        let has_dropped_out = ending.dropout().is_some_and(|it| self.activity.side() == Some(it));
        if !has_dropped_out && self.activity.role() != Some(Role::AgainstComputer) {
            self.limiter.allow_answers_to_an_ending();
        }
    }

    fn finish(&mut self, view: Arc<View>, side: Option<Mark>, ending: Ending) {
        self.drop_question();
        self.stop_waiting();
        self.coach.remember(view, side, ending);
    }

    /// After a game ends, an open question would be about another game than the player meant.
    fn drop_question(&mut self) {
        if !self.coach.questions.close().is_empty() {
            self.show(Refusal::EndedMeanwhile);
        }
    }

    /// The player awaits no game any more, so nothing that was typed for one may fire in another.
    fn stop_waiting(&mut self) {
        self.idle.stop_waiting();
        self.drop_queued_lines();
    }

    fn drop_queued_lines(&mut self) {
        if let dropped @ 1.. = self.queue.clear() {
            self.show(Notice::Dropped(dropped));
        }
    }

    fn leave(&mut self) {
        self.stop_waiting();
        self.idle.set_exempt(false);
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
        self.idle.mark_away_if_due();
        let status =
            Status { is_away: self.is_away(), awaits_hint: self.situation().awaits_hint() };
        if mem::replace(&mut self.reported, status) != status {
            return Some(Request::StatusChanged);
        }
        self.reason_to_leave().map(Request::Leave)
    }

    /// Takes `bytes` of input, and the item that they complete, if any.
    pub fn receive(&mut self, input: Option<Input>, bytes: usize, now: Instant) -> Option<Request> {
        self.outbox().note_input();
        self.limiter.charge_bytes(bytes, now);
        let input = self.sniffer.check(input?);
        // Telnet options come in bursts, and are charged by their bytes.
        if !matches!(input, Input::Reply(_) | Input::Ended) {
            self.limiter.charge_line(now);
        }
        let query = match &input {
            Input::Line(line) if self.profile.style() == Style::Json => Query::parse(line),
            _ => None,
        };
        // Queries and heartbeats come with nobody at the keyboard, so they put off no timeout.
        match query {
            Some(Query::Info) => return Some(Request::Lookup(Lookup::Info)),
            Some(Query::Peek(Err(refusal))) => self.show(refusal),
            Some(Query::Peek(Ok(peek))) => match self.activity {
                Activity::Idle => return Some(Request::Peek(peek)),
                _ => self.show(Refusal::NotAtMenu),
            },
            Some(Query::Ping) => self.show(Notice::Pong),
            None if input == Input::Heartbeat => {}
            None => return self.take_input(input, now),
        }
        None
    }

    fn take_input(&mut self, input: Input, now: Instant) -> Option<Request> {
        self.idle.reset_idle_timer();
        if matches!(input, Input::Line(_) | Input::TooLong(_)) {
            self.display.screen().line_typed();
            self.idle.line_received();
        }
        let leave = |goodbye| Some(Request::Leave(goodbye));
        match input {
            Input::Line(line) => {
                return self.take_line(Line::parse(&line, self.profile.variant()), now);
            }
            Input::TooLong(_) => return self.take_line(Line::Typo(Typo::TooLong), now),
            Input::EndOfFile => return self.take_line(Line::Command(Ok(Command::Quit)), now),
            Input::CtrlD => return leave(Goodbye::Quit),
            Input::CtrlC | Input::Interrupt => return leave(Goodbye::Interrupted),
            Input::Endless => return leave(Goodbye::Limit(Limit::NoLineEnd)),
            Input::Foreign => return leave(Goodbye::Limit(Limit::Protocol)),
            Input::BadMessage => return leave(Goodbye::Limit(Limit::BadMessage)),
            Input::SeveralLines => self.show(Refusal::LineEndInside),
            Input::Heartbeat => {}
            Input::Reply(bytes) => self.outbox().buffer().extend(bytes),
            Input::AreYouThere => self.show(Notice::StillHere),
            Input::Ended => {
                self.queue.push_end_of_input();
                // If the client has closed outright, this notice brings back a reset.
                if self.reason_to_leave().is_none() {
                    self.show(Notice::InputEnded);
                }
            }
        }
        None
    }

    fn take_line(&mut self, line: Line, now: Instant) -> Option<Request> {
        match line {
            Line::Typo(Typo::TooLong) => self.exceeded = Some(Limit::LineLength),
            Line::Command(Err(Refusal::ChatTooLong)) if self.profile.has_chat() => {
                self.exceeded = Some(Limit::Chat);
            }
            Line::Command(Ok(_)) => self.activity.run_clock(now),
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
                if missed == Missed::Skipped {
                    self.show(Notice::Skipped);
                }
                Some(Request::CaughtUp)
            }
        }
    }

    /// Notes that all input so far has been received. Returns when to call again if no more comes,
    /// or fails after the idle timeout.
    pub fn pause(&mut self, now: Instant) -> Result<Option<Instant>, Goodbye> {
        self.queue.input_paused();
        let thinking = self.thinking.tick(self.situation().awaits_computer(), now);
        if thinking.is_some_and(|due| due <= now) {
            self.show(Notice::Thinking);
        }
        if self.has_question() {
            self.idle.reset_idle_timer();
        }
        let idle = self.idle.tick(&self.activity, now)?;
        Ok(earliest(thinking, idle))
    }

    /// Notes whether the client has left a line unfinished.
    pub fn set_mid_line(&mut self, is_mid_line: bool) {
        self.is_mid_line = is_mid_line;
    }

    pub fn has_queued_lines(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Whether the result of the latest search is still wanted.
    pub fn has_question(&self) -> bool {
        !self.coach.questions.is_empty()
    }

    /// The search for the open questions. The driver runs its next step, and calls
    /// [`Session::advise`] with the rest.
    pub fn take_search(&mut self) -> Option<SearchJob<Advice>> {
        self.coach.questions.take_job()
    }

    /// Takes what a step has left of the search, and answers the open questions if that is done.
    pub fn advise(&mut self, rest: SearchJob<Advice>, now: Instant) -> Option<Request> {
        if self.situation().awaits_hint() {
            self.thinking = ThinkingTimer::Stopped;
        }
        self.idle.reset_idle_timer();
        self.activity.run_clock(now);
        self.interpreter().advise(rest)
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
        // The move of a friend who is absent from an invitation may be days away.
        let expects_a_move =
            |it: &Arc<View>| it.kind != RoomKind::Invitation || !it.is_absent[it.game.next_mark()];
        let has_more_to_see =
            self.activity.view().is_some_and(expects_a_move) && !self.activity.is_on_turn();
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
        if let Some(notice) = notice {
            self.show(notice);
        }
    }
}
