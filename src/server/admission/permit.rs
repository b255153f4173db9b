//! What an admitted connection counts against.

use std::{
    net::IpAddr,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use crate::{
    net::{ClientAddress, Permit},
    protocol::{Limit, PlayerId},
    server::{addresses::Lease, monitoring::Metrics},
};

/// Counts as one open connection, in the limits and the metrics, until it is dropped.
pub struct ConnectionPermit {
    id: PlayerId,
    address: IpAddr,
    metrics: Arc<Metrics>,
    _lease: Lease,
}

impl ConnectionPermit {
    pub fn new(id: PlayerId, address: IpAddr, lease: Lease, metrics: Arc<Metrics>) -> Self {
        metrics.connections.fetch_add(1, Relaxed);
        ConnectionPermit { id, address, metrics, _lease: lease }
    }
}

impl Permit for ConnectionPermit {
    fn address(&self) -> ClientAddress {
        self.address.into()
    }

    fn limit_exceeded(&self, limit: Limit) {
        self.metrics.limit_exceeded(limit, Some(self.id), self.address);
    }
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        self.metrics.connections.fetch_sub(1, Relaxed);
    }
}
