//! The words that only the `json` style has.

use super::link;
use crate::protocol::{Key, Refusal, RoomName, trim::trim};

/// A line that a script sends on its own, so it does not count as a person's input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Ping,
    Info,
    Peek(Result<Peek, Refusal>),
}

/// The room that a client would like to see without entering it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Peek {
    Seat(Key),
    Room(RoomName),
}

impl Query {
    pub fn parse(line: &str) -> Option<Query> {
        match (after("ping", line), after("info", line)) {
            (Some(""), _) => Some(Query::Ping),
            (_, Some("")) => Some(Query::Info),
            _ => after("peek", line).map(Peek::parse).map(Query::Peek),
        }
    }
}

impl Peek {
    fn parse(text: &str) -> Result<Peek, Refusal> {
        match after("room", text) {
            Some(name) => link::room(name).map(Peek::Room),
            None => Key::parse(text).map(Peek::Seat).ok_or(Refusal::BadPeek),
        }
    }
}

/// The rest of `text`, if its first word is `word`.
fn after<'a>(word: &str, text: &'a str) -> Option<&'a str> {
    let text = trim(text);
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    first.eq_ignore_ascii_case(word).then(|| trim(rest))
}
