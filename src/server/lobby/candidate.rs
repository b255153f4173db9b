//! Someone who wants a game, as matchmaking sees them.

use tokio::time::Instant;

use crate::{game::Variant, net::ClientAddress, protocol::PlayerId};

#[derive(Clone, Copy)]
pub struct Candidate {
    pub id: PlayerId,
    pub address: ClientAddress,
    pub variant: Variant,
    pub arrived: Instant,
    /// Where the opponent was from, if they are back because that one cancelled their game.
    pub cancelled_by: Option<ClientAddress>,
}

impl Candidate {
    /// Whether they are X against someone who was waiting for them. Whoever came first is, and a
    /// cancelled game costs nobody their place.
    pub fn comes_before(&self, waiter: &Candidate) -> bool {
        self.cancelled_by.is_some() && (waiter.cancelled_by.is_none() || self.id < waiter.id)
    }
}
