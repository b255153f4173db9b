//! What each item of input does. Lines go on to the interpreter, and the rest is handled here.

use super::{
    Session,
    place::Place,
    request::{Lookup, Request},
};
use crate::protocol::{
    AccountCommand, AccountRefusal, Command, Goodbye, Input, Limit, Line, MAX_LINE, Notice, Query,
    Refusal, Route, ScreenInput, Style, Typo,
};

/// The result of one step of a transport's decoding.
pub struct Received {
    /// `None` if the bytes complete no item. They count against the client's limits all the same.
    pub input: Option<Input>,
    pub bytes: usize,
    /// Text has come that no line end has followed yet.
    pub is_mid_line: bool,
}

pub fn receive(session: &mut Session, received: Received) -> Option<Request> {
    session.is_mid_line = received.is_mid_line;
    let input = session.guard.check(received.input, received.bytes, session.display.time)?;
    let query = match &input {
        Input::Line(line) if session.profile.style() == Style::Json => Query::parse(line),
        _ => None,
    };
    // Queries and heartbeats come with nobody at the keyboard, so they put off no timeout.
    match query {
        Some(query) => answer(session, query),
        None if input == Input::Heartbeat => None,
        None => take_input(session, input),
    }
}

fn answer(session: &mut Session, query: Query) -> Option<Request> {
    match (query, &session.place) {
        (Query::Info, _) => return Some(Request::Lookup(Lookup::Info)),
        (Query::Ping, _) => session.show(Notice::Pong),
        _ if session.profile.must_log_in() => {
            session.show(Refusal::from(AccountRefusal::MembersOnly));
        }
        (Query::Peek(Ok(peek)), Place::Menu) => return Some(Request::Go(Route::Peek(peek))),
        (Query::Peek(peek), _) => session.show(peek.err().unwrap_or(Refusal::NotAtMenu)),
        (Query::Adopt(Some(key)), _) => return Some(Request::Account(AccountCommand::Adopt(key))),
        (Query::Adopt(None), _) => session.show(Refusal::from(AccountRefusal::NothingToAdopt)),
    }
    None
}

fn take_input(session: &mut Session, input: Input) -> Option<Request> {
    if !matches!(input, Input::Screen(ScreenInput::Resize(_))) {
        session.idle.reset_idle_timer();
    }
    if let Input::Line(_)
    | Input::TooLong(_)
    | Input::Screen(ScreenInput::Key(_) | ScreenInput::Echo(_)) = input
    {
        session.display.lines.line_typed();
        session.idle.line_received();
    }
    let leave = |goodbye| Some(Request::Leave(goodbye));
    match input {
        Input::Line(line) => {
            return take_line(session, Line::parse(&line, session.profile.variant()), line.len());
        }
        Input::TooLong(_) => return take_line(session, Line::Typo(Typo::TooLong), MAX_LINE),
        Input::EndOfFile => return take_line(session, Line::Command(Ok(Command::Quit)), 0),
        Input::Screen(input) => {
            let (display, situation) = session.split();
            let line = display.screen.as_mut()?.take_input(input, &situation, display.time)?;
            return session.interpreter().take_line(line);
        }
        Input::CtrlD => return leave(Goodbye::Quit),
        Input::CtrlC | Input::Interrupt => return leave(Goodbye::Interrupted),
        Input::Endless => return leave(Goodbye::Limit(Limit::NoLineEnd)),
        Input::Foreign => return leave(Goodbye::Limit(Limit::Protocol)),
        Input::BadMessage => return leave(Goodbye::Limit(Limit::BadMessage)),
        Input::SeveralLines => session.show(Refusal::LineEndInside),
        Input::Heartbeat => {}
        Input::Reply(bytes) => session.outbox().buffer().extend(bytes),
        Input::AreYouThere => session.show(Notice::StillHere),
        Input::Ended => {
            session.queue.push_end_of_input();
            // If the client has closed outright, writing this notice brings back a reset.
            if session.situation().reason_to_leave().is_none() {
                session.show(Notice::InputEnded);
            }
        }
    }
    None
}

/// Takes a line that was `length` bytes long.
fn take_line(session: &mut Session, mut line: Line, length: usize) -> Option<Request> {
    let (display, situation) = session.split();
    if let Some(screen) = &mut display.screen {
        line = screen.take_line(line, length, &situation, display.time)?;
    }
    match line {
        Line::Typo(Typo::TooLong) => session.guard.note_exceeded(Limit::LineLength),
        Line::Command(Err(Refusal::ChatTooLong)) if session.profile.has_chat() => {
            session.guard.note_exceeded(Limit::Chat);
        }
        _ => {}
    }
    session.interpreter().take_line(line)
}
