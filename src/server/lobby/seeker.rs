//! Someone who wants a game, as matchmaking sees them.

use tokio::time::Instant;

use crate::{game::Variant, net::ClientAddress, protocol::PlayerId};

#[derive(Clone, Copy)]
pub struct Seeker {
    pub id: PlayerId,
    pub address: ClientAddress,
    pub variant: Variant,
    pub arrived: Instant,
    /// The address of the opponent who cancelled this seeker's last game, if that is why they
    /// wait.
    pub cancelled_by: Option<ClientAddress>,
    /// The seeker's address is in debt, so for now they may meet only others at that address.
    pub is_confined: bool,
}

impl Seeker {
    /// Whether this newcomer is X against `waiter`. Whoever came first is X, and a
    /// cancelled game costs nobody their place.
    pub fn comes_before(&self, waiter: &Seeker) -> bool {
        self.cancelled_by.is_some() && (waiter.cancelled_by.is_none() || self.id < waiter.id)
    }
}
