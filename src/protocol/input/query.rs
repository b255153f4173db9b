//! The words that only the `json` style has.

use super::link;
use crate::protocol::{GameNumber, Key, Refusal, RoomName, trim::trim};

/// A line that a script sends on its own, so it does not count as a person's input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Ping,
    Info,
    Peek(Result<Peek, Refusal>),
    Adopt(Option<Key>),
}

/// The room that a client would like to see without entering it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Peek {
    Seat(Key),
    Room(RoomName),
    /// The room of a public game, as it stood when that game ended.
    Game(GameNumber),
}

impl Query {
    pub fn parse(line: &str) -> Option<Query> {
        let (word, rest) = split_first_word(line);
        let is = |name| word.eq_ignore_ascii_case(name);
        match rest {
            "" if is("ping") => Some(Query::Ping),
            "" if is("info") => Some(Query::Info),
            _ if is("adopt") => Some(Query::Adopt(Key::parse(rest))),
            _ => is("peek").then(|| Query::Peek(Peek::parse(rest))),
        }
    }
}

impl Peek {
    fn parse(text: &str) -> Result<Peek, Refusal> {
        match split_first_word(text) {
            (word, name) if word.eq_ignore_ascii_case("room") => link::room(name).map(Peek::Room),
            (word, number) if word.eq_ignore_ascii_case("game") => {
                number.parse().map(Peek::Game).or(Err(Refusal::BadPeek))
            }
            _ => Key::parse(text).map(Peek::Seat).ok_or(Refusal::BadPeek),
        }
    }
}

fn split_first_word(text: &str) -> (&str, &str) {
    let text = trim(text);
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (first, trim(rest))
}
