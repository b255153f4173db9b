//! The limits on connections, in all and from one address, and on their buffers.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Mutex, atomic::Ordering::Relaxed},
};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::proxied::PendingHeaders;
use crate::{
    game::{Advice, SearchJob},
    net::{ClientAddress, Permit, Share, Thinking},
    protocol::{Limit, PlayerId},
    server::{context::Context, lock::lock, monitoring::Metrics, thinker::Thinker},
};

/// How many refused connections may be waited on at once, to close them gently.
pub const MAX_LINGERING: usize = 32;
/// How many connections may have a large buffer for output. With the small ones that all have, this
/// bounds the memory that clients can pin.
const MAX_LARGE_BUFFERS: usize = 128;

pub struct ConnectionLimits {
    max_connections: Option<usize>,
    max_per_ip: Option<usize>,
    counts: Mutex<Counts>,
    pub pending_headers: PendingHeaders,
    lingering: Arc<Semaphore>,
    /// Those who linger count as one address, whatever they go on sending.
    lingering_share: Arc<Share>,
    /// For connections that are not counted by their address.
    pub share: Arc<Share>,
    metrics: Arc<Metrics>,
    thinker: Thinker,
}

#[derive(Default)]
struct Counts {
    ever: PlayerId,
    open: usize,
    large_buffers: usize,
    by_origin: HashMap<ClientAddress, (usize, Arc<Share>)>,
}

/// One admitted connection. Dropping it frees its place, so no way out can leak one.
pub struct ConnectionPermit {
    pub id: PlayerId,
    address: IpAddr,
    has_large_buffer: bool,
    limits: Arc<ConnectionLimits>,
}

impl ConnectionLimits {
    pub fn new(Context { config, metrics, thinker, .. }: &Context) -> ConnectionLimits {
        let share = Share::start();
        ConnectionLimits {
            max_connections: config.max_connections,
            max_per_ip: config.max_per_ip,
            counts: Mutex::default(),
            pending_headers: PendingHeaders::new(),
            lingering: Arc::new(Semaphore::new(MAX_LINGERING)),
            lingering_share: share.for_an_address(),
            share,
            metrics: metrics.clone(),
            thinker: thinker.clone(),
        }
    }

    pub fn admit(
        self: &Arc<ConnectionLimits>,
        address: IpAddr,
    ) -> Result<(ConnectionPermit, Arc<Share>), Limit> {
        let mut counts = lock(&self.counts);
        if self.max_connections.is_some_and(|max| counts.open >= max) {
            return Err(Limit::Connections);
        }
        let mut share = &self.share;
        if let Some(max) = self.max_per_ip {
            let entry = counts.by_origin.entry(address.into());
            let (from_there, theirs) = entry.or_insert_with(|| (0, share.for_an_address()));
            if *from_there >= max {
                return Err(Limit::PerAddress);
            }
            *from_there += 1;
            share = theirs;
        }
        let share = share.clone();
        counts.open += 1;
        counts.ever += 1;
        self.metrics.connections.fetch_add(1, Relaxed);
        let (id, limits) = (counts.ever, self.clone());
        Ok((ConnectionPermit { id, address, has_large_buffer: false, limits }, share))
    }

    /// Permission to wait for a refused client to hang up.
    pub fn permit_to_linger(&self) -> Option<(OwnedSemaphorePermit, Arc<Share>)> {
        Some((self.lingering.clone().try_acquire_owned().ok()?, self.lingering_share.clone()))
    }
}

impl Permit for ConnectionPermit {
    fn origin(&self) -> ClientAddress {
        self.address.into()
    }

    fn limit_exceeded(&self, limit: Limit) {
        self.limits.metrics.limit_exceeded(limit, Some(self.id), self.address);
    }

    fn take_large_buffer(&mut self) -> bool {
        let mut counts = lock(&self.limits.counts);
        if !self.has_large_buffer && counts.large_buffers < MAX_LARGE_BUFFERS {
            counts.large_buffers += 1;
            self.has_large_buffer = true;
        }
        self.has_large_buffer
    }

    fn think(&self, thought: SearchJob<Advice>) -> Thinking<Advice> {
        self.limits.thinker.start(self.origin(), thought)
    }
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        self.limits.metrics.connections.fetch_sub(1, Relaxed);
        let mut counts = lock(&self.limits.counts);
        counts.open -= 1;
        counts.large_buffers -= usize::from(self.has_large_buffer);
        let origin = self.origin();
        match counts.by_origin.get_mut(&origin) {
            Some((1, _)) => drop(counts.by_origin.remove(&origin)),
            Some((count, _)) => *count -= 1,
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::server::Config;

    #[tokio::test]
    async fn an_ipv6_network_shares_one_limit_and_a_mapped_address_is_ipv4() {
        let config = Config { max_per_ip: Some(1), ..Config::UNLIMITED };
        let limits = Arc::new(ConnectionLimits::new(&Context::new(config)));
        let admit = |address: &str| limits.admit(address.parse().unwrap());
        let permits = ["2001:db8::1", "2001:db8:0:1::1", "127.0.0.1", "::ffff:127.0.0.2"]
            .map(|address| admit(address).unwrap());
        for address in ["2001:db8::ffff:2", "::ffff:127.0.0.1", "127.0.0.2"] {
            assert_eq!(admit(address).err(), Some(Limit::PerAddress), "{address}");
        }
        drop(permits);
        assert!(lock(&limits.counts).by_origin.is_empty());
    }
}
