//! Telling commands from moves.

use super::{
    arguments::given,
    command::{Command, Route},
    given_game, link,
    position_tag::PositionTag,
    typed_move::TypedMove,
    vocabulary::nearest_word,
};
use crate::{
    game::Variant,
    protocol::{Refusal, trim::trim},
};

/// What one line of input turned out to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    Empty,
    /// A command, or why its argument will not do.
    Command(Result<Command, Refusal>),
    /// `yes` or `no`, which is a typo unless a rematch is on offer.
    Answer(bool),
    Typo(Typo),
    Move(TypedMove),
    /// A move for one position only.
    TaggedMove(PositionTag, TypedMove),
}

/// Why a line that counts as a move cannot be one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typo {
    /// The line reads as if meant for a command, but is like none.
    Words,
    /// [`Typo::Words`] that may also be a square of ultimate, in letters.
    Letters,
    /// The line is a misspelling of this command.
    NearMiss(&'static str),
    /// The line is not how moves are written in the player's style.
    Notation,
    TooLong,
}

impl Line {
    /// `variant` is the one that the player has chosen.
    pub fn parse(line: &str, variant: Variant) -> Line {
        let text = trim(line);
        if text.is_empty() {
            return Line::Empty;
        }
        if let Some((tag, rest)) = PositionTag::split(text) {
            return Line::TaggedMove(tag, TypedMove::parse(rest));
        }
        if !text.starts_with(|c: char| c.is_alphabetic() || matches!(c, '/' | '?')) {
            return match TypedMove::parse(text) {
                TypedMove::Junk => Line::of_link(text).unwrap_or(Line::Move(TypedMove::Junk)),
                typed => Line::Move(typed),
            };
        }
        let word = text.split(char::is_whitespace).next().unwrap_or(text);
        // The argument keeps its spaces, all but the first: in a board they are cells.
        let mut rest = line.split_once(word).map_or("", |(_, rest)| rest).chars();
        rest.next();
        let (bare_word, rest) = (word.strip_prefix('/').unwrap_or(word), rest.as_str());
        if let Some(command) = Command::parse(bare_word, rest, variant) {
            return Line::Command(command);
        } else if let Some(line) = Line::of_link(text) {
            return line;
        }
        match (bare_word.trim_end_matches(['.', '!']).to_lowercase().as_str(), given(rest)) {
            ("yes" | "y", None) => return Line::Answer(true),
            ("no" | "n", None) => return Line::Answer(false),
            _ => {}
        }
        // `not bad` is chat, and no misspelling of `bot bad`.
        let fits = |word: &&str| {
            given(rest).is_none()
                || match Command::parse(word, rest, variant) {
                    Some(Ok(Command::Review { game: Some(game), .. })) => game.is_ok(),
                    command => matches!(command, Some(Ok(_))),
                }
        };
        match nearest_word(bare_word).filter(fits) {
            Some(word) => Line::Typo(Typo::NearMiss(word)),
            None if word == bare_word && word.contains(char::is_numeric) => {
                Line::Move(TypedMove::Junk)
            }
            // Other programs name the squares of ultimate by letters.
            None if given(rest).is_none() && is_square_in_letters(word) => {
                Line::Typo(Typo::Letters)
            }
            None => Line::Typo(Typo::Words),
        }
    }

    /// The command that a pasted link or key stands for.
    fn of_link(text: &str) -> Option<Line> {
        if link::is_game_alone(text) {
            let game = Some(given_game::parse(text, Variant::default()));
            return Some(Line::Command(Ok(Command::Review { game, turn: None })));
        }
        if let Some(key) = link::key_alone(text) {
            return Some(Line::Command(Ok(Command::Go(Route::Return(key)))));
        }
        Some(Line::Command(link::room_alone(text)?.map(|room| Command::Go(Route::Join(room)))))
    }
}

