//! A line of chat as data.

use std::ops::Not;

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
    #[serde(skip_serializing_if = "Not::not")]
    registered: bool,
}

impl<'a> Chat<'a> {
    pub fn new(from: &Name, mark: Option<Mark>, text: &'a ChatText) -> Chat<'a> {
        Chat { from: from.plain(), mark, text, registered: from.account().is_some() }
    }

    pub fn of(ChatLine { from, text, .. }: &ChatLine) -> Chat<'_> {
        match from {
            Speaker::Player(seated) => Chat::new(&seated.name, Some(seated.mark), text),
            Speaker::Spectator(name) => Chat::new(name, None, text),
        }
    }
}
