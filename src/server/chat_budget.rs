//! How much may be said at one table: by its players, and apart from that by its spectators.
//!
//! A session's own allowance is renewed by reconnecting, and all of a crowd's add up.

use std::collections::VecDeque;

use tokio::time::Instant;

use crate::{
    net::{ClientAddress, Player},
    protocol::{CHAT_LINES, CHAT_WINDOW, ChatText, Event, Refusal, Speaker},
};

/// Two people's worth, since they may share an address.
const LINES_PER_ADDRESS: usize = 2 * CHAT_LINES;
/// So one address cannot keep the others from speaking.
const LINES: usize = 2 * LINES_PER_ADDRESS;

/// The lines of the latest [`CHAT_WINDOW`].
#[derive(Default)]
pub struct ChatBudget(VecDeque<(Instant, ClientAddress)>);

impl ChatBudget {
    /// Turns `text` into an event for those who can hear, if this and the speaker's allowance let it.
    pub fn speak(
        &mut self,
        player: &mut Player,
        from: Speaker,
        text: ChatText,
        now: Instant,
    ) -> Result<Event, Refusal> {
        self.0.retain(|&(said, _)| now - said < CHAT_WINDOW);
        let origin = player.origin();
        let from_there = self.0.iter().filter(|&&(_, it)| it == origin).count();
        let has_the_floor = self.0.len() < LINES && from_there < LINES_PER_ADDRESS;
        let chat = player.session.speak(from, text, has_the_floor, now)?;
        self.0.push_back((now, origin));
        Ok(chat)
    }
}
