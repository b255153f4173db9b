//! The commands. [`COMMANDS`] is their one list, which the parser, `help` and the tests all read.

use super::{challenge::Challenge, choice::one_of};
use crate::{
    game::Board,
    protocol::{
        ChatText, GameNumber, Name, Passphrase, Refusal, RoomName, Style, Venue, board_text,
        trim::trim,
    },
};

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
    Retry,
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
    Computer(Challenge),
    Watch(Option<GameNumber>),
    /// The seat that this is the key to.
    Seat(Passphrase),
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

/// One command, as it is typed and as `help` lists it.
pub struct Definition {
    /// The command's word, then its argument.
    pub usage: &'static str,
    pub summary: &'static str,
    alias: Option<&'static str>,
    parser: Parser,
}

enum Parser {
    Alone(Command),
    /// Gets the rest of the line with its spaces, since in a board those are cells.
    Argument(fn(&str) -> Result<Command, Refusal>),
}

/// In the order of `help`.
pub const COMMANDS: &[Definition] = &[
    alone("play", Command::Go(Destination::Queue), "join the queue for a game against anyone"),
    parsed("room [NAME]", room, "a private game with whoever types the same name"),
    parsed("back KEY", back, "return to your seat in a room, after being cut off"),
    parsed("bot [LEVEL] [X|O] [from MOVES]", bot, "play the computer: easy, medium or hard"),
    alone("games", Command::Games, "list the public games"),
    parsed("watch [N]", watch, "watch game N, or any"),
    alone("board", Command::Board, "show the game again"),
    alone("hint", Command::Hint, "the best moves, against the computer"),
    alone("resign", Command::Resign, "give up this game"),
    alone("cancel", Command::Cancel, "drop the moves that you typed ahead of your turn"),
    alone("rematch", Command::Rematch, "play the same opponent again, with marks swapped"),
    alone("review", Command::Review, "after a game: which move decided it"),
    alone("retry", Command::Retry, "play on from before your first mistake, against the computer"),
    parsed("name NAME", name, "what others call you"),
    parsed("say TEXT", say, "chat"),
    alone("mute", Command::Mute, "hide or show chat and names"),
    parsed("style STYLE", style, "classic, grid or json"),
    parsed("color on|off", color, "coloured marks"),
    parsed("analyze BOARD", analyze, "judge a board such as XXXOO__O_"),
    parsed("help", |_| Ok(Command::Help), "this list").or("?"),
    alone("quit", Command::Quit, "leave").or("exit"),
];

impl Command {
    /// The command that `word` names, if any, or why the `rest` of its line will not do.
    pub(super) fn parse(word: &str, rest: &str) -> Option<Result<Command, Refusal>> {
        COMMANDS.iter().find_map(|definition| {
            let word = definition.words().find(|ours| ours.eq_ignore_ascii_case(word))?;
            Some(match &definition.parser {
                Parser::Argument(parse) => parse(rest),
                Parser::Alone(command) if given(rest).is_none() => Ok(command.clone()),
                Parser::Alone(_) => Err(Refusal::TakesNoArgument(word)),
            })
        })
    }
}

impl Definition {
    /// The words that name this command.
    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        self.usage.split(' ').take(1).chain(self.alias)
    }

    const fn or(mut self, alias: &'static str) -> Definition {
        self.alias = Some(alias);
        self
    }
}

const fn alone(usage: &'static str, command: Command, summary: &'static str) -> Definition {
    Definition { usage, summary, alias: None, parser: Parser::Alone(command) }
}

const fn parsed(
    usage: &'static str,
    parse: fn(&str) -> Result<Command, Refusal>,
    summary: &'static str,
) -> Definition {
    Definition { usage, summary, alias: None, parser: Parser::Argument(parse) }
}

fn room(rest: &str) -> Result<Command, Refusal> {
    let room = given(rest).map(RoomName::parse).transpose()?;
    Ok(Command::Go(Destination::Room(room)))
}

fn back(rest: &str) -> Result<Command, Refusal> {
    let key = Passphrase::parse(given(rest).ok_or(Refusal::NoKey)?).ok_or(Refusal::WrongKey)?;
    Ok(Command::Go(Destination::Seat(key)))
}

fn bot(rest: &str) -> Result<Command, Refusal> {
    Ok(Command::Go(Destination::Computer(Challenge::parse(rest)?)))
}

fn watch(rest: &str) -> Result<Command, Refusal> {
    let number = given(rest).map(str::parse).transpose().map_err(|_| Refusal::BadGameNumber)?;
    Ok(Command::Go(Destination::Watch(number)))
}

fn name(rest: &str) -> Result<Command, Refusal> {
    Name::parse(trim(rest)).map(Command::Name)
}

fn say(rest: &str) -> Result<Command, Refusal> {
    ChatText::parse(trim(rest)).map(Command::Say)
}

fn style(rest: &str) -> Result<Command, Refusal> {
    one_of(Style::ALL, Style::name, trim(rest)).map(Command::Style).ok_or(Refusal::BadStyle)
}

fn color(rest: &str) -> Result<Command, Refusal> {
    let name = |on| if on { "on" } else { "off" };
    one_of([true, false], name, trim(rest)).map(Command::Color).ok_or(Refusal::BadColor)
}

fn analyze(rest: &str) -> Result<Command, Refusal> {
    board_text::parse(rest).map(Command::Analyze).map_err(Refusal::BadBoard)
}

/// The argument, if there is one.
fn given(rest: &str) -> Option<&str> {
    Some(trim(rest)).filter(|argument| !argument.is_empty())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_word_names_one_command_and_is_in_the_manual() {
        let (manual, mut words) = (include_str!("../../../docs/playing.md"), HashSet::new());
        let rows: String =
            manual.lines().filter_map(|row| row.split(" | ").next()?.strip_prefix('|')).collect();
        for word in COMMANDS.iter().flat_map(Definition::words) {
            assert!(words.insert(word), "{word} is in the table twice");
            assert!(rows.split(['`', ' ']).any(|it| it == word), "{word} has no row");
        }
    }
}
