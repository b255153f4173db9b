//! A player who is in the lobby.

use std::task::{Context, Poll, ready};

use crate::{
    net::{ClientAddress, Player, Timer},
    server::secrets::IssuedKey,
    session::Request,
};

pub struct Guest {
    pub player: Box<Player>,
    /// A browser in the queue has a key, so that it can reconnect without meeting its own dead link.
    pub key: Option<IssuedKey>,
    /// The guest gets no game until they have read their output. This address cancelled their last.
    pub held_back: Option<ClientAddress>,
    timer: Timer,
}

impl Guest {
    pub fn new(player: Box<Player>) -> Guest {
        Guest { player, key: None, held_back: None, timer: Timer::default() }
    }

    /// Like [`Player::poll_request`], but the player's deadline wakes the caller too.
    pub fn poll_request(&mut self, cx: &mut Context<'_>) -> Poll<Request> {
        loop {
            if let Poll::Ready(request) = self.player.poll_request(cx) {
                return Poll::Ready(request);
            }
            ready!(self.timer.poll_until(cx, self.player.deadline()));
        }
    }
}
