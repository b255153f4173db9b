//! What each line and command does. Every command is answered here or turned into a [`Request`],
//! wherever the player happens to be.

use tokio::time::Instant;

use super::{Activity, Finished, Player, Request};
use crate::{
    net::telnet::Input,
    protocol::{Command, Entry, Event, Goodbye, Limit, Line, Name, Notice, Refusal, Style},
};

impl Player {
    /// `None` is the end of input.
    pub(super) fn take_input(&mut self, input: Option<Input>) -> Option<Request> {
        let Some(input) = input else {
            self.input_ended = true;
            if self.reason_to_leave().is_none() {
                // If the client has closed outright, this write brings back a reset.
                self.send(Notice::InputEnded);
            }
            return None;
        };
        if matches!(input, Input::Line(_) | Input::TooLong) {
            self.screen.line_typed();
        }
        // Telnet options come in bursts, and the limit on input without a line end bounds them.
        if !matches!(input, Input::Reply(_)) {
            self.lines.charge(Instant::now());
        }
        match input {
            Input::Line(line) => return self.take_line(Line::parse(&line)),
            Input::TooLong => {
                self.pass.limit_passed(Limit::LineLength);
                self.take_entry(Entry::Junk);
                self.send(Notice::LineTooLong);
            }
            Input::Endless => return Some(Request::Leave(Goodbye::Limit(Limit::NoLineEnd))),
            Input::Reply(bytes) => self.connection.output().extend(bytes),
            Input::AreYouThere => self.send(Notice::StillHere),
            Input::LeaveKey | Input::Interrupt => return Some(Request::Leave(Goodbye::Quit)),
            Input::EndOfFile => return self.quit(),
        }
        None
    }

    fn take_line(&mut self, line: Line) -> Option<Request> {
        match line {
            Line::Empty if self.board_to_move_on().is_none() => None,
            Line::Empty => self.take_entry(Entry::Junk),
            Line::Move(entry) => self.take_entry(entry),
            Line::Mistyped => {
                self.take_entry(Entry::Junk);
                self.send(Notice::NotACommand);
                None
            }
            Line::Command(command) => {
                command.and_then(|command| self.obey(command)).unwrap_or_else(|refusal| {
                    if refusal == Refusal::ChatTooLong {
                        self.pass.limit_passed(Limit::Chat);
                    }
                    self.send(refusal);
                    None
                })
            }
        }
    }

    /// Plays `entry`, queues it, or says that there is no game for it.
    fn take_entry(&mut self, entry: Entry) -> Option<Request> {
        if self.board_to_move_on().is_some() {
            return self.attempt(entry);
        }
        let will_play = self.playing().is_some()
            || matches!(self.activity, Activity::Waiting(_) | Activity::AwaitingRematch);
        match will_play.then(|| self.ahead.push(entry)) {
            Some(Ok(count)) => self.send(Notice::Queued(count)),
            Some(Err(refusal)) => self.send(refusal),
            None => self.send(Notice::NotKept),
        }
        None
    }

    pub(super) fn attempt(&mut self, entry: Entry) -> Option<Request> {
        if self.playing().is_some_and(|(view, _)| !view.game.both_have_moved()) {
            self.ahead.remember(entry);
        }
        match entry.cell(self.screen.viewer.style) {
            Ok(cell) => Some(Request::Move(cell)),
            Err(error) => {
                self.send(Refusal::Move(error));
                None
            }
        }
    }

    fn obey(&mut self, command: Command) -> Result<Option<Request>, Refusal> {
        match command {
            Command::Help => self.send(Notice::Help),
            Command::Analyze(board) => self.send(Notice::Analysis(board)),
            Command::Board => self.show_board()?,
            Command::Style(style) => self.set_style(style),
            Command::Hint => self.hint()?,
            Command::Review => self.review()?,
            Command::Color(on) => {
                self.screen.viewer.color = on;
                self.send(Notice::ColorSet);
                self.show_running_game();
            }
            Command::Mute => {
                self.muted = !self.muted;
                self.send(Notice::Muted(self.muted));
            }
            Command::Cancel => {
                self.ahead.quitting = false;
                let dropped = self.ahead.drop_queued();
                self.send(Notice::Dropped(dropped));
            }
            Command::Name(name) => {
                self.name = name.clone();
                self.send(Notice::Named(name));
                return Ok(Some(Request::Renamed));
            }
            Command::Quit => return Ok(self.quit()),
            Command::Say(text) => return Ok(Some(Request::Say(text))),
            Command::Resign => return Ok(Some(Request::Resign)),
            Command::Rematch => return Ok(Some(Request::Rematch)),
            Command::Games => return Ok(Some(Request::Games)),
            Command::Go(destination) => return Ok(Some(Request::Go(destination))),
        }
        Ok(None)
    }

    fn quit(&mut self) -> Option<Request> {
        if self.ahead.is_empty() || self.ahead.quitting {
            return Some(Request::Leave(Goodbye::Quit));
        }
        self.ahead.quitting = true;
        self.send(Notice::QuitQueued);
        None
    }

    fn show_board(&mut self) -> Result<(), Refusal> {
        let event = match &self.activity {
            Activity::InGame(view) => Event::Position(view.clone()),
            Activity::Waiting(venue) => Event::Waiting(venue.clone()),
            Activity::Idle | Activity::AwaitingRematch => {
                let Finished { view, ending, .. } = self.look_back().ok_or(Refusal::NoGame)?;
                Event::Recap(view, ending)
            }
        };
        self.send(event);
        Ok(())
    }

    /// The latest finished game, with the screen set to the side that the player had in it.
    fn look_back(&mut self) -> Option<Finished> {
        let finished = self.finished.as_deref()?.clone();
        self.screen.viewer.you = finished.you;
        Some(finished)
    }

    pub(super) fn show_running_game(&mut self) {
        if let Activity::InGame(view) = &self.activity {
            self.send(Event::Position(view.clone()));
        }
    }

    fn set_style(&mut self, style: Style) {
        self.screen.set_style(style, self.connection.output());
        // A program has skipped all that came before, so it is told again where it stands.
        match (style, &self.activity) {
            (Style::Json, Activity::Waiting(venue)) => self.send(Event::Waiting(venue.clone())),
            (Style::Json, Activity::InGame(view)) => {
                self.send(Event::Start { view: view.clone(), you: self.screen.viewer.you });
            }
            _ => {
                self.send(Notice::StyleSet);
                self.show_running_game();
            }
        }
    }

    fn hint(&mut self) -> Result<(), Refusal> {
        match self.playing() {
            Some((view, you)) if matches!(view.names[you.other()], Name::Computer(_)) => {
                self.send(Notice::Hint(view.game));
                Ok(())
            }
            _ => Err(Refusal::NoHint),
        }
    }

    fn review(&mut self) -> Result<(), Refusal> {
        if matches!(self.activity, Activity::InGame(_)) {
            return Err(Refusal::GameRunning);
        }
        let finished = self.look_back().ok_or(Refusal::NothingToReview)?;
        self.send(Notice::Review(finished.view.game));
        Ok(())
    }
}
