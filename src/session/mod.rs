//! One player's state, as a machine with no socket and no clock.
//!
//! A [`Session`] has two users. Its *holder*, the lobby or a table, tells it [`Update`]s and hears
//! its [`Request`]s. Its *driver*, a `Player`, brings it input and drains its [`Outbox`].
//!
//! This file only connects the parts. The [`interpreter`] decides what each line does, and the
//! [`follower`] what follows from each update.

mod coach;
mod coach_commands;
mod config;
mod display;
mod follower;
mod guard;
mod idle;
mod input_queue;
mod interpreter;
mod ladder;
mod outbox;
mod place;
mod preference;
mod profile;
mod questions;
mod receiver;
mod request;
mod screen;
mod situation;
#[cfg(test)]
mod tests;
mod thinking;
mod update;

use std::{mem, sync::Arc};

use tokio::time::Instant;

use self::{
    coach::Coach, display::Display, idle::IdleTracker, input_queue::InputQueue,
    interpreter::Interpreter, situation::Situation, thinking::ThinkingTimer,
};
pub use self::{
    config::SessionConfig,
    guard::InputGuard,
    outbox::Outbox,
    place::Place,
    profile::Profile,
    receiver::Received,
    request::{AccountStatus, Lookup, Refresh, Request, Status},
    update::Update,
};
use crate::{
    deadline::earliest,
    game::{Advice, SearchJob},
    protocol::{Event, Goodbye, Limit, Notice, PlayerId, Style, Told},
};

pub struct Session {
    pub profile: Profile,
    pub guard: InputGuard,
    place: Place,
    queue: InputQueue,
    coach: Coach,
    display: Display,
    idle: IdleTracker,
    thinking: ThinkingTimer,
    told: Told,
    /// The status that the holder was last told of.
    reported: Status,
    /// News has been left out, since the client was behind.
    has_skipped: bool,
    /// The client has sent part of a line, and no line end yet.
    is_mid_line: bool,
}

/// What the holder calls.
impl Session {
    pub fn new(id: PlayerId, config: &Arc<SessionConfig>, now: Instant) -> Session {
        let mut session = Session {
            profile: Profile::new(id, config),
            guard: InputGuard::new(now),
            place: Place::Menu,
            queue: InputQueue::default(),
            coach: Coach::new(config.search_budget),
            display: Display::new(now),
            idle: IdleTracker::default(),
            thinking: ThinkingTimer::default(),
            told: Told::default(),
            reported: Status::default(),
            has_skipped: false,
            is_mid_line: false,
        };
        if config.style == Style::Screen {
            let (display, situation) = session.split();
            display.open_screen(None, &situation);
        }
        session.show(Event::Opening);
        session
    }

    pub fn tell(&mut self, update: Update, now: Instant) {
        self.wake(now);
        follower::follow(self, update);
    }

    /// Ends a series of updates. A `json` client now gets one snapshot for all of them.
    pub fn show_snapshot(&mut self) {
        let next_level = self.coach.ladder.suggested_level();
        self.display.show_snapshot(&self.profile, &self.place, next_level);
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    pub fn status(&self) -> Status {
        Status {
            is_away: self.idle.is_away(),
            awaits_hint: self.coach.questions.has_hint(),
            is_behind: self.display.outbox.is_behind(),
        }
    }

    pub fn account_status(&self) -> AccountStatus {
        AccountStatus { settings: self.profile.settings(), is_playing: self.place.side().is_some() }
    }

    /// Whether the player has a screen, and is in no room or queue.
    pub fn shows_a_menu(&self) -> bool {
        self.display.screen.is_some() && matches!(self.place, Place::Menu)
    }
}

/// What the driver calls.
impl Session {
    /// Does all that needs no more input: prompts, plays queued lines, and leaves after the last.
    pub fn advance(&mut self, now: Instant) -> Option<Request> {
        self.wake(now);
        if self.guard.is_flooded(self.queue.len()) {
            return Some(Request::Leave(Goodbye::Limit(Limit::LineRate)));
        }
        if !self.display.outbox.is_behind() && mem::take(&mut self.has_skipped) {
            follower::catch_up(self);
        }
        if !self.place.expects_a_turn() {
            self.drop_queued_lines();
        }
        self.show_snapshot();
        if let Some(request) = self.interpreter().play_queued() {
            return Some(request);
        }
        let status = self.status();
        if mem::replace(&mut self.reported, status) != status {
            return Some(Request::StatusChanged);
        }
        self.situation().reason_to_leave().map(Request::Leave)
    }