/// Whether `word` is like `e`, `Ec` or `NW/C`.
fn is_square_in_letters(word: &str) -> bool {
    let mut parts = word.split(|c: char| !c.is_alphabetic());
    parts.all(|part| (1..=2).contains(&part.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{AnyGame, Level, Mark, ParseError},
        protocol::{ComputerGame, RoomName, Style, Topic, board_text},
    };

    fn parse(line: &str) -> Line {
        Line::parse(line, Variant::Standard)
    }

    #[test]
    fn a_command_may_have_any_letter_case_and_a_slash() {
        for line in ["quit", "QUIT", "/Quit", " exit ", "\u{feff}quit"] {
            assert_eq!(parse(line), Line::Command(Ok(Command::Quit)), "{line:?}");
        }
    }

    #[test]
    fn arguments_are_parsed_with_their_command() {
        let den = || RoomName::parse("den").unwrap();
        let computer = |level| {
            Route::Computer(ComputerGame {
                level,
                side: Mark::X,
                opening: AnyGame::after(""),
                is_retry: false,
            })
        };
        for (line, command) in [
            ("?", Command::Help(Topic::Now)),
            ("help  ALL", Command::Help(Topic::All)),
            ("help /Bot hard", Command::Help(Topic::Command("bot"))),
            ("help reviw", Command::Help(Topic::Command("review"))),
            ("style  GRID", Command::Style(Style::Grid)),
            ("variant Ultimate", Command::Variant(Variant::Ultimate)),
            ("Ultimate", Command::Variant(Variant::Ultimate)),
            ("standard", Command::Variant(Variant::Standard)),
            ("play ultimate", Command::PlayVariant(Variant::Ultimate)),
            ("help ultimate", Command::Help(Topic::Command("rules"))),
            ("color off", Command::Color(false)),
            ("bot", Command::Go(computer(Level::MEDIUM))),
            ("bot Hard", Command::Go(computer(Level::HARD))),
            ("watch", Command::Go(Route::WatchGame(None))),
            ("watch 12", Command::Go(Route::WatchGame(Some(12)))),
            ("watch Den", Command::Go(Route::WatchRoom(den()))),
            ("watch http://a/#room=den.", Command::Go(Route::WatchRoom(den()))),
            ("JOIN den", Command::Go(Route::Join(den()))),
            ("http://a/#room=den", Command::Go(Route::Join(den()))),
            ("10.0.0.1/#room=den", Command::Go(Route::Join(den()))),
            ("leave", Command::Go(Route::Menu)),
            ("room ", Command::Go(Route::Invite)),
            ("analyze  XO      ", Command::Analyze(board_text::parse("_XO______").unwrap())),
        ] {
            assert_eq!(parse(line), Line::Command(Ok(command)), "{line:?}");
        }
    }

    #[test]
    fn a_bad_argument_is_refused_and_never_taken_for_a_move() {
        for (line, refusal) in [
            ("help me", Refusal::NoSuchTopic),
            ("style", Refusal::BadStyle),
            ("variant", Refusal::BadVariant),
            ("color red", Refusal::BadColor),
            ("bot 9000", Refusal::BadComputerGame),
            ("watch 99999999999999999999", Refusal::BadGameNumber),
            ("name a>b", Refusal::BadCharacter('>')),
            ("say", Refusal::NothingToSay),
            ("analyze", Refusal::BadBoard(ParseError::Length(0))),
            ("/PLAY 5", Refusal::TakesNoArgument("play")),
        ] {
            assert_eq!(parse(line), Line::Command(Err(refusal)), "{line:?}");
        }
    }

    #[test]
    fn everything_else_is_a_move() {
        assert_eq!(parse(" \t"), Line::Empty);
        assert_eq!(parse("5"), Line::Move(TypedMove::One(5)));
        for line in ["a45", "@#", "@12 5", "@12. 5", "@.4 5", "@1.2.3 5"] {
            assert_eq!(parse(line), Line::Move(TypedMove::Junk), "{line:?}");
        }
        for line in ["/5", "hello", "hi there", "no idea", "what's up?", "not bad", "good game"] {
            assert_eq!(parse(line), Line::Typo(Typo::Words), "{line:?}");
        }
    }

    #[test]
    fn a_near_miss_names_its_command() {
        for (line, word) in [
            ("hlep", "help"),
            ("HELP!", "help"),
            ("ｈｅｌｐ", "help"),
            ("/qiut", "quit"),
            ("exti", "exit"),
            ("ultimat", "ultimate"),
            ("remtach", "rematch"),
            ("colour on", "color"),
            ("stlye", "style"),
            ("bto hard", "bot"),
            ("analyse X________", "analyze"),
        ] {
            assert_eq!(parse(line), Line::Typo(Typo::NearMiss(word)), "{line:?}");
        }
    }
}
