//! What an admitted connection counts against.

use std::{
    net::IpAddr,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::SystemTime,
};

use tracing::{Span, debug_span};

use crate::{
    net::Permit,
    protocol::{Limit, PlayerId},
    scheduler::SearchQueue,
    server::{addresses::Lease, context::Context},
    unix_time,
};

/// Counts as one open connection, in the limits and the metrics, until it is dropped.
pub struct ConnectionPermit {
    id: PlayerId,
    address: IpAddr,
    /// Seconds of Unix time, which fit in the padding behind the address.
    since: u32,
    context: Arc<Context>,
    _lease: Lease,
}

impl ConnectionPermit {
    pub fn new(id: PlayerId, address: IpAddr, lease: Lease, context: Arc<Context>) -> Self {
        context.metrics.connections.fetch_add(1, Relaxed);
        let since = unix_time::to_seconds(SystemTime::now()) as u32;
        ConnectionPermit { id, address, since, context, _lease: lease }
    }
}

impl Permit for ConnectionPermit {
    fn ip(&self) -> IpAddr {
        self.address.to_canonical()
    }

    fn since(&self) -> SystemTime {
        unix_time::from_seconds(self.since.into())
    }

    fn limit_exceeded(&self, limit: Limit) {
        let _entered = self.span().entered();
        self.context.metrics.limit_exceeded(limit, Some(self.id), self.address);
    }

    fn searches(&self) -> SearchQueue {
        self.context.searches.queue(self.address().network())
    }

    fn span(&self) -> Span {
        debug_span!(parent: None, "connection", guest = self.id, address = %self.address)
    }
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        self.context.metrics.connections.fetch_sub(1, Relaxed);
    }
}