    pub fn receive(&mut self, received: Received, now: Instant) -> Option<Request> {
        self.wake(now);
        receiver::receive(self, received)
    }

    /// Brings the session's timers and screen up to date. Returns when to call again, or fails
    /// after the idle timeout.
    pub fn tick(&mut self) -> Result<Option<Instant>, Goodbye> {
        let now = self.display.time;
        let holds_up_a_game = self.situation().awaits_computer();
        let thinking = self.thinking.tick(holds_up_a_game || self.has_question(), now);
        if thinking.is_some_and(|due| due <= now) {
            self.show(if holds_up_a_game { Notice::Thinking } else { Notice::CoachIsBusy });
        }
        // At the menu, an account waits for challenges and for its turn.
        let awaits_news = self.profile.account().is_some() && matches!(self.place, Place::Menu);
        if self.has_question() || awaits_news {
            self.idle.reset_idle_timer();
        }
        let idle = self.idle.tick(&self.place, &self.profile, now)?;
        let warning = self.idle.warning_due(&self.place, &self.profile.config, now);
        if warning == Some(now) {
            let notice = self.idle.warn(&self.profile.config);
            self.show_any(notice);
        }
        let (display, situation) = self.split();
        Ok(earliest(earliest(thinking, display.draw(&situation)), earliest(idle, warning)))
    }

    pub fn outbox(&mut self) -> &mut Outbox {
        &mut self.display.outbox
    }

    pub fn has_queued_lines(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Whether the result of the latest search is still wanted.
    pub fn has_question(&self) -> bool {
        !self.coach.questions.is_empty()
    }

    /// The search for the open questions. The driver runs it, and calls [`Session::advise`].
    pub fn take_search(&mut self) -> Option<SearchJob<Advice>> {
        self.coach.questions.take_job()
    }

    /// Answers the open questions with the result of their search.
    pub fn advise(&mut self, advice: Advice, now: Instant) -> Option<Request> {
        self.wake(now);
        if self.coach.questions.has_hint() {
            self.thinking = ThinkingTimer::Stopped;
        }
        self.idle.reset_idle_timer();
        self.interpreter().advise(advice)
    }

    pub fn say_goodbye(&mut self, goodbye: Goodbye) {
        self.wake(self.display.time);
        let (display, situation) = self.split();
        display.close_screen(&situation);
        if goodbye != Goodbye::HungUp {
            self.show(Event::Bye(goodbye));
        }
    }
}

/// What the parts call.
impl Session {
    /// Takes in what has happened since the session last ran.
    fn wake(&mut self, now: Instant) {
        self.display.time = now;
        if self.display.outbox.take_pause() {
            self.display.input_paused();
            self.queue.input_paused();
        }
    }

    fn situation(&self) -> Situation<'_> {
        let Session { profile, place, queue, coach, .. } = self;
        Situation { profile, place, queue, coach }
    }

    fn split(&mut self) -> (&mut Display, Situation<'_>) {
        let Session { profile, place, queue, coach, display, .. } = self;
        (display, Situation { profile, place, queue, coach })
    }

    fn interpreter(&mut self) -> Interpreter<'_> {
        let Session { place, profile, queue, coach, display, .. } = self;
        Interpreter { place, profile, queue, coach, display }
    }

    fn drop_queued_lines(&mut self) {
        if let dropped @ 1.. = self.queue.clear() {
            self.show(Notice::Dropped(dropped));
        }
    }

    fn show<'e>(&mut self, event: impl Into<Event<'e>>) {
        self.display.show(event, &self.profile, &self.place);
    }

    fn show_any(&mut self, notice: Option<Notice>) {
        if let Some(notice) = notice {
            self.show(notice);
        }
    }
}
