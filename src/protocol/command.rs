//! Telling commands from moves.

use super::{ChatText, Entry, GameNumber, Name, Refusal, RoomName, Style, Venue, board_text, trim};
use crate::game::{Board, Level};

/// What one line of input turned out to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    Empty,
    /// A command, or why its argument will not do.
    Command(Result<Command, Refusal>),
    /// Neither a command nor a move, but it reads as if meant for a command.
    Mistyped,
    Move(Entry),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Help,
    Quit,
    Cancel,
    Board,
    Style(Style),
    Color(bool),
    Analyze(Board),
    Hint,
    Review,
    Name(Name),
    Say(ChatText),
    Mute,
    Resign,
    Rematch,
    Games,
    Go(Destination),
}

/// Where a player asks to go. `None` leaves the choice to the server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Queue,
    Room(Option<RoomName>),
    Computer(Level),
    Watch(Option<GameNumber>),
}

impl Destination {
    pub fn is(&self, venue: &Venue) -> bool {
        match (self, venue) {
            (Destination::Queue, Venue::Public) => true,
            (Destination::Room(Some(wanted)), Venue::Room(room)) => wanted == room,
            _ => false,
        }
    }
}

pub const LEVELS: [Level; 3] = [Level::Easy, Level::Medium, Level::Hard];

pub fn level_name(level: Level) -> &'static str {
    match level {
        Level::Easy => "easy",
        Level::Medium => "medium",
        Level::Hard => "hard",
    }
}

impl Line {
    pub fn parse(line: &str) -> Line {
        let text = trim(line);
        if text.is_empty() {
            return Line::Empty;
        }
        if !text.starts_with(|c: char| c.is_alphabetic() || matches!(c, '/' | '?')) {
            return Line::Move(Entry::parse(text));
        }
        let word = text.split(char::is_whitespace).next().unwrap_or(text);
        // The argument keeps its spaces, all but the first: in a board they are cells.
        let mut rest = line.split_once(word).map_or("", |(_, rest)| rest).chars();
        rest.next();
        let name = word.strip_prefix('/').unwrap_or(word).to_ascii_lowercase();
        match command(&name, rest.as_str()) {
            Some(command) => Line::Command(command),
            None if word.starts_with('/') || word.chars().all(char::is_alphabetic) => {
                Line::Mistyped
            }
            None => Line::Move(Entry::Junk),
        }
    }
}

fn command(name: &str, rest: &str) -> Option<Result<Command, Refusal>> {
    let argument = trim(rest);
    let given = Some(argument).filter(|argument| !argument.is_empty());
    let alone = |command| match given {
        None => Ok(command),
        Some(_) => Err(Refusal::TakesNoArgument(name.to_owned())),
    };
    Some(match name {
        "help" | "?" => Ok(Command::Help),
        "quit" | "exit" => alone(Command::Quit),
        "cancel" => alone(Command::Cancel),
        "board" => alone(Command::Board),
        "hint" => alone(Command::Hint),
        "review" => alone(Command::Review),
        "mute" => alone(Command::Mute),
        "resign" => alone(Command::Resign),
        "rematch" => alone(Command::Rematch),
        "games" => alone(Command::Games),
        "play" => alone(Command::Go(Destination::Queue)),
        "style" => {
            one_of(Style::ALL, Style::name, argument).map(Command::Style).ok_or(Refusal::BadStyle)
        }
        "color" => one_of([true, false], |on| if on { "on" } else { "off" }, argument)
            .map(Command::Color)
            .ok_or(Refusal::BadColor),
        "analyze" => board_text::parse(rest).map(Command::Analyze).map_err(Refusal::BadBoard),
        "name" => Name::parse(argument).map(Command::Name),
        "say" => ChatText::parse(argument).map(Command::Say),
        "room" => given.map(RoomName::parse).transpose().map(Destination::Room).map(Command::Go),
        "bot" => given
            .map_or(Some(Level::default()), |level| one_of(LEVELS, level_name, level))
            .map(|level| Command::Go(Destination::Computer(level)))
            .ok_or(Refusal::BadLevel),
        "watch" => (given.map(str::parse).transpose())
            .map(|number| Command::Go(Destination::Watch(number)))
            .map_err(|_| Refusal::BadGameNumber),
        _ => return None,
    })
}

fn one_of<T: Copy, const N: usize>(
    choices: [T; N],
    name: fn(T) -> &'static str,
    typed: &str,
) -> Option<T> {
    choices.into_iter().find(|&choice| name(choice).eq_ignore_ascii_case(typed))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::board_text::BoardError;

    #[test]
    fn a_command_may_have_any_letter_case_and_a_slash() {
        for line in ["quit", "QUIT", "/Quit", " exit ", "\u{feff}quit"] {
            assert_eq!(Line::parse(line), Line::Command(Ok(Command::Quit)), "{line:?}");
        }
    }

    #[test]
    fn arguments_are_parsed_with_their_command() {
        for (line, command) in [
            ("?", Command::Help),
            ("style  GRID", Command::Style(Style::Grid)),
            ("color off", Command::Color(false)),
            ("bot", Command::Go(Destination::Computer(Level::Medium))),
            ("bot Hard", Command::Go(Destination::Computer(Level::Hard))),
            ("watch", Command::Go(Destination::Watch(None))),
            ("watch 12", Command::Go(Destination::Watch(Some(12)))),
            ("room ", Command::Go(Destination::Room(None))),
            ("analyze  XO      ", Command::Analyze(board_text::parse("_XO______").unwrap())),
        ] {
            assert_eq!(Line::parse(line), Line::Command(Ok(command)), "{line:?}");
        }
    }

    #[test]
    fn a_bad_argument_is_refused_and_never_taken_for_a_move() {
        for (line, refusal) in [
            ("style", Refusal::BadStyle),
            ("color red", Refusal::BadColor),
            ("bot 9000", Refusal::BadLevel),
            ("watch -1", Refusal::BadGameNumber),
            ("name a b", Refusal::BadName),
            ("say", Refusal::NothingToSay),
            ("analyze", Refusal::BadBoard(BoardError::Length(0))),
            ("/PLAY 5", Refusal::TakesNoArgument("play".into())),
        ] {
            assert_eq!(Line::parse(line), Line::Command(Err(refusal)), "{line:?}");
        }
    }

    #[test]
    fn everything_else_is_a_move() {
        assert_eq!(Line::parse(" \t"), Line::Empty);
        assert_eq!(Line::parse("5"), Line::Move(Entry::One(5)));
        assert_eq!(Line::parse("a45"), Line::Move(Entry::Junk));
        assert_eq!(Line::parse("hlep"), Line::Mistyped);
        assert_eq!(Line::parse("/5"), Line::Mistyped);
    }
}
