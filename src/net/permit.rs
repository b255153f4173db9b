//! What a player needs from the server that has admitted them.

use std::{net::IpAddr, time::SystemTime};

use tracing::Span;

use super::address::ClientAddress;
use crate::{protocol::Limit, scheduler::SearchQueue, session::Session};

/// The server's permission for a connection to be open. It is dropped when the connection closes.
pub trait Permit: Send {
    fn ip(&self) -> IpAddr;

    fn address(&self) -> ClientAddress {
        self.ip().into()
    }

    /// When the connection was admitted, to the second.
    fn since(&self) -> SystemTime;

    /// Counts and logs that the client has exceeded `limit`.
    fn limit_exceeded(&self, limit: Limit);

    /// Where the searches of the client's address wait.
    fn searches(&self) -> SearchQueue;

    /// The span for log lines about the connection.
    fn span(&self) -> Span;
}

impl dyn Permit {
    /// Passes on a limit that the session has enforced by refusing a line.
    pub(super) fn report(&self, session: &mut Session) {
        if let Some(limit) = session.guard.take_exceeded() {
            self.limit_exceeded(limit);
        }
    }
}
