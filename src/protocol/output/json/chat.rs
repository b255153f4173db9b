//! A line of chat as data.

use serde::Serialize;

use super::notation::Letter;
use crate::protocol::{ChatLine, Speaker};

#[derive(Serialize)]
pub struct Chat<'a> {
    from: String,
    mark: Option<Letter>,
    text: &'a str,
}

impl Chat<'_> {
    pub fn of(ChatLine { from, text, .. }: &ChatLine) -> Chat<'_> {
        let mark = match from {
            Speaker::Player(seated) => Some(seated.mark.letter()),
            Speaker::Spectator(_) => None,
        };
        Chat { from: from.name().to_string(), mark, text: text.as_str() }
    }
}
