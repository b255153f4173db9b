//! A line of chat as data.

use serde::Serialize;

use crate::{
    game::Mark,
    protocol::{ChatLine, ChatText, Name, Speaker},
};

#[derive(Serialize)]
pub struct Chat<'a> {
    from: String,
    mark: Option<Mark>,
    text: &'a ChatText,
}

impl<'a> Chat<'a> {
    pub fn new(from: &Name, mark: Option<Mark>, text: &'a ChatText) -> Chat<'a> {
        Chat { from: from.to_string(), mark, text }
    }

    pub fn of(ChatLine { from, text, .. }: &ChatLine) -> Chat<'_> {
        match from {
            Speaker::Player(seated) => Chat::new(&seated.name, Some(seated.mark), text),
            Speaker::Spectator(name) => Chat::new(name, None, text),
        }
    }
}
