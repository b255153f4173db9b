//! The open HTTP connections: a bounded set in which no address crowds out another.

use std::collections::HashMap;

use tokio::task::AbortHandle;

use crate::net::ClientAddress;

/// A classroom of 40 opens up to 240 connections. That is under a third of this limit, so beside
/// two abusive addresses it never has the most, and loses none. WebSockets count as players
/// instead.
pub const MAX_HTTP_CLIENTS: usize = 768;

/// The task of each connection, oldest first.
#[derive(Default)]
pub struct Clients(Vec<(AbortHandle, ClientAddress)>);

impl Clients {
    /// Past the limit, this ends the oldest task of the address with the most, and returns that
    /// address. A request takes a moment, so whoever is evicted is idle or slow.
    pub fn add(&mut self, task: AbortHandle, address: ClientAddress) -> Option<ClientAddress> {
        self.0.retain(|(task, _)| !task.is_finished());
        self.0.push((task, address));
        if self.0.len() <= MAX_HTTP_CLIENTS {
            return None;
        }
        let mut counts = HashMap::<_, usize>::new();
        self.0.iter().for_each(|&(_, address)| *counts.entry(address).or_default() += 1);
        let most = *counts.values().max()?;
        let (task, address) = self.0.remove(self.0.iter().position(|it| counts[&it.1] == most)?);
        task.abort();
        Some(address)
    }
}
