//! The limit on one conversation: that of a room's players, or that of its spectators.

use tokio::time::Instant;

use super::{
    accounts::commands::check_for_keys,
    addresses::{Conversation, Lease, Resource},
    context::Context,
    directory::RoomId,
};
use crate::{
    net::Player,
    protocol::{CHAT_WINDOW, ChatLine, ChatText, PlayerId, Refusal, Speaker},
    session::Update,
};

pub struct ChatLimit {
    conversation: Conversation,
    /// The lines of the latest [`CHAT_WINDOW`], each of which counts against its speaker's address.
    recent: Vec<(Instant, Lease)>,
}

impl ChatLimit {
    pub fn for_players(room: RoomId) -> ChatLimit {
        ChatLimit { conversation: Conversation::Players(room), recent: Vec::new() }
    }

    pub fn for_spectators(first: PlayerId) -> ChatLimit {
        ChatLimit { conversation: Conversation::Spectators(first), recent: Vec::new() }
    }

    /// Turns `text` into an update for those who can hear it, unless it has a key in it or a limit
    /// refuses it.
    pub fn speak(
        &mut self,
        context: &Context,
        player: &mut Player,
        from: Speaker,
        text: ChatText,
    ) -> Result<Update, Refusal> {
        check_for_keys(text.as_str(), context)?;
        let now = Instant::now();
        self.recent.retain(|&(said, _)| now - said < CHAT_WINDOW);
        let lease = context
            .addresses
            .lease(player.permit.address(), Resource::ChatLine(self.conversation))
            .ok();
        player.session.guard.charge_chat(lease.is_some(), now)?;
        self.recent.extend(lease.map(|lease| (now, lease)));
        Ok(Update::Chat(ChatLine { id: player.id(), from, text }))
    }
}
