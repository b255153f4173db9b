//! One player in the lobby.

use std::pin::pin;

use futures::{
    StreamExt,
    future::{Either, select},
};
use tokio::time::Instant;

use crate::{
    net::Player,
    protocol::{ChatText, Refusal, Speaker},
    server::feed::Feed,
    session::Request,
};

pub struct Guest {
    pub player: Box<Player>,
    /// Present while they watch a table.
    pub feed: Option<Feed>,
}

/// Why a guest needs the lobby.
pub enum Call {
    Request(Request),
    /// The table that they watched has closed.
    FeedEnded,
}

impl Guest {
    /// Runs the player, and passes on their feed, until the lobby is needed. Cancel-safe.
    pub async fn call(&mut self) -> Call {
        while let Some(feed) = &mut self.feed {
            // `select!` polls nothing once a feed has used up the task's budget, and the events
            // would pile up unsent. This always goes on to the player.
            let event = match select(feed.events.next(), pin!(self.player.request())).await {
                Either::Left((event, _)) => event,
                Either::Right((request, _)) => return Call::Request(request),
            };
            let Some(event) = event else {
                self.feed = None;
                return Call::FeedEnded;
            };
            self.player.session.tell_from_feed(event);
        }
        Call::Request(self.player.request().await)
    }

    /// In the lobby only spectators have anyone to talk to: each other.
    pub fn say(&mut self, text: ChatText) -> Result<(), Refusal> {
        let spectators = self.feed.as_ref().and_then(Feed::spectators);
        let mut spectators = spectators.ok_or(Refusal::NobodyToHear)?;
        let from = Speaker::Spectator(self.player.session.name().clone());
        spectators.tell(&self.player.session.speak(from, text, Instant::now())?);
        Ok(())
    }
}
