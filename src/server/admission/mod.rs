//! Getting in: each connection becomes a player in the lobby, or is told why not.

mod accept_loop;
mod acceptor;
mod pending_headers;
mod permit;

use std::{net::IpAddr, sync::Arc};

use futures::FutureExt;
use tokio::{sync::Semaphore, task::coop::unconstrained, time::Instant};
use tracing::debug;

use self::permit::ConnectionPermit;
pub use self::{
    accept_loop::{Handler, accept_loop},
    acceptor::Acceptor,
    pending_headers::{MAX_PENDING_HEADERS, PendingHeaders},
};
use super::{
    addresses::{Exhausted, Resource},
    context::Context,
    mail::{LobbyAction, LobbyMail, LobbyMailbox},
    port::Port,
};
use crate::{
    net::{Connection, Player, Transport},
    protocol::{Event, Goodbye, Limit, Notice},
    scheduler::{FairQueue, SharedBudget},
    session::{Outbox, Session, SessionConfig},
};

/// How many rejected connections may be waited on at once, to close them gently.
pub const MAX_LINGERING: usize = 32;
/// How many connections may have a large send buffer. With the small ones that all have, this
/// bounds the memory that clients can pin.
const MAX_LARGE_BUFFERS: usize = 128;

/// Admits or rejects connections, whatever their transport.
pub struct Admission {
    context: Arc<Context>,
    lobby: LobbyMailbox,
    /// By [`Port`].
    session_configs: [Arc<SessionConfig>; Port::ALL.len()],
    reads: FairQueue,
    large_buffers: Arc<Semaphore>,
    lingering: Arc<Semaphore>,
    /// Rejected connections count as one address, whatever they go on sending.
    lingering_budget: Arc<SharedBudget>,
}

impl Admission {
    pub fn new(context: Arc<Context>, lobby: LobbyMailbox) -> Admission {
        Admission {
            session_configs: Port::ALL.map(|port| port.session_config(&context.config).into()),
            context,
            lobby,
            reads: FairQueue::start(),
            large_buffers: Arc::new(Semaphore::new(MAX_LARGE_BUFFERS)),
            lingering: Arc::new(Semaphore::new(MAX_LINGERING)),
            lingering_budget: Arc::default(),
        }
    }

    pub fn fair_queue(&self) -> &FairQueue {
        &self.reads
    }

    pub fn admit(&self, mut transport: impl Transport + 'static, address: IpAddr, port: Port) {
        let Context { config, addresses, .. } = &*self.context;
        let lease = match addresses.lease(address.into(), Resource::Connection) {
            Ok(lease) => lease,
            Err(Exhausted::Total) => {
                return self.refuse(transport, address, port, Limit::Connections);
            }
            Err(Exhausted::PerAddress) => {
                // Dead links may be what fills the limit. If so, the client's next try gets in.
                addresses.link_check(address.into()).notify_waiters();
                return self.refuse(transport, address, port, Limit::PerAddress);
            }
        };
        transport.check_link_on(|| addresses.link_check(address.into()));
        let guest = self.context.next_guest();
        debug!(guest, %address, "connected");

        let mut session = Session::new(guest, &self.session_configs[port as usize], Instant::now());
        session.tell(Event::Opening);
        if let Some(motd) = &config.motd {
            session.tell(Notice::Motd(motd.clone()));
        }
        let action = match port {
            Port::Game => LobbyAction::Queue,
            Port::Menu | Port::Web => {
                session.tell(Notice::Menu);
                LobbyAction::None
            }
        };

        let player = Player::new(
            session,
            self.connection(transport, addresses.read_budget(address.into())),
            ConnectionPermit::new(address, lease, self.context.clone()),
        );
        self.lobby.send(LobbyMail::Enter(player, action));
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

    /// Says goodbye, and waits for the client to hang up unless too many are being waited for.
    pub fn reject(&self, transport: impl Transport + 'static, port: Port, goodbye: Goodbye) {
        let Ok(permit) = self.lingering.clone().try_acquire_owned() else {
            return self.reject_at_once(transport, port, goodbye);
        };
        let connection = self.connection(transport, Some(self.lingering_budget.clone()));
        let closing = connection.reject(self.goodbye_on(port, goodbye), goodbye);
        self.context.tasks.spawn(closing.map(|()| drop(permit)));
    }

    /// Polls the goodbye once, which writes it and reads what input there is, and frees the socket.
    pub fn reject_at_once(
        &self,
        transport: impl Transport + 'static,
        port: Port,
        goodbye: Goodbye,
    ) {
        let outbox = self.goodbye_on(port, goodbye);
        unconstrained(self.connection(transport, None).reject(outbox, goodbye)).now_or_never();
    }

    fn goodbye_on(&self, port: Port, goodbye: Goodbye) -> Outbox {
        Outbox::with_goodbye(self.session_configs[port as usize].style, goodbye)
    }

    fn connection(
        &self,
        transport: impl Transport + 'static,
        shared: Option<Arc<SharedBudget>>,
    ) -> Connection {
        Connection::new(transport, self.reads.budget(shared), self.large_buffers.clone())
    }
}
