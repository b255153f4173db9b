//! The limit on one conversation: that of a room's players, or that of its spectators.

use tokio::time::Instant;

use super::addresses::{AddressBook, Conversation, Lease, Resource};
use crate::{
    net::Player,
    protocol::{CHAT_WINDOW, ChatLine, ChatText, Event, Refusal, Speaker},
};

pub struct ChatLimit {
    conversation: Conversation,
    /// The lines of the latest [`CHAT_WINDOW`], each of which counts against its speaker's address.
    recent: Vec<(Instant, Lease)>,
}

impl ChatLimit {
    pub fn new(conversation: Conversation) -> ChatLimit {
        ChatLimit { conversation, recent: Vec::new() }
    }

    /// Turns `text` into an event for those who can hear it, unless a limit refuses it.
    pub fn speak(
        &mut self,
        addresses: &AddressBook,
        player: &mut Player,
        from: Speaker,
        text: ChatText,
    ) -> Result<Event, Refusal> {
        let now = Instant::now();
        self.recent.retain(|&(said, _)| now - said < CHAT_WINDOW);
        let lease = addresses.lease(player.address(), Resource::ChatLine(self.conversation)).ok();
        player.session.charge_chat(lease.is_some(), now)?;
        self.recent.extend(lease.map(|lease| (now, lease)));
        Ok(Event::Chat(ChatLine { id: player.session.profile().id(), from, text }))
    }
}
