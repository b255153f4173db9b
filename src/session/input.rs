//! What each line and command does. Every command is answered here or turned into a [`Request`],
//! wherever the player happens to be.

use tokio::time::Instant;

use super::{
    Sending, Session,
    activity::{Activity, Role},
    coaching::Question,
    request::Request,
    type_ahead::Queued,
};
use crate::protocol::{
    Command, Event, Goodbye, Input, Limit, Line, Notice, Refusal, Requirement, Style, TypedMove,
    Typo,
};

impl Session {
    /// Bytes have come, whether or not they complete an item of input.
    pub fn count_bytes(&mut self, bytes: usize, now: Instant) {
        self.backlog.input_received();
        self.lines.charge_bytes(bytes, now);
    }

    pub fn receive(&mut self, input: Input, now: Instant) -> Option<Request> {
        self.idle_deadline = None;
        // Telnet options come in bursts, and are paid for by their bytes.
        if !matches!(input, Input::Reply(_) | Input::Ended) {
            self.lines.charge(now);
        }
        if matches!(input, Input::Line(_) | Input::TooLong) {
            self.screen.line_typed();
            self.attendance.line_received();
        }
        match input {
            Input::Line(line) => return self.take_line(Line::parse(&line, self.variant())),
            Input::TooLong => {
                self.exceeded = Some(Limit::LineLength);
                return self.take_entry(TypedMove::Junk, Some(Typo::TooLong));
            }
            Input::Endless => return Some(Request::Leave(Goodbye::Limit(Limit::NoLineEnd))),
            Input::Foreign => return Some(Request::Leave(Goodbye::Limit(Limit::Protocol))),
            Input::Reply(bytes) => self.output().extend(bytes),
            Input::AreYouThere => self.tell(Notice::StillHere),
            Input::LeaveKey | Input::Interrupt => return Some(Request::Leave(Goodbye::Quit)),
            Input::EndOfFile => return self.quit(),
            Input::Ended => self.end_input(),
        }
        None
    }

    fn take_line(&mut self, line: Line) -> Option<Request> {
        match line {
            Line::Empty if self.takes_a_move_now() => {
                return self.take_entry(TypedMove::Junk, None);
            }
            Line::Empty => {}
            Line::Move(entry) => return self.take_entry(entry, None),
            Line::Mistyped => return self.take_entry(TypedMove::Junk, Some(Typo::Words)),
            Line::NearMiss(word) => {
                return self.take_entry(TypedMove::Junk, Some(Typo::NearMiss(word)));
            }
            Line::Command(
                Ok(Command::Say(_)) | Err(Refusal::NothingToSay | Refusal::ChatTooLong),
            ) if !self.terms.has_chat => self.tell(Refusal::ChatIsOff),
            Line::Command(command) => return self.carry_out(command),
        }
        None
    }

    pub(super) fn carry_out(&mut self, command: Result<Command, Refusal>) -> Option<Request> {
        command.and_then(|command| self.obey(command)).unwrap_or_else(|refusal| {
            if refusal == Refusal::ChatTooLong {
                self.exceeded = Some(Limit::Chat);
            }
            self.tell(refusal);
            None
        })
    }

    fn obey(&mut self, command: Command) -> Result<Option<Request>, Refusal> {
        match command {
            Command::Help(topic) => self.tell(self.help(topic)?),
            Command::Analyze(board) => {
                let may_advise = !self.activity.is_playing(Role::AgainstPerson);
                self.tell(Notice::Analysis { board, may_advise });
            }
            Command::Board => self.show_board()?,
            Command::Review => return self.ask(Question::Review),
            Command::Retry => return self.ask(Question::Retry),
            // Against a person, it would be cheating.
            Command::Hint if !self.has(Requirement::ComputerGame) => return Err(Refusal::NoHint),
            Command::Hint if self.is_to_move() => return self.ask(Question::Hint),
            Command::Hint => {
                let count = self.keep(Queued::Hint)?;
                self.tell(Notice::Queued(count));
            }
            Command::Variant(variant) => return Ok(self.choose(variant)),
            Command::Style(style) => self.set_style(style),
            Command::Color(on) => {
                self.screen.set_color(on);
                self.tell(Notice::ColorSet);
                self.show_running_game();
            }
            Command::Mute => {
                self.screen.toggle_mute();
                self.tell(Notice::MuteSet);
            }
            Command::Cancel => {
                self.sending = Sending::Open;
                let dropped = self.ahead.drop_queued();
                self.tell(Notice::Dropped(dropped));
            }
            Command::Name(name) => {
                self.name = name.clone();
                self.tell(Notice::Named(name));
                return Ok(Some(Request::Renamed));
            }
            Command::Go(to) if self.waiting_at().is_some_and(|venue| to.is(venue)) => {
                self.tell(Notice::StillWaiting)
            }
            Command::Go(to) => return Ok(Some(Request::Go(to))),
            Command::Quit => return Ok(self.quit()),
            Command::Say(text) => return Ok(Some(Request::Say(text))),
            Command::Resign => return Ok(Some(Request::Resign)),
            Command::Rematch => return Ok(Some(Request::Rematch)),
            Command::Games => return Ok(Some(Request::Games)),
        }
        Ok(None)
    }

    fn quit(&mut self) -> Option<Request> {
        if !self.has_lines_pending() || self.sending == Sending::Quitting {
            return Some(Request::Leave(Goodbye::Quit));
        }
        self.sending = Sending::Quitting;
        self.tell(Notice::QuitQueued);
        None
    }

    fn end_input(&mut self) {
        if self.sending == Sending::Open {
            self.sending = Sending::Ended;
        }
        if self.reason_to_leave().is_none() {
            // If the client has closed outright, this write brings back a reset.
            self.tell(Notice::InputEnded);
        }
    }

    fn show_board(&mut self) -> Result<(), Refusal> {
        match &self.activity {
            Activity::InGame { .. } => self.show_running_game(),
            Activity::Waiting(venue) => self.tell(Event::Waiting(venue.clone())),
            _ => {
                let last = self.finished.as_ref().ok_or(Refusal::NoGame)?;
                self.show(&Event::Recap(last.view.clone(), last.ending), last.side);
            }
        }
        Ok(())
    }

    pub(super) fn show_running_game(&mut self) {
        if let Some(view) = self.activity.view() {
            self.tell(Event::Position(view.clone()));
        }
    }

    fn set_style(&mut self, style: Style) {
        let is_news = style != self.screen.style();
        self.screen.set_style(style);
        // A program has skipped all that came before, so it is told again where it stands.
        match (style, &self.activity) {
            (Style::Json, Activity::Waiting(venue)) => self.tell(Event::Waiting(venue.clone())),
            (Style::Json, Activity::InGame { view, side: None, .. }) if is_news => {
                self.start_watching(view.clone());
            }
            (Style::Json, Activity::InGame { view, side, key }) => {
                self.tell(Event::Start { view: view.clone(), you: *side, key: *key });
            }
            _ => {
                self.tell(Notice::StyleSet);
                self.show_running_game();
            }
        }
    }
}
