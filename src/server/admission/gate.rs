//! The limits on connections, and the goodbye for a client that gets no session.

use std::{net::IpAddr, sync::Arc};

use futures::FutureExt;
use tokio::{sync::Semaphore, task::coop::unconstrained, time::Instant};

use super::permit::ConnectionPermit;
use crate::{
    net::{Connection, Permit, Transport},
    protocol::{Goodbye, Limit, PlayerId},
    scheduler::{FairQueue, SharedBudget},
    server::{
        addresses::{Exhausted, Resource},
        context::Context,
        port::Port,
    },
    session::Outbox,
};

/// How many rejected connections may be waited on at once, to close them gently.
pub const MAX_LINGERING: usize = 32;

pub struct Gate {
    pub reads: FairQueue,
    lingering: Arc<Semaphore>,
    /// All rejected connections share one read budget, whatever they go on sending.
    lingering_budget: Arc<SharedBudget>,
    context: Arc<Context>,
}

impl Gate {
    pub fn new(context: Arc<Context>) -> Gate {
        let (reads, lingering) = (FairQueue::start(), Semaphore::new(MAX_LINGERING).into());
        Gate { reads, lingering, lingering_budget: Arc::default(), context }
    }

    /// Counts and numbers a connection, or refuses it if it is banned or a limit has been reached.
    pub fn pass(
        &self,
        mut transport: impl Transport + 'static,
        address: IpAddr,
        port: Port,
    ) -> Option<(PlayerId, Connection, Box<dyn Permit>)> {
        if self.context.policy.bans_address(address) {
            self.refuse(transport, address, port, Limit::Banned);
            return None;
        }
        let (addresses, client) = (&self.context.addresses, address.into());
        let limit = match addresses.lease(client, Resource::Connection) {
            Ok(lease) => {
                transport.check_link_on(|| addresses.link_check(client));
                let budget = self.reads.budget(addresses.read_budget(client));
                let id = self.context.numbers.next_player();
                let permit = ConnectionPermit::new(id, address, lease, self.context.clone());
                return Some((id, Connection::new(transport, budget), Box::new(permit)));
            }
            Err(Exhausted::Total) => Limit::Connections,
            Err(Exhausted::PerAddress) => {
                // Dead links may be what fills the limit. If so, the client's next try gets in.
                addresses.link_check(client).notify_waiters();
                Limit::PerAddress
            }
        };
        self.refuse(transport, address, port, limit);
        None
    }

    /// Rejects a client that has exceeded `limit`, and counts that.
    pub fn refuse(
        &self,
        transport: impl Transport + 'static,
        address: IpAddr,
        port: Port,
        limit: Limit,
    ) {
        self.context.metrics.limit_exceeded(limit, None, address);
        self.reject(transport, port, Goodbye::Limit(limit));
    }

    /// Tells a client that the server is full, and frees its descriptor before returning.
    pub fn refuse_at_once(&self, transport: impl Transport + 'static, address: IpAddr, port: Port) {
        self.context.metrics.limit_exceeded(Limit::Connections, None, address);
        let goodbye = Goodbye::Limit(Limit::Connections);
        unconstrained(self.close(transport, port, goodbye, None)).now_or_never();
    }

    /// Says goodbye, and waits for the client to hang up unless too many are being waited for.
    pub fn reject(&self, transport: impl Transport + 'static, port: Port, goodbye: Goodbye) {
        match self.lingering.clone().try_acquire_owned() {
            Ok(permit) => {
                let closing =
                    self.close(transport, port, goodbye, Some(self.lingering_budget.clone()));
                self.context.tasks.spawn(closing.map(|()| drop(permit)));
            }
            Err(_) => _ = unconstrained(self.close(transport, port, goodbye, None)).now_or_never(),
        }
    }

    /// The first poll of this writes the goodbye, and reads what input there is.
    fn close<T: Transport + 'static>(
        &self,
        transport: T,
        port: Port,
        goodbye: Goodbye,
        budget: Option<Arc<SharedBudget>>,
    ) -> impl Future<Output = ()> + use<T> {
        let style = port.session_config(&self.context.config).style;
        let mut outbox = Outbox::with_goodbye(style, goodbye, Instant::now().into_std());
        let mut connection = Connection::new(transport, self.reads.budget(budget));
        async move { connection.close(&mut outbox, goodbye).await }
    }
}
