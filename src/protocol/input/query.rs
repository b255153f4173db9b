//! The two words that only the `json` style has.

use super::choice::one_of;
use crate::protocol::trim::trim;

/// A line that a script sends on its own, so it does not count as a person's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Ping,
    Info,
}

impl Query {
    pub fn parse(line: &str) -> Option<Query> {
        let word = |query| match query {
            Query::Ping => "ping",
            Query::Info => "info",
        };
        one_of([Query::Ping, Query::Info], word, trim(line))
    }
}
